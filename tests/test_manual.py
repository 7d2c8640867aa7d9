"""The man pages and help texts, against the real commands."""

import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from senttool.items import Item
from senttool.readers import FORMATS
from senttool.records import ERROR_KEY, MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_TEXT_CHARACTERS, SKIPPED_KEY

MAN = Path(__file__).parent.parent / "man"
GENERATOR = runpy.run_path(str(MAN / "generate.py"))
COMMANDS = dict(GENERATOR["commands"]())
FLAGS = {
    name: {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    for name, command in COMMANDS.items()
}
FLAG = re.compile(r"--[a-z][a-z-]*")


def words_of(page):
    return page.read_text(encoding="utf-8").replace(r"\-", "-")


def test_the_pages_are_not_stale():
    written = {page.name: page.read_text(encoding="utf-8") for page in MAN.glob("*.1")}
    assert written == GENERATOR["pages"](), "run: python man/generate.py"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_of_the_command(cli, name):
    result = cli(*name.split()[1:], "--help")
    assert result.code == 0
    assert name in result.stdout.partition("Example:")[2].partition("\n\n")[0]
    assert [parameter.name for parameter in COMMANDS[name].params if not parameter.help] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_examples_use_only_options_that_exist(name):
    for call in re.findall(r"senttool [^|\n]*", COMMANDS[name].help.partition("Example:")[2]):
        called = max((command for command in COMMANDS if f"{call} ".startswith(f"{command} ")), key=len)
        assert set(FLAG.findall(call)) <= FLAGS[called]
        assert not hasattr(COMMANDS[called], "commands")


def test_written_pages_name_only_pages_and_options_that_exist():
    known = set().union(*FLAGS.values())
    for page in (*MAN.glob("notes/*.roff"), *MAN.glob("*.5")):
        assert set(FLAG.findall(words_of(page))) <= known, page.name
        assert page.suffix == ".5" or (MAN / f"{page.stem}.1").exists()


def test_the_record_page_covers_formats_keys_and_limits():
    page = words_of(MAN / "senttool-records.5")
    headings = set(re.findall(r"[\w-]+", " ".join(re.findall(r"^\.TP\n(.*)", page, re.MULTILINE))))
    assert {*FORMATS, *Item.__annotations__, ERROR_KEY, SKIPPED_KEY} - headings == set()
    for limit in (f"{MAX_RECORD_BYTES >> 20} MiB", f"{MAX_TEXT_CHARACTERS:,} characters", f"{MAX_JSON_DEPTH} deep"):
        assert limit in page


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_the_pages_render_without_warnings():
    pages = sorted(MAN.glob("*.[15]"))
    result = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-P-cbou", *pages], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "cat reviews.jsonl | senttool predict absa --aspect" in result.stdout
