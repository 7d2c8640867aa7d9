"""The tuned path for long inputs: counts a record in the contract's own shape straight from its JSON.

It builds no `Case` or `Comparison`, and leaves any other record untouched. A test holds it to the general path.
"""

from typing import Any

from senttool.aspects import read_plain_gold
from senttool.records import ERROR_KEY, MAX_TEXT_CHARACTERS, NOT_AN_ASPECT, SKIPPED_KEY, Record, Span, Text
from senttool.scoring.counts import CELL, MEASURE
from senttool.scoring.provenance import Provenance
from senttool.scoring.run import Run

_MISSED = (None, None)
_SPANS, _WITH_POLARITY = MEASURE["spans", True], MEASURE["with_polarity", True]

_Answer = tuple[str | None, float | None]


class Shortcut:
    def __init__(self, run: Run, provenance: Provenance, key: str) -> None:
        self._run, self._provenance, self._key = run, provenance, key

    def add(self, record: Record) -> bool:
        """Count the record if it is plain, and say whether it was."""
        fields = record.fields
        try:
            text, gold, items = fields["text"], fields["aspects"], fields[self._key]
            if ERROR_KEY in fields or SKIPPED_KEY in fields or type(items) is not list:
                return False
            labels, hashed = _read_gold(text, gold)
            answers = _read_items(items)
        except (KeyError, TypeError, ValueError):
            return False
        run = self._run
        row, add_confidence = run.scorer.next_row(), run.scorer.reliability.add
        matched = right = 0
        for span, label in labels.items():
            answer = polarity, confidence = answers.get(span, _MISSED)
            row[CELL[label][polarity]] += 1
            if answer is not _MISSED:
                matched += 1
                right += polarity == label
                if polarity is not None and confidence is not None:
                    add_confidence(confidence, polarity == label)
        if items and "query" in items[0]:
            run.has_given = True
        else:
            run.has_found = run.has_found or bool(items)
            for (matches, predicted, wanted), count in ((_SPANS, matched), (_WITH_POLARITY, right)):
                row[matches] += count
                row[predicted] += len(answers)
                row[wanted] += len(labels)
        self._provenance.add_to_hash(hashed)
        return True


def _read_gold(text: Any, gold: Any) -> tuple[dict[Span, str], list[Any]]:
    """The labels by span, and what `Provenance` would hash. Raises unless each item is plain, with its own span."""
    if type(text) is not str or type(gold) is not list or not gold or len(text) > MAX_TEXT_CHARACTERS:
        raise ValueError
    labels: dict[Any, Any] = {}
    hashed: list[Any] = [text]
    for item in read_plain_gold(gold, tuple.__new__(Text, (None, text))) or ():
        labels[item.span] = item.label
        hashed += item[:3]
    if len(labels) != len(gold) or NOT_AN_ASPECT in labels.values():
        raise ValueError
    return labels, hashed


def _read_items(items: list[Any]) -> dict[Span, _Answer]:
    """The answers by span. Raises unless each has offsets of its own, or is an opinion without an aspect."""
    answers = {}
    for item in items:
        polarity, confidence, span = item["polarity"], item["confidence"], (item["start"], item["end"])
        if polarity not in CELL or not (confidence is None or 0 <= confidence <= 1):
            raise ValueError
        if item["term"] is not None and span[0] is not None and span not in answers:
            answers[span] = (polarity, confidence)
        elif item["term"] is not None or span != (None, None) or "query" in item:
            raise ValueError
    return answers
