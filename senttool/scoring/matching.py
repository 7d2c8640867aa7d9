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

_Answers = list[tuple[Gold, Sequence[Item]]]

NO_ANSWER: Item = {"polarity": None}
_CONFLICT = "conflict"
_NOWHERE = (None, None)


class Comparison:
    """What a record adds to a row of counts, and the `verdicts` behind its accuracy."""

    def __init__(self, gold: Sequence[Gold], several_texts: bool, drop_conflict: bool) -> None:
        self._gold = gold
        self._several_texts, self._drop_conflict = several_texts, drop_conflict
        self._has_implicit = self._has_opinions = False
        self._columns: list[int] = []
        self._measures: list[tuple[tuple[int, int, int], int, int, int]] = []
        self.verdicts: list[Verdict] = []

    def add_to(self, row: list[int]) -> None:
        for column in self._columns:
            row[column] += 1
        for (matched_column, predicted_column, gold_column), matched, predicted, gold in self._measures:
            row[matched_column] += matched
            row[predicted_column] += predicted
            row[gold_column] += gold

    def add_citation(self, items: Sequence[Item]) -> None:
        if len(items) > 1:
            raise BadRecord(f"a citation has one predicted item, not {len(items)}. For aspects, name each one's label")
        for gold in self._gold:
            answer = items[0] if items else NO_ANSWER
            self._columns.append(CELL[gold.label][answer["polarity"]])
            self.verdicts.append((gold, answer))

    def add_given(self, items: Sequence[Item]) -> None:
        """Count the polarities, and the opinion words, of items that were asked for."""
        self._add_polarities(self._answers(items))
        if self._has_opinions:
            pairs = [(gold, answer) for gold, answer in self.verdicts if gold.label is not None]
            self._add_opinions("given_opinions", True, [gold for gold, _ in pairs], [answer for _, answer in pairs])

    def add_found(self, items: Sequence[Item], complete: bool, *, with_accuracy: bool) -> None:
        """Count what was found, missed and invented. `complete` says that the gold names all aspects."""
        answers = self._answers(items)
        if with_accuracy:
            self._add_polarities(answers)
        self._add_spans(items, answers, complete)
        # A record without gold items has no opinions, so any that are found there are wrong.
        if self._has_opinions or (items and not self._gold):
            self._add_opinions("opinions", complete, self._gold, items)
            self._add_implicit(items, complete)
        elif self._has_implicit:
            self._add_implicit(items, complete)

    def _answers(self, items: Sequence[Item]) -> _Answers:
        """Each gold item's answers, the most confident first: by offsets if both have them, else by term."""
        several = self._several_texts
        placed: dict[Any, Sequence[Item]] = {}
        for item in items:
            span = (item.get("start"), item.get("end"))
            placed[(item.get("field"), span) if several else span] = (item,)
        answers: _Answers = []
        waiting: list[tuple[int, str]] = []
        for gold in self._gold:
            answer = placed.get((gold.field, gold.span) if several else gold.span, ())
            if not answer and gold.term is not None and (gold.span is None or several or _NOWHERE in placed):
                waiting.append((len(answers), gold.term))
            answers.append((gold, answer))
            if gold.opinions is not None:
                self._has_opinions = True
        if waiting and items:
            self._answer_by_term(waiting, items, answers)
        return answers

    def _answer_by_term(self, waiting: list[tuple[int, str]], items: Sequence[Item], answers: _Answers) -> None:
        named: dict[str, dict[Any, Item]] = defaultdict(dict)
        for item in items:
            if (term := item.get("query") or item.get("term")) is not None:
                place = id(item) if item.get("start") is None else (item.get("field"), item["start"])
                named[term_key(term)].setdefault(place, item)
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
                    answers[at] = (self._gold[at], (item,))
            else:
                occurrences.sort(key=lambda item: item.get("confidence") or 0, reverse=True)
                for at in positions:
                    answers[at] = (self._gold[at], occurrences)

    def _add_polarities(self, answers: _Answers) -> None:
        columns = self._columns
        for gold, items in answers:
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

    def _add_spans(self, items: Sequence[Item], answers: _Answers, complete: bool) -> None:
        """Items are told apart by identity, so that a gold item which is listed twice is matched once."""
        found, right, missed = set(), set(), set()
        excused: set[int] = set()
        for gold, occurrences in answers:
            label = gold.label
            if gold.term is None:
                self._has_implicit = True
            elif label == NOT_AN_ASPECT or (label is None and gold.span is None):
                pass
            elif self._drop_conflict and label == _CONFLICT:
                excused.update(map(id, occurrences))
            elif occurrences:
                found.add(answer := id(occurrences[0]))
                if occurrences[0]["polarity"] == label:
                    right.add(answer)
                if len(occurrences) > 1:
                    excused.update(map(id, occurrences))
            else:
                missed.add((gold.field, gold.span or gold.term))
        predicted, wanted = -len(excused - found) if excused else 0, len(found) + len(missed)
        for item in items:
            predicted += item.get("term") is not None
        self._measures += (
            (MEASURE["spans", complete], len(found), predicted, wanted),
            (MEASURE["with_polarity", complete], len(right), predicted, wanted),
        )

    def _add_opinions(self, name: str, complete: bool, golds: Iterable[Gold], items: Iterable[Item]) -> None:
        several = self._several_texts
        wanted = {(several and gold.field, *span) for gold in golds for span in gold.opinions or ()}
        found = {
            (several and item.get("field"), opinion["start"], opinion["end"])
            for item in items
            for opinion in item.get("opinions") or ()
        }
        self._measures.append((MEASURE[name, complete], len(wanted & found), len(found), len(wanted)))

    def _add_implicit(self, items: Sequence[Item], complete: bool) -> None:
        """Pair opinions without an aspect, one to one, where polarities agree and opinion words overlap."""
        several = self._several_texts
        unscored = (None, NOT_AN_ASPECT, _CONFLICT if self._drop_conflict else None)
        golds = [gold for gold in self._gold if gold.term is None and gold.label not in unscored]
        items = [item for item in items if item.get("term") is None and item["polarity"]]
        extents: dict[Any, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        for gold in golds:
            extents[several and gold.field, gold.label][0].append(_extent(gold.opinions or ()))
        for item in items:
            spans = [(opinion["start"], opinion["end"]) for opinion in item.get("opinions") or ()]
            extents[several and item.get("field"), item["polarity"]][1].append(_extent(spans))
        matched = sum(_count_overlaps(*sides) for sides in extents.values())
        self._measures.append((MEASURE["implicit", complete], matched, len(items), len(golds)))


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
