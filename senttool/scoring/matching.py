"""One record's predicted items set against its gold items."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from senttool.errors import BadRecord
from senttool.records import NOT_AN_ASPECT, Gold
from senttool.scoring.counts import ABSENT, CELL, LEFT_OUT, MEASURE
from senttool.terms import term_key

Item = dict[str, Any]
Verdict = tuple[Gold, Item]
"""A gold item that accuracy counts, and its answer."""

NO_ANSWER: Item = {"polarity": None}
_CONFLICT = "conflict"


class Comparison:
    """What a record adds to a row of counts: 1 for each entry of `columns`."""

    __slots__ = ("_drop_conflict", "_gold", "_several_texts", "columns", "verdicts")

    def __init__(self, gold: Sequence[Gold], several_texts: bool, drop_conflict: bool) -> None:
        self._gold = gold
        self._several_texts, self._drop_conflict = several_texts, drop_conflict
        self.columns: list[int] = []
        self.verdicts: list[Verdict] = []

    def add_citation(self, items: Sequence[Item]) -> None:
        if len(items) > 1:
            raise BadRecord(f"a citation has one predicted item, not {len(items)}. For aspects, name each one's label")
        for gold in self._gold:
            answer = items[0] if items else NO_ANSWER
            self.columns.append(CELL[gold.label][answer["polarity"]])
            self.verdicts.append((gold, answer))

    def add_given(self, items: Sequence[Item]) -> None:
        """Count the polarities, and the opinion words, of items that were asked for."""
        answers = self._answers(items)
        self._add_polarities(answers)
        if self._marks_opinions():
            pairs = [(gold, answer) for gold, answer in self.verdicts if gold.label is not None]
            self._add_opinions("given_opinions", True, [gold for gold, _ in pairs], [answer for _, answer in pairs])

    def add_found(self, items: Sequence[Item], complete: bool, *, with_accuracy: bool) -> None:
        """Count what was found, missed and invented. `complete` says that the gold names all aspects."""
        answers = self._answers(items)
        if with_accuracy:
            self._add_polarities(answers)
        self._add_spans(items, answers, complete)
        marks_opinions = self._marks_opinions()
        if marks_opinions:
            self._add_opinions("opinions", complete, self._gold, items)
        implicit = [gold for gold in self._gold if gold.term is None and self._is_scored(gold.label)]
        if implicit or marks_opinions:
            unnamed = [item for item in items if item.get("term") is None and item["polarity"]]
            self._add_implicit(implicit, unnamed, complete)

    def _answers(self, items: Sequence[Item]) -> list[Sequence[Item]]:
        """Each gold item's answers, the most confident first: by offsets if both have them, else by term."""
        several = self._several_texts
        placed = {(several and item.get("field"), item.get("start"), item.get("end")): item for item in items}
        answers: list[Sequence[Item]] = []
        waiting = []
        for gold in self._gold:
            item = placed.get((several and gold.field, *gold.span)) if gold.span else None
            if item is None and gold.term is not None:
                waiting.append((len(answers), gold.term))
            answers.append(() if item is None else (item,))
        if waiting and items:
            self._answer_by_term(waiting, items, answers)
        return answers

    def _answer_by_term(self, waiting: list[tuple[int, str]], items: Sequence[Item], answers: list[Any]) -> None:
        named: dict[str, dict[Any, Item]] = defaultdict(dict)
        for item in items:
            if (term := item.get("query") or item.get("term")) is not None:
                named[term_key(term)].setdefault(self._place(item), item)
        namesakes = defaultdict(list)
        for at, term in waiting:
            gold = self._gold[at]
            namesakes[term_key(term), self._several_texts and gold.field, gold.span is None].append(at)
        for (key, field, anywhere), positions in namesakes.items():
            occurrences = [
                item
                for item in named[key].values()
                if (anywhere or item.get("start") is None) and (not field or item.get("field") in (field, None))
            ]
            if len(occurrences) == len(positions):  # a term that is labelled once for each time it occurs
                for at, item in zip(positions, occurrences, strict=True):
                    answers[at] = (item,)
            else:
                occurrences.sort(key=lambda item: item.get("confidence") or 0, reverse=True)
                for at in positions:
                    answers[at] = occurrences

    def _add_polarities(self, answers: list[Sequence[Item]]) -> None:
        columns = self.columns
        for gold, items in zip(self._gold, answers, strict=True):
            label = gold.label
            if label == NOT_AN_ASPECT:
                columns.append(LEFT_OUT["not_aspects"])
            elif gold.term is None:
                columns.append(LEFT_OUT["implicit"])
            elif label == _CONFLICT and self._drop_conflict:
                columns.append(LEFT_OUT["conflict"])
            else:
                answer = items[0] if items else NO_ANSWER
                polarity = answer["polarity"]
                columns.append(CELL[label][polarity])
                self.verdicts.append((gold, answer))
                if polarity is None and label and items and answer.get("term") is None:
                    columns.append(ABSENT)

    def _add_spans(self, items: Sequence[Item], answers: list[Sequence[Item]], complete: bool) -> None:
        place = self._place
        found = {place(item): item["polarity"] for item in items if item.get("term") is not None}
        wanted, excused = set(), set()
        for gold, occurrences in zip(self._gold, answers, strict=True):
            label = gold.label
            if gold.term is None or label == NOT_AN_ASPECT or (label is None and gold.span is None):
                continue
            if label == _CONFLICT and self._drop_conflict:
                excused.update(map(place, occurrences))
                continue
            wanted.add((place(occurrences[0]) if occurrences else (gold.field, gold.span or gold.term), label))
            if len(occurrences) > 1:
                excused.update(map(place, occurrences))
        spans = {span for span, _ in wanted}
        predicted = len(found) - len(excused - spans)
        self._add("spans", complete, len(spans & found.keys()), predicted, len(spans))
        self._add("with_polarity", complete, len(found.items() & wanted), predicted, len(wanted))

    def _add_opinions(self, name: str, complete: bool, golds: Iterable[Gold], items: Iterable[Item]) -> None:
        several = self._several_texts
        wanted = {(several and gold.field, *span) for gold in golds for span in gold.opinions or ()}
        found = {
            (several and item.get("field"), opinion["start"], opinion["end"])
            for item in items
            for opinion in item.get("opinions") or ()
        }
        self._add(name, complete, len(wanted & found), len(found), len(wanted))

    def _add_implicit(self, golds: Sequence[Gold], items: Sequence[Item], complete: bool) -> None:
        """Pair opinions without an aspect, one to one, where polarities agree and opinion words overlap."""
        several = self._several_texts
        extents: dict[Any, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        for gold in golds:
            extents[several and gold.field, gold.label][0].append(_extent(gold.opinions or ()))
        for item in items:
            spans = [(opinion["start"], opinion["end"]) for opinion in item.get("opinions") or ()]
            extents[several and item.get("field"), item["polarity"]][1].append(_extent(spans))
        matched = sum(_count_overlaps(*sides) for sides in extents.values())
        self._add("implicit", complete, matched, len(items), len(golds))

    def _add(self, name: str, complete: bool, matched: int, predicted: int, gold: int) -> None:
        columns = MEASURE[name, complete]
        self.columns += [columns[0]] * matched + [columns[1]] * predicted + [columns[2]] * gold

    def _place(self, item: Item) -> tuple[Any, ...]:
        start = item.get("start")
        return (self._several_texts and item.get("field"), start, id(item) if start is None else item["end"])

    def _is_scored(self, label: str | None) -> bool:
        return label not in (None, NOT_AN_ASPECT) and not (label == _CONFLICT and self._drop_conflict)

    def _marks_opinions(self) -> bool:
        """A record without gold items has no opinions to mark, so any that are found there are wrong."""
        for gold in self._gold:
            if gold.opinions is not None:
                return True
        return not self._gold


def without_conflict(item: Item) -> Item:
    """The item as a model of three classes would give it: the best of the other scores, and its share of them."""
    scores = item.get("scores")
    if not scores or item["polarity"] is None or _CONFLICT not in scores:
        return item
    others = {label: score for label, score in scores.items() if label != _CONFLICT}
    best = max(others, key=others.__getitem__) if item["polarity"] == _CONFLICT else item["polarity"]
    return {**item, "polarity": best, "confidence": others[best] / (sum(others.values()) or 1)}


def _extent(spans: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """From the first opinion word to the last. An opinion without marked words may stand anywhere."""
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else (0, math.inf)


def _count_overlaps(ours: list[tuple[float, float]], theirs: list[tuple[float, float]]) -> int:
    ours, theirs = sorted(ours), sorted(theirs)
    matched = 0
    while ours and theirs:
        if ours[-1][0] >= theirs[-1][1]:
            ours.pop()
        elif theirs[-1][0] >= ours[-1][1]:
            theirs.pop()
        else:
            del ours[-1], theirs[-1]
            matched += 1
    return matched
