"""Sums the comparisons of a run's records, and turns the sums into scores."""

import heapq
import random
from collections import defaultdict
from itertools import count
from typing import Any

from senttool.records import LABELS, Gold
from senttool.scoring import counts
from senttool.scoring.cases import Case
from senttool.scoring.matching import Comparison, Item
from senttool.scoring.metrics import Reliability, confusion_scores, majority_baseline

_BLOCK_BITS = 10
BLOCKS = 2**_BLOCK_BITS
"""Records are resampled one by one up to this many, and beyond it in this many random blocks, so memory stays flat."""

_LABELS = LABELS["absa"]


class Scorer:
    """Two scorers with the same seed put their n-th records into the same block."""

    def __init__(self, seed: int, mistakes: int = 0) -> None:
        self.blocks: list[list[int]] = []
        self._random_bits = random.Random(seed).getrandbits
        self._groups: dict[str | None, list[int]] = defaultdict(lambda: [0] * counts.WIDTH)
        self.reliability = Reliability()
        self._wanted_mistakes = mistakes
        self._mistakes: list[tuple[float, int, Case, Gold, Item]] = []
        self._order = count(step=-1)

    def next_row(self) -> list[int]:
        """The counts of the block that the next record falls into."""
        if len(self.blocks) == BLOCKS:
            return self.blocks[self._random_bits(_BLOCK_BITS)]
        self.blocks.append([0] * counts.WIDTH)
        return self.blocks[-1]

    def add(self, case: Case, comparison: Comparison) -> None:
        comparison.add_to(self.next_row())
        for gold, answer in comparison.verdicts:
            polarity, confidence = answer["polarity"], answer.get("confidence")
            if polarity is not None and confidence is not None:
                self.reliability.add(confidence, polarity == gold.label)
            if self._wanted_mistakes and polarity != gold.label:
                rank = -1 if polarity is None else confidence or 0
                keep = heapq.heappush if len(self._mistakes) < self._wanted_mistakes else heapq.heappushpop
                keep(self._mistakes, (rank, next(self._order), case, gold, answer))

    def add_to_group(self, group: str | None, comparison: Comparison) -> None:
        comparison.add_to(self._groups[group])

    def total(self) -> list[int]:
        return [sum(column) for column in zip(*self.blocks, strict=True)]

    def scores(self, found: bool) -> dict[str, Any]:
        """Every score but the intervals. `found` says whether the run looked for aspects."""
        total = self.total()
        confusion = counts.confusion(total)
        scores = {**confusion_scores(confusion, _LABELS), "baseline": majority_baseline(confusion, _LABELS)}
        if (reliability := self.reliability.scores())["n"]:
            scores |= {"calibration_error": reliability["ece"], "reliability": reliability["bins"]}
        if opinions := counts.measure(total, "given_opinions"):
            scores["opinions"] = opinions
        if found and (measures := _found_measures(total)):
            scores["found"] = measures
        return scores

    def groups(self, found: bool) -> list[dict[str, Any]]:
        """The headline scores of each group, the largest first."""
        groups = []
        for value, row in self._groups.items():
            scores = confusion_scores(counts.confusion(row), _LABELS)
            group = {"value": value, "n": scores["n"]}
            group |= {metric: scores[metric] if scores["n"] else None for metric in ("accuracy", "macro_f1")}
            groups.append({**group, **_span_f1_scores(_found_measures(row) if found else {})})
        return sorted(groups, key=lambda group: -group["n"])

    def mistakes(self) -> list[dict[str, Any]]:
        """The most confident wrong answers, and after them the missing ones."""
        return [_describe_mistake(*entry[2:]) for entry in sorted(self._mistakes, reverse=True)]


def headline(scores: dict[str, Any]) -> dict[str, float]:
    """Those of `counts.METRICS` that the scores, or a report, have."""
    polarity = {metric: scores[metric] for metric in ("accuracy", "macro_f1") if scores["n"]}
    return {**polarity, **_span_f1_scores(scores.get("found", {}))}


def _span_f1_scores(found: dict[str, Any]) -> dict[str, float]:
    return {
        metric: found[name]["f1"]
        for metric, name in counts.F1_MEASURES.items()
        if name in found and found[name]["f1"] is not None
    }


def _found_measures(row: list[int]) -> dict[str, Any]:
    return {name: scores for name in counts.FOUND_MEASURES if (scores := counts.measure(row, name))}


def _describe_mistake(case: Case, gold: Gold, answer: Item) -> dict[str, Any]:
    start, end = gold.span or (answer.get("start"), answer.get("end"))
    field = gold.field or answer.get("field")
    text = next((text for text in case.texts if text.field == field), case.texts[0] if case.texts else None)
    return {
        "file": case.record.file,
        "line": case.record.line,
        "gold": gold.label,
        "predicted": answer["polarity"],
        "confidence": answer.get("confidence"),
        "term": gold.term,
        "start": start,
        "end": end,
        "text": text.text if text else "",
    }
