"""A second run on the same records, read in step with the first."""

from collections.abc import Callable, Iterator
from typing import Any

from senttool.errors import UsageError
from senttool.records import Record
from senttool.scoring.cases import Case
from senttool.scoring.matching import Comparison
from senttool.scoring.run import Run
from senttool.scoring.scorer import headline

_REMEDY = "A paired test needs two runs on the same labelled records, in the same order."


class Rival:
    def __init__(self, name: str, run: Run, on_record: Callable[[Record], None]) -> None:
        if not run.cases.predicted:
            raise UsageError(f"--against: {name} carries no predictions. Name a file that `senttool predict` wrote.")
        self._name, self._run, self._on_record = name, run, on_record
        self._cases: Iterator[Case] = self._readable_cases()
        self._only_right = {"this": 0, "other": 0}

    def add(self, ours: Case, our_comparison: Comparison) -> None:
        """Count the rival's answer to the case that the first run just counted."""
        theirs = next(self._cases, None)
        place = f"{ours.record.file}:{ours.record.line}"
        if theirs is None:
            raise UsageError(f"--against: {self._name} ends before {place}. {_REMEDY}")
        if not _is_same(ours, theirs):
            raise UsageError(
                f"--against: {theirs.record.file}:{theirs.record.line} and {place} differ in text or labels. {_REMEDY}"
            )
        comparison = self._run.add(theirs)
        assert comparison is not None
        self._on_record(theirs.record)
        for (gold, this), (_, other) in zip(our_comparison.verdicts, comparison.verdicts, strict=True):
            if this["polarity"] != other["polarity"] and gold.label in (this["polarity"], other["polarity"]):
                self._only_right["this" if this["polarity"] == gold.label else "other"] += 1

    def compare(self, ours: Run, seed: int) -> dict[str, Any]:
        """The paired test of each headline score that both runs have."""
        from senttool.scoring.resampling import paired_test

        if (extra := next(self._cases, None)) is not None:
            raise UsageError(f"--against: {extra.record.file}:{extra.record.line} is past the input's end. {_REMEDY}")
        this, other = (headline(run.scorer.scores(run.finds)) for run in (ours, self._run))
        metrics = [metric for metric in this if metric in other]
        return {
            "file": self._name,
            **({"aspects": self._run.aspects} if self._run.aspects else {}),
            "metrics": paired_test(ours.scorer.blocks, self._run.scorer.blocks, metrics, seed),
            "only_right": self._only_right,
        }

    def _readable_cases(self) -> Iterator[Case]:
        for case in self._run.cases:
            if case.is_unreadable:
                self._on_record(case.record)
            else:
                yield case


def _is_same(ours: Case, theirs: Case) -> bool:
    if [(gold.term, gold.label) for gold in ours.gold] != [(gold.term, gold.label) for gold in theirs.gold]:
        return False
    is_bad = ours.record.error is not None or theirs.record.error is not None
    return is_bad or not {text for _, text in ours.texts}.isdisjoint(text for _, text in theirs.texts)
