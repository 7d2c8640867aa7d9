"""The scripts in examples/ and the README's commands, run as a user would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
HAS_JQ = shutil.which("jq") is not None
HAS_TORCH = find_spec("torch") is not None


@pytest.fixture
def run(tmp_path):
    """Run a program in an empty folder, with this environment's senttool, and give its stdout."""
    environment = {**os.environ, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}

    def run_program(*command):
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"
        return result.stdout

    return run_program


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.skipif(not HAS_JQ, reason="jq is not installed")
def test_complaints_with_jq(run):
    complaints = [line.split("\t")[:2] for line in run("bash", EXAMPLES / "complaints-with-jq.sh").splitlines()]
    assert ["1", "service"] in complaints
    assert ["1", "price"] not in complaints


def test_csv_to_summary(run, tmp_path):
    assert run("bash", EXAMPLES / "csv-to-summary.sh") == ""
    page = (tmp_path / "summary.html").read_text(encoding="utf-8")
    assert [word for word in ("headphones", "coffee maker", "tablet", "battery") if word not in page] == []


def test_paper_citations(run):
    rows = json_lines(run("bash", EXAMPLES / "paper-citations.sh"))
    assert (len(rows), sum(row["mentions"] for row in rows)) == (6, 11)
    assert rows[0]["negative"] > 0


@pytest.mark.skipif(not HAS_TORCH, reason="needs the torch extra")
def test_train_aspects(run):
    report, record = json_lines(run("bash", EXAMPLES / "train-aspects.sh"))
    assert report["n"] > 0
    assert [(item["term"], item["polarity"] is None) for item in record["prediction"]] == [
        ("brakes", False),
        ("frame", False),
    ]


def test_train_citations(run):
    report, *records = json_lines(run("bash", EXAMPLES / "train-citations.sh"))
    assert report["n"] > 0
    assert [record["prediction"][0]["term"] for record in records] == ["[6]", "[6]"]


def test_python_interface(run):
    lines = run(sys.executable, EXAMPLES / "python_interface.py").splitlines()
    assert [line.split()[:2] for line in lines[:2]] == [["price", "positive"], ["service", "negative"]]
    assert ["complaints about" in line for line in lines[2:]] == [True] * 3


def test_every_example_is_listed():
    listed = set(re.findall(r"^\| `(.+?)`", (EXAMPLES / "README.md").read_text(encoding="utf-8"), re.MULTILINE))
    assert listed == {path.name for path in EXAMPLES.glob("[a-z]*.*")}


def readme_commands():
    """The lines of the README's sh blocks that call senttool, joined where they go on after a backslash or a pipe."""
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", (ROOT / "README.md").read_text(encoding="utf-8"), re.S | re.M)
    lines = re.sub(r"\\\n|(?<=\|) *\n", " ", "".join(blocks)).splitlines()
    return [line for line in lines if re.search(r"^\s*(?:[^#]*[|;&]\s*)?senttool\s", line)]


def test_the_readmes_commands_run_in_order(run, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    commands = readme_commands()
    assert commands
    for command in commands:
        if (HAS_JQ or not re.search(r"\bjq\b", command)) and (HAS_TORCH or "train absa" not in command):
            run("bash", "-o", "pipefail", "-c", command)
