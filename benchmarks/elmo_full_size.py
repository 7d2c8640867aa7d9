"""Train and predict with random ELMo weights of the original's shape, and report peak memory and words per second.

    python benchmarks/elmo_full_size.py DATA

DATA holds semeval14/. The weights are random, so this says nothing about accuracy. Exits with 1 at 3 GB or more.
"""

import argparse
import math
import sys
import tempfile
from itertools import islice
from pathlib import Path

from speed_measure import MEGABYTE, Runner

from senttool.readers import read_records
from senttool.words import split_words

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from elmo_weights import dataset_shapes, elmo_options, write_elmo

ORIGINAL = elmo_options(
    cells=4096, projection=512, character_size=16, filters=enumerate((32, 32, 64, 128, 256, 512, 1024), start=1)
)
MEMORY_LIMIT = 3000 * MEGABYTE
SENTTOOL = (sys.executable, "-m", "senttool")


def write_sample(source: Path, count: int, destination: Path) -> int:
    """Write the first `count` sentences that have aspects, and return their number of words."""
    records = list(islice((record for record in read_records([str(source)]) if record.fields["aspects"]), count))
    destination.write_bytes(b"".join(record.to_json() + b"\n" for record in records))
    return sum(len(split_words(record.fields["text"])) for record in records)


def main(data: Path, train_sentences: int, predict_sentences: int) -> int:
    print(f"{sum(map(math.prod, dataset_shapes(ORIGINAL).values())) / 1e6:.1f} M random parameters")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runner, model, sample = Runner(folder, repeats=1), folder / "model", folder / "train.jsonl"
        options, weights = write_elmo(folder, ORIGINAL)
        words = write_sample(data / "semeval14/Restaurants_Train_v2.xml", train_sentences, sample)
        recipe = ("--recipe", "paper", "--epochs", 2, "--elmo-options", options, "--elmo-weights", weights)
        trained = runner.measure([*SENTTOOL, "train", "absa", sample, *recipe, "--device", "cpu", "--output", model])
        print(
            f"train    {train_sentences} sentences, {words:,} words, 2 epochs: "
            f"{trained.times.median:.1f} s, {trained.peak / MEGABYTE:,.0f} MB",
            flush=True,
        )
        weights.unlink()  # The model's folder must stand alone.

        runs = []
        for count in (1, predict_sentences):
            sample = folder / f"predict-{count}.jsonl"
            words = write_sample(data / "semeval14/Restaurants_Test_Gold.xml", count, sample)
            run = runner.measure([*SENTTOOL, "predict", "absa", sample, "--aspect", "--model", model, "--jobs", 1])
            print(
                f"predict  {count} sentences, {words:,} words: {run.times.median:.1f} s, {run.peak / MEGABYTE:,.0f} MB"
            )
            runs.append((words, run))
    (few, cold), (many, full) = runs
    rate = (many - few) / (full.times.median - cold.times.median)
    print(f"predict  {rate:.0f} words/s on one core after the start, {many / full.times.median:.0f} with it")
    return int(max(trained.peak, cold.peak, full.peak) >= MEMORY_LIMIT)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--train-sentences", type=int, default=160)
    arguments.add_argument("--predict-sentences", type=int, default=100)
    sys.exit(main(**vars(arguments.parse_args())))
