"""Time senttool's commands, its Python interface and its peers, and print Markdown tables.

    python benchmarks/speed.py DATA --setfit-python setfit-env/bin/python

DATA holds semeval14/, mams/, athar/ and unlabelled/. Times are seconds of the whole process, as a median with the
fastest and slowest run. Use an otherwise idle machine. The Python interface, `predict citation` and `parse` get
an even fifth of the large inputs, unless --sample 1.
"""

import argparse
import json
import platform
import re
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from speed_inputs import Inputs, Row, count_words, even_sample, read_rows
from speed_measure import MEGABYTE, Measurement, Runner, Times

import senttool
from senttool.cores import usable_cores

HERE = Path(__file__).parent
SENTTOOL = Path(sysconfig.get_path("scripts"), "senttool")
PREDICT = [SENTTOOL, "predict", "absa"]
PYTHON = """
import json, sys, senttool
records = map(json.loads, open(sys.argv[1]))
print(sum(len(record["prediction"]) for record in senttool.load().annotate(records, jobs=int(sys.argv[2]))))
"""
SECTIONS = ("peers", "jobs", "scaling", "memory", "commands", "reviews", "training")

Cells = list[object]


class Benchmark:
    """Each section yields its table's header, and then its rows."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.inputs = Inputs(options.data, folder, options.scale)
        self.runner = Runner(folder, options.repeats)

    def peers(self) -> Iterator[Cells]:
        """Side by side on the labelled sentences. The peers run on even samples, and their loading is not timed."""
        rows = self.inputs.labelled
        path, aspects = self.inputs.save("labelled", rows), sum(len(row["aspects"]) for row in rows)
        yield ["Program", "Load", "Rate", "senttool is faster by"]
        given = aspects / self.runner.measure([*PREDICT, path, "--aspect"]).times.median
        yield [
            "`predict absa --aspect`",
            f"{aspects:,} aspects of {len(rows):,} sentences",
            f"{given:,.0f} aspects/s",
            "",
        ]
        yardstick = [sys.executable, HERE / "yardstick.py", path, "--batches", self.inputs.scaled(10)]
        for result in json.loads(self.runner.output_of([*yardstick, *["--padded"] * self.options.padded])):
            name = "DeBERTa-v3-base, " + (f"padded to {result['padding']}" if result["padding"] else "sorted by length")
            yield [
                name,
                f"{result['rows']} aspects",
                f"{result['rate']:.1f} aspects/s",
                f"{given / result['rate']:.0f}×",
            ]
        found = len(rows) / self.runner.measure([*PREDICT, path]).times.median
        yield ["`predict absa`", f"{len(rows):,} sentences", f"{found:,.0f} sentences/s", ""]
        if not self.options.setfit_python:
            yield ["SetFit-ABSA", "not run: give --setfit-python", "", ""]
            return
        timed = even_sample(rows, self.inputs.scaled(300))
        fit = even_sample([row for row in rows if row not in timed], 60)
        files = [self.inputs.save("setfit-fit", fit), self.inputs.save("setfit-timed", timed)]
        result = json.loads(self.runner.output_of([self.options.setfit_python, HERE / "setfit_peer.py", *files]))
        load, rate = f"{len(timed)} sentences, {result['found']} aspects found", result["rate"]
        yield [f"SetFit-ABSA {result['version']}", load, f"{rate:.1f} sentences/s", f"{found / rate:.0f}×"]

    def jobs(self) -> Iterator[Cells]:
        """`predict absa --aspect` on the labelled sentences."""
        command = [*PREDICT, self.inputs.save("labelled", self.inputs.labelled), "--aspect"]
        variants = [["--jobs", jobs] for jobs in sorted({1, 2, usable_cores()})]
        variants += [["--cluster", self.options.cluster]] if self.options.cluster else []
        yield ["Option", "Seconds", "Speed-up", "Same bytes", "Largest process, MB"]
        for rounds in (1, 2):  # taking turns, so that a drift in the machine's speed hits all alike
            results = [self.runner.measure([*command, *variant], at_least=rounds) for variant in variants]
        for (option, value), result in zip(variants, results, strict=True):
            speed_up, same = results[0].times.median / result.times.median, result.has_same_output(results[0])
            yield [
                f"`{option} {value}`",
                result.times,
                f"{speed_up:.2f}×",
                "yes" if same else "NO",
                megabytes(result.peak),
            ]

    def scaling(self) -> Iterator[Cells]:
        """One record, ten times as large. Timed inside the process, because start-up would flatter the ratio."""
        words, aspects = self.inputs.scaled(1_000), self.inputs.scaled(200)
        yield ["What grows", "Full stops", "From", "Milliseconds", "Ten times as much", "Ratio"]
        for stops in (True, False):
            long_text = self.inputs.running_text(10 * words, stops=stops)
            short_text = self.inputs.running_text(words, stops=stops)
            text = self.inputs.running_text(10 * aspects, stops=stops)
            spans = [{"term": word[0], "start": word.start(), "end": word.end()} for word in re.finditer(r"\S+", text)]
            for name, size, records in (
                ("Words", words, [{"text": short_text}, {"text": long_text}]),
                ("Given aspects", aspects, [{"text": text, "aspects": spans[::step]} for step in (10, 1)]),
            ):
                small, large = map(self._milliseconds, records)
                yield [name, "yes" if stops else "no", f"{size:,}", small, large, f"{large.median / small.median:.1f}"]

    def memory(self) -> Iterator[Cells]:
        """`predict absa` on generated records, most of which repeat a sentence. Peak resident MB."""
        yield [
            "Records",
            "Main process",
            "Largest worker",
            "All together",
            "Growth",
            "Main process, µs of CPU a record",
        ]
        first = 0
        for count in map(self.inputs.scaled, (100_000, 1_000_000)):
            used = self.runner.footprint(
                [*PREDICT, self.inputs.save(f"generated-{count}", self.inputs.generated(count))]
            )
            first = first or used.total
            sizes = map(megabytes, (used.main, used.worker, used.total))
            yield [f"{count:,}", *sizes, f"{used.total / first - 1:+.1%}", f"{1e6 * used.main_seconds / count:.0f}"]

    def commands(self) -> Iterator[Cells]:
        """Every command on distinct short sentences."""
        yield ["Command", "Sentences", "Seconds", "Sentences/s", "Largest process, MB"]
        shown = self.runner.measure([SENTTOOL, "--help"])
        yield ["`--help`", "", shown.times, "", megabytes(shown.peak)]
        for count in dict.fromkeys((1, self.inputs.scaled(1_000), self.inputs.scaled(100_000))):
            for name, rows, result in self._every_command(f"sentences-{count}", self.inputs.sentences(count)):
                yield [name, f"{len(rows):,}", result.times, rate(len(rows), result), megabytes(result.peak)]

    def reviews(self) -> Iterator[Cells]:
        """Every command on whole reviews. The first row is the labelled sentences, to compare the rate per word."""
        yield ["Command", "Records", "Seconds", "Words/s", "Largest process, MB"]

        def cells(name: str, rows: list[Row], result: Measurement) -> Cells:
            return [name, f"{len(rows):,}", result.times, rate(count_words(rows), result), megabytes(result.peak)]

        sentences = self.runner.measure([*PREDICT, self.inputs.save("labelled", self.inputs.labelled)])
        yield cells("`predict absa` on sentences", self.inputs.labelled, sentences)
        for name, rows, result in self._every_command("reviews", self.inputs.reviews):
            yield cells(name, rows, result)

    def training(self) -> Iterator[Cells]:
        """Both kinds of training, with their defaults."""
        citations = list(read_rows(self.options.data / "athar/train.jsonl"))
        yield ["Command", "Records", "Seconds", "Largest process, MB"]
        for task, rows in (
            ("citation", even_sample(citations, max(500, self.inputs.scaled(len(citations))))),
            ("absa", even_sample(self.inputs.labelled, max(20, self.inputs.scaled(64)))),
        ):
            path = self.inputs.save(f"train-{task}", rows)
            result = self.runner.measure([SENTTOOL, "train", task, path, "--output", self.folder / task, "--force"])
            yield [f"`train {task}`", f"{len(rows):,}", result.times, megabytes(result.peak)]

    def _every_command(self, name: str, rows: list[Row]) -> Iterator[tuple[str, list[Row], Measurement]]:
        """Each command, the rows that it was given, and its measurement."""
        path = self.inputs.save(name, rows)
        predicted = self.runner.measure([*PREDICT, path])
        yield "`predict absa`", rows, predicted
        few = even_sample(rows, max(self.inputs.scaled(1_000), round(len(rows) * self.options.sample)))
        sample = self.inputs.save(f"{name}-sample", few)
        yield "Python interface", few, self.runner.measure([sys.executable, "-c", PYTHON, sample, usable_cores()])
        labelled = self.inputs.save(f"{name}-scored", map(with_own_labels, read_rows(predicted.output)))
        for words, source in (
            ("predict citation", sample),
            ("predict citation --model tfidf", path),
            ("parse", sample),
            ("parse --no-syntax", path),
            ("eval absa", labelled),
            ("summarize", predicted.output),
            ("show --format html", predicted.output),
        ):
            if words not in self.options.skip:
                result = self.runner.measure([SENTTOOL, *words.split(), source])
                yield f"`{words}`", few if source == sample else rows, result

    def _milliseconds(self, record: Row) -> Times:
        runs = []
        for _ in range(min(3, self.options.repeats)):
            model = senttool.load()  # anew, so that it remembers no sentence
            model.predict("This warms it up.")
            started = time.perf_counter()
            [answered] = model.annotate([record], given=True)
            runs.append(1000 * (time.perf_counter() - started))
            if "prediction" not in answered or "senttool_skipped" in answered:
                raise RuntimeError("the record was not judged")
        return Times(runs)


def with_own_labels(row: Row) -> Row:
    """Gives `eval` something to score."""
    keys = ("term", "start", "end", "polarity")
    return {**row, "aspects": [{key: item[key] for key in keys} for item in row["prediction"] if item["term"]]}


def rate(count: int, result: Measurement) -> str:
    return f"{count / result.times.median:,.0f}"


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.0f}"


def print_table(rows: Iterable[Cells]) -> None:
    for number, cells in enumerate(rows):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        if number == 0:
            print("|" + " --- |" * len(cells))


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.machine()
    return (
        f"senttool {senttool.__version__}, Python {platform.python_version()}, {usable_cores()} cores of {processor}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="the sections to run")
    parser.add_argument("--skip", nargs="+", default=[], metavar="COMMAND", help='rows to leave out, such as "parse"')
    parser.add_argument("--scale", type=float, default=1.0, help="shrink the inputs to this share of their size")
    parser.add_argument("--sample", type=float, default=0.2, help="the share of a large input for the slower rows")
    parser.add_argument("--repeats", type=int, default=5, help="the most runs of one command; slow ones get fewer")
    parser.add_argument("--setfit-python", type=Path, help="the Python of an environment as in setfit_peer.py")
    parser.add_argument("--padded", action="store_true", help="also time the yardstick at PyABSA's fixed lengths")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to add to the jobs section")
    options = parser.parse_args()
    print(describe_machine())
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, Path(folder))
        benchmark.runner.output_of([*PREDICT, benchmark.inputs.save("sentences-1", benchmark.inputs.sentences(1))])
        for name in options.only:
            section, started = getattr(benchmark, name), time.perf_counter()
            print(f"\n## {name.capitalize()}\n\n{section.__doc__}\n")
            try:
                print_table(section())
            except RuntimeError as error:
                failed = True
                print(error, file=sys.stderr)
            print(f"[{name} took {time.perf_counter() - started:.0f} s]", file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
