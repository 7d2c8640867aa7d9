"""Runs `senttool train` in stages that keep their results, so that a recipe can be stopped and started again."""

import argparse
import fcntl
import random
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from corpora import Row, read_jsonl, write_jsonl
from teacher import Teacher

MakeRows = Callable[[random.Random], list[Row]]

_SLICE = 2000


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

    def teach(self, make_rows: MakeRows) -> None:
        """Have the stage `teacher` label the rows, a file per slice. Several processes may share the work."""
        rows = read_jsonl(self.file("unlabelled", make_rows))
        teacher = Teacher(self.work / "teacher")
        for start in range(0, len(rows), _SLICE):
            path = self.work / f"taught-{start:06}.jsonl"
            with path.with_suffix(".lock").open("w") as lock, suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if not path.exists():
                    write_jsonl(path, teacher.label(rows[start : start + _SLICE]))

    def taught_rows(self) -> list[Row]:
        return [row for path in sorted(self.work.glob("taught-*.jsonl")) for row in read_jsonl(path)]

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
