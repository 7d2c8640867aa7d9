"""Scores models on the test parts of the public corpora, through the installed command, and prints Markdown tables.

    python benchmarks/accuracy.py DATA [--model DIR] [--cases FILE] [--only PART ...]

DATA holds semeval14/, mams/, arts/, dmaste/, athar/ and clinical/.
"""

import argparse
import json
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "recipes"))

from corpora import item, read_dmaste, read_jsonl, read_semeval, write_jsonl

from senttool.bundle import SHIPPED, open_bundle

Row = dict[str, Any]
Table = tuple[str, list[Row]]

COMMAND = Path(sysconfig.get_path("scripts")) / "senttool"
SEMEVAL = {
    "Restaurants": "semeval14/Restaurants_Test_Gold.xml",
    "Laptops": "semeval14/Laptops_Test_Gold.xml",
    "MAMS": "mams/atsa_test.xml",
}
ARTS = {"Restaurants": "arts/rest_test_enriched.json", "Laptops": "arts/laptop_test_enriched.json"}


class Runner:
    """Runs `senttool predict` and `senttool eval`. A bad record or any other failure stops the benchmark."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.data: Path = options.data
        self.cases: Path | None = options.cases
        self.models: dict[str, Sequence[str]] = {task: SHIPPED[task] for task in ("absa", "citation")}
        for model in options.model or ():
            self.models[open_bundle(model).meta["task"]] = [model]
        self._limit = options.limit
        self._flags = ["--device", options.device, *(["--jobs", options.jobs] if options.jobs else [])]
        self._files = (folder / f"{number}.jsonl" for number in count())

    def predict(self, rows: list[Row], *flags: str, task: str = "absa", model: str | None = None) -> Path:
        source, predicted = write_jsonl(next(self._files), rows[: self._limit]), next(self._files)
        model = model or self.models[task][0]
        _run("predict", task, source, "--model", model, "--output", predicted, *self._flags, *flags)
        return predicted

    def score(self, predicted: Path, *flags: str) -> Row:
        report = json.loads(_run("eval", predicted, *flags))
        if report["records"]["skipped"] or report["seen"]["records"]:
            print(*report["notes"], sep="\n", file=sys.stderr)
        return report


def semeval(runner: Runner) -> Iterator[Table]:
    given, found = [], []
    for name, file in SEMEVAL.items():
        rows = read_semeval(runner.data / file)
        asked, unaided = runner.predict(rows, "--aspect"), runner.predict(rows)
        four, three = runner.score(asked), runner.score(asked, "--classes", "3")
        given.append(
            {
                "Test set": name,
                "Aspects": f"{four['n']:,}",
                "4-class accuracy": _with_interval(four, "accuracy"),
                "3-class accuracy": _with_interval(three, "accuracy"),
                "3-class macro-F1": _fraction(three["macro_f1"]),
                "ECE": _fraction(four["calibration_error"]),
            }
        )
        four, three = runner.score(unaided)["found"], runner.score(unaided, "--classes", "3")["found"]
        found.append(
            {
                "Test set": name,
                "Precision": _percent(four["spans"]["precision"]),
                "Recall": _percent(four["spans"]["recall"]),
                "Exact-span F1": _percent(four["spans"]["f1"]),
                "F1 with polarity": _percent(four["with_polarity"]["f1"]),
                "F1 with polarity, 3-class": _percent(three["with_polarity"]["f1"]),
            }
        )
    yield "SemEval-2014 and MAMS: given aspects (95% intervals)", given
    yield "SemEval-2014 and MAMS: found aspects", found


def arts(runner: Runner) -> Iterator[Table]:
    table = []
    for name, file in ARTS.items():
        predicted = runner.predict(read_arts(runner.data / file), "--aspect")
        report = runner.score(predicted, "--classes", "3", "--by", "source")
        groups = report["by"]["groups"]
        table.append(
            {
                "Test set": name,
                "Groups": f"{len(groups):,}",
                "ARS": _percent(sum(group["accuracy"] == 1 for group in groups) / len(groups)),
                "Variants": f"{report['n']:,}",
                "Accuracy": _percent(report["accuracy"]),
            }
        )
    yield "ARTS: ARS is the share of groups with every variant right (3-class)", table


def read_arts(path: Path) -> list[Row]:
    """A record per variant, whose `source` is the aspect it was made from. Offsets win where the term disagrees."""
    return [
        {
            "source": row["id"],
            "text": row["sentence"],
            "aspects": [item(row["sentence"], (row["from"], row["to"]), row["polarity"])],
        }
        for row in json.loads(path.read_bytes()).values()
    ]


def dmaste(runner: Runner) -> Iterator[Table]:
    given, found = [], []
    for domain in ("book", "grocery"):
        rows = read_dmaste(runner.data / f"dmaste/{domain}_test.txt")
        report = runner.score(runner.predict(rows, "--aspect"), "--classes", "3")
        baseline = report["baseline"]
        given.append(
            {
                "Domain": domain,
                "Aspects": f"{report['n']:,}",
                "Accuracy": _with_interval(report, "accuracy"),
                "Macro-F1": _fraction(report["macro_f1"]),
                "Majority class": f"{_percent(baseline['accuracy'])} / {_fraction(baseline['macro_f1'])}",
                "ECE": _fraction(report["calibration_error"]),
                "Opinion F1": _f1(report, "opinions"),
            }
        )
        measures = runner.score(runner.predict(rows))["found"]
        names = {"spans": "Aspect", "with_polarity": "With polarity", "opinions": "Opinion", "implicit": "Implicit"}
        found.append({"Domain": domain, **{f"{name} F1": _f1(measures, key) for key, name in names.items()}})
    yield "DMASTE, unseen domains: given explicit aspects with one polarity", given
    yield "DMASTE, unseen domains: found aspects, opinion spans and implicit opinions", found


def cases(runner: Runner) -> Iterator[Table]:
    if runner.cases:
        report = runner.score(runner.predict(read_jsonl(runner.cases), "--aspect"), "--by", "kind")
        groups = [*sorted(report["by"]["groups"], key=lambda group: str(group["value"])), {**report, "value": "all"}]
        table = [{"Kind": one["value"], "Aspects": one["n"], "Accuracy": _percent(one["accuracy"])} for one in groups]
        yield "Hard cases: given aspects", table


def citation(runner: Runner) -> Iterator[Table]:
    table = []
    for corpus in ("athar", "clinical"):
        rows = read_jsonl(runner.data / corpus / "test.jsonl")
        for model in runner.models["citation"]:
            report = runner.score(runner.predict(rows, task="citation", model=model))
            negative, baseline = report["per_class"].get("negative", {}), report["baseline"]
            table.append(
                {
                    "Test set": f"{corpus} ({report['n']:,})",
                    "Model": model,
                    "Macro-F1": _with_interval(report, "macro_f1"),
                    "Accuracy": _percent(report["accuracy"]),
                    "Negative precision": _percent(negative.get("precision")),
                    "Negative recall": _percent(negative.get("recall")),
                    "ECE": _fraction(report["calibration_error"]),
                }
            )
        scores = {"Macro-F1": _fraction(baseline["macro_f1"]), "Accuracy": _percent(baseline["accuracy"])}
        table.append({"Test set": table[-1]["Test set"], "Model": f"always {baseline['label']}", **scores})
    yield "Citations (95% intervals)", table


PARTS: dict[str, Callable[[Runner], Iterator[Table]]] = {
    part.__name__: part for part in (semeval, arts, dmaste, cases, citation)
}


def _run(*arguments: object) -> bytes:
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        sys.exit(f"senttool {arguments[0]} failed:\n{done.stderr.decode()}")
    return done.stdout


def _percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.1f}"


def _fraction(value: float) -> str:
    return f"{value:.3f}"


def _f1(measures: Row, name: str) -> str:
    return _percent(measures.get(name, {}).get("f1"))


def _with_interval(report: Row, metric: str) -> str:
    show = _percent if metric == "accuracy" else _fraction
    low, high = report["intervals"][metric]
    return f"{show(report[metric])} ({show(low)}–{show(high)})"


def _markdown(title: str, rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *([row.get(key, "") for key in rows[0]] for row in rows)]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append", metavar="DIR", help="replaces the shipped models of its task")
    parser.add_argument("--cases", type=Path, metavar="FILE", help="labelled records with a `kind`, scored by kind")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--limit", type=int, metavar="ROWS", help="a quick check on the first rows of each set")
    parser.add_argument("--jobs", metavar="N")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    if options.only == ["cases"] and not options.cases:
        parser.error("--only cases needs --cases FILE")
    if options.limit:
        print(f"Only the first {options.limit} rows of each set: these are not the benchmark's figures.\n")
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(options, Path(folder))
        for name in options.only:
            for title, rows in PARTS[name](runner):
                print(_markdown(title, rows), flush=True)


if __name__ == "__main__":
    main()
