"""Time both shipped citation models, and a plain scikit-learn script with the same features as the linear one.

    python benchmarks/citation_speed.py DATA    # DATA holds athar/ and clinical/

Times are seconds of the whole process. No input holds a sentence twice. Use an otherwise idle machine.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from speed_inputs import Inputs, Row, even_sample, read_rows
from speed_measure import MEGABYTE, Command, Measurement, Runner

from senttool.bundle import shipped_path
from senttool.cores import usable_cores

PREDICT = [sys.executable, "-m", "senttool", "predict", "citation"]


def spliced(rows: list[Row], count: int) -> Iterator[Row]:
    """Distinct sentences of natural length: the first half of one real sentence, and the second half of another."""
    chance, sentences = random.Random(0), [row["text"].split() for row in rows]
    texts: dict[str, None] = {}
    while len(texts) < count:
        first, second = chance.sample(sentences, 2)
        texts[" ".join(first[: len(first) // 2] + second[len(second) // 2 :])] = None
    return ({"id": number, "text": text} for number, text in enumerate(texts))


def polarities(measurement: Measurement) -> list[str | None]:
    return [json.loads(line)["prediction"][0]["polarity"] for line in measurement.output.read_bytes().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=100_000, help="for the linear model")
    parser.add_argument("--default-sentences", type=int, default=4_000, help="for the default model; 0 skips it")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    paths = [path for name in ("athar", "clinical") for path in sorted(options.data.glob(f"{name}/*.jsonl"))]
    real = list({row["text"]: row for row in read_rows(*paths)}.values())
    all_jobs = sorted({1, usable_cores()})
    with tempfile.TemporaryDirectory() as folder:
        inputs, runner = Inputs(options.data, Path(folder), 1), Runner(Path(folder), options.repeats)

        def report(name: str, command: Command, count: int) -> Measurement:
            result = runner.measure(command, at_least=options.repeats)
            rate, peak = count / result.times.median, result.peak / MEGABYTE
            print(f"| {name} | {count:,} | {result.times} | {rate:,.0f} | {peak:.0f} |", flush=True)
            return result

        print("| Program | Sentences | Seconds | Sentences/s | Peak MB of a process |\n" + "| --- " * 5 + "|")
        if sample := even_sample(real, options.default_sentences):
            path = inputs.save("real", sample)
            for jobs in all_jobs:
                report(f"default model, `--jobs {jobs}`", [*PREDICT, path, "--jobs", jobs], len(sample))
        path = inputs.save("spliced", spliced(real, options.sentences))
        for jobs in all_jobs:
            command = [*PREDICT, path, "--model", "tfidf", "--jobs", jobs]
            ours = report(f"`--model tfidf --jobs {jobs}`", command, options.sentences)
        script = [sys.executable, Path(__file__).with_name("citation_plain.py"), shipped_path("tfidf"), path]
        plain = report("plain scikit-learn script", script, options.sentences)
        same = sum(a == b for a, b in zip(polarities(ours), polarities(plain), strict=True))
        print(f"\nThe script and `--model tfidf` give the same polarity for {same:,} of {options.sentences:,}.")


if __name__ == "__main__":
    main()
