"""Rebuilds models/absa: a RoBERTa teacher in two stages, then the MiniLM student in two.

    python recipes/absa.py DATA WORK

Each stage keeps its result in WORK and is skipped if that is there; an interrupted one goes on from its checkpoint.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from pathlib import Path

from augment import flipped, joined
from corpora import Row, write_jsonl
from review_data import ReviewData


class Recipe:
    def __init__(self, data: Path, work: Path, also_excluded: list[Path]) -> None:
        self.data, self.work, self.also_excluded = data, work, also_excluded

    @cached_property
    def reviews(self) -> ReviewData:
        return ReviewData(self.data, self.also_excluded)

    def broad_teacher(self) -> None:
        options = "--encoder roberta-base --frozen-layers 3 --epochs 1 --encoder-learning-rate 5e-5 --no-export"
        self.train("broad-teacher", self.broad_rows, *options.split())

    def teacher(self) -> None:
        options = "--frozen-layers 3 --epochs 2 --batch-size 32 --encoder-learning-rate 3e-5 --learning-rate 4e-4"
        self.train("teacher", self.focused_rows, "--init", str(self.work / "broad-teacher"), *options.split())

    def broad_student(self) -> None:
        options = "--init none --epochs 1 --encoder-learning-rate 2e-4 --learning-rate 2e-3 --prune-vocabulary"
        self.train("broad-student", self.broad_rows, *options.split(), "--language", "en")

    def broad_rows(self, rng: random.Random) -> list[Row]:
        """Every corpus, the two large ones sampled."""
        train, sample = self.reviews.train, self.reviews.sample
        rows = [*train["restaurants"], *train["laptops"], *train["mams"], *train["written"]]
        return [*rows, *sample("dmaste", 2400, rng), *sample("oats", 5000, rng)]

    def focused_rows(self, rng: random.Random) -> list[Row]:
        """Mostly the corpora that mark every aspect, with contrasts and negations added."""
        train, sample = self.reviews.train, self.reviews.sample
        rows = [*train["restaurants"], *train["laptops"], *train["written"], *rng.sample(train["mams"], 1800)]
        rows += [*sample("dmaste", 300, rng), *sample("oats", 600, rng)]
        rows += [*joined(train["restaurants"], 600, rng), *joined(train["laptops"], 700, rng)]
        return [*rows, *flipped([*train["written"], *sample("oats", 2500, rng)], rng)]

    def file(self, name: str, make_rows: Callable[[random.Random], list[Row]]) -> Path:
        path = self.work / f"{name}.jsonl"
        return path if path.exists() else write_jsonl(path, make_rows(random.Random(name)))

    def train(self, name: str, make_rows: Callable[[random.Random], list[Row]], *options: str) -> None:
        if (self.work / name).exists():
            return
        rows = self.file(name, lambda rng: self.reviews.allowed(make_rows(rng)))
        validation = self.file(f"{name}-validation", lambda _: list(chain(*self.reviews.validation.values())))
        files = ["--validation", validation, "--output", self.work / name, "--checkpoint", self.work / f"{name}.pt"]
        subprocess.run([sys.executable, "-m", "senttool", "train", "absa", rows, *files, *options], check=True)


STAGES = ("broad_teacher", "teacher", "broad_student")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("work", type=Path, help="a folder for teachers and caches")
    parser.add_argument("--exclude", type=Path, action="append", default=[], help="more test texts, as JSONL")
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(arguments.data, arguments.work, arguments.exclude)
    for stage in arguments.only:
        getattr(recipe, stage)()


if __name__ == "__main__":
    main()
