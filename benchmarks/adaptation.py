"""What `senttool train absa` gains, forgets and costs when it adapts the shipped model.

    python benchmarks/adaptation.py DATA [--only rows mistakes large]

rows: 128 rows of a domain whose labels the model never saw (DMASTE's book or grocery development part).
mistakes: 100 corrected rows that the model gets wrong, from those two parts and then from MAMS validation.
large: 50,000 rows of generated text, one epoch, for memory only.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "recipes"))

from corpora import Row, read_dmaste, read_semeval, write_jsonl
from speed_measure import MEGABYTE, Runner

import senttool

SENTTOOL = [sys.executable, "-m", "senttool"]
UNSEEN = ("book", "grocery")


def aspect_rows(records: list[Row]) -> list[Row]:
    """A row per explicit aspect with one polarity."""
    return [
        {"text": record["text"], "aspect": a["term"], "start": a["start"], "end": a["end"], "label": a["polarity"]}
        for record in records
        for a in record["aspects"]
        if a["term"] and a["polarity"] != "conflict"
    ]


def training_sets(data: Path, model: str, only: list[str]) -> Iterator[tuple[str, list[Row], list[str]]]:
    rng = random.Random(0)
    development = {domain: aspect_rows(read_dmaste(data / f"dmaste/{domain}_dev.txt")) for domain in UNSEEN}
    if "rows" in only:
        yield from ((f"128 {domain} rows", rng.sample(rows, 128), []) for domain, rows in development.items())
    if "mistakes" in only:
        pool = [*development["book"], *development["grocery"], *aspect_rows(read_semeval(data / "mams/atsa_val.xml"))]
        answered = zip(pool, senttool.load(model).annotate(pool, given=True), strict=True)
        wrong = [row for row, answer in answered if answer["prediction"][0]["polarity"] != row["label"]]
        yield "100 corrected mistakes", wrong[:100], []
    if "large" in only:
        rows = aspect_rows(read_semeval(data / "semeval14/Restaurants_Train_v2.xml"))
        numbered = [{**row, "text": f"{row['text']} #{at}"} for at, row in enumerate(rng.choices(rows, k=50_000))]
        yield "50,000 rows", numbered, ["--epochs", "1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="absa")
    parser.add_argument("--only", nargs="+", choices=("rows", "mistakes", "large"), default=["rows", "mistakes"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runner = Runner(folder, repeats=1)
        tests = {
            **{domain: read_dmaste(options.data / f"dmaste/{domain}_test.txt") for domain in UNSEEN},
            "restaurants": read_semeval(options.data / "semeval14/Restaurants_Test_Gold.xml"),
            "laptops": read_semeval(options.data / "semeval14/Laptops_Test_Gold.xml"),
        }
        files = [write_jsonl(folder / f"{domain}.jsonl", aspect_rows(records)) for domain, records in tests.items()]

        def scores(model: str | Path) -> str:
            commands = ([*SENTTOOL, "eval", "absa", file, "--classes", "3", "--model", model] for file in files)
            reports = [json.loads(runner.output_of(command)) for command in commands]
            return " | ".join(f"{100 * report['accuracy']:.1f} ({report['macro_f1']:.2f})" for report in reports)

        print(f"| Trained on | Seconds | Peak MB | {' | '.join(map(str.capitalize, tests))} |\n|{' --- |' * 7}")
        print(f"| Nothing | | | {scores(options.model)} |", flush=True)
        for at, (label, rows, more) in enumerate(training_sets(options.data, options.model, options.only)):
            model, file = folder / f"model-{at}", write_jsonl(folder / f"rows-{at}.jsonl", rows)
            run = runner.measure([*SENTTOOL, "train", "absa", file, "--init", options.model, "--output", model, *more])
            print(f"| {label} | {run.times.median:.0f} | {run.peak / MEGABYTE:,.0f} | {scores(model)} |", flush=True)


if __name__ == "__main__":
    main()
