"""Runs `senttool train` in stages that keep their results, so that a recipe can be stopped and started again."""

import argparse
import random
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from corpora import Row, write_jsonl

MakeRows = Callable[[random.Random], list[Row]]


class Stages:
    """A recipe has a method for each name in `order`."""

    task: Sequence[str]
    order: Sequence[str]

    def __init__(self, data: Path, work: Path, also_excluded: list[Path]) -> None:
        self.data, self.work, self.also_excluded = data, work, also_excluded

    def validation_rows(self, rng: random.Random) -> list[Row]:
        raise NotImplementedError

    def file(self, name: str, make_rows: MakeRows) -> Path:
        path = self.work / f"{name}.jsonl"
        return path if path.exists() else write_jsonl(path, make_rows(random.Random(name)))

    def train(self, name: str, make_rows: MakeRows, options: str, *more: str | Path, start: str | None = None) -> None:
        """Train the model `name`, from the earlier stage `start` if one is named."""
        if (self.work / name).exists():
            return
        files = [self.file(name, make_rows), "--validation", self.file("validation", self.validation_rows)]
        files += ["--output", self.work / name, "--checkpoint", self.work / f"{name}.pt", *more]
        files += ["--init", self.work / start] if start else []
        subprocess.run([sys.executable, "-m", "senttool", "train", *self.task, *files, *options.split()], check=True)

    @classmethod
    def main(cls, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
        parser.add_argument("data", type=Path, help="the folder of corpora")
        parser.add_argument("work", type=Path, help="a folder for the stages' data, models and checkpoints")
        parser.add_argument("--exclude", type=Path, action="append", default=[], help="more test texts, as JSONL")
        parser.add_argument("--only", nargs="+", choices=cls.order, default=cls.order, help="the stages to run")
        arguments = parser.parse_args()
        arguments.work.mkdir(parents=True, exist_ok=True)
        recipe = cls(arguments.data, arguments.work, arguments.exclude)
        for stage in arguments.only:
            getattr(recipe, stage)()
