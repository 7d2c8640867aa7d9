"""The ways in which people spell a label."""

import re
import unicodedata
from typing import Any

from senttool.errors import BadRecord, UsageError
from senttool.records import LABELS, NOT_AN_ASPECT, Task

_SPELLINGS = {
    spelling: label
    for label, spellings in {
        "positive": "positive pos p +",
        "negative": "negative neg n",
        "neutral": "neutral neu neut o objective",
        "conflict": "conflict con conf mixed",
        NOT_AN_ASPECT: NOT_AN_ASPECT,
    }.items()
    for spelling in spellings.split()
}
_SIGNS = {"-1": "negative", "0": "neutral", "1": "positive"}
_WHOLE_NUMBER = re.compile(r"(?:\+|(-))?0*(\d+?)(?:[.,]0*)?")
_EXAMPLE = "--labels 0=negative,1=neutral,2=positive"


class LabelReader:
    """Turns the labels of one input into senttool's, by the map of --labels and the usual spellings."""

    def __init__(self, mapping: str | None) -> None:
        self._mapping = _parse_mapping(mapping) if mapping is not None else {}
        self._signs_seen: set[str] = set()
        self._has_words = False

    def read(self, value: Any, task: Task) -> str | None:
        """The label that `value` stands for. None for null or a blank."""
        if value is None or not (spelling := _spelling(value)):
            return None
        label = self._mapping.get(spelling) or _SPELLINGS.get(spelling)
        if label is None:
            label = self._read_number(spelling, task)
        else:
            self._has_words = True
        if label not in LABELS[task] and not (task == "absa" and label == NOT_AN_ASPECT):
            raise _unknown(spelling, task)
        return label

    def check(self) -> None:
        """After the last label: 0 is neutral only in a set that also has -1. Beside 1 alone it may be negative."""
        if "0" in self._signs_seen and "-1" not in self._signs_seen:
            raise UsageError(
                "the label 0 is ambiguous where no label is -1. Say what the numbers mean, as in "
                "--labels 0=negative,1=positive or --labels 0=neutral,1=positive"
            )

    def _read_number(self, spelling: str, task: Task) -> str:
        if spelling in _SIGNS and not self._mapping:
            self._signs_seen.add(spelling)
            return _SIGNS[spelling]
        if _WHOLE_NUMBER.fullmatch(spelling) and not (self._has_words or self._mapping):
            raise UsageError(
                f"the label {spelling[:20]} is ambiguous: of numbers, only -1, 0 and 1 have a usual meaning. "
                f"Say what yours mean, as in {_EXAMPLE}"
            )
        raise _unknown(spelling, task)


def _spelling(value: Any) -> str:
    """A label in lower case, and a number as it is usually written: 1 for `+1` or `1.0`."""
    if isinstance(value, str) and value in _SPELLINGS:
        return value
    spelling = unicodedata.normalize("NFKC", str(value)).strip().removesuffix(".").casefold().replace("−", "-")
    number = _WHOLE_NUMBER.fullmatch(spelling) if len(spelling) < 20 else None
    return f"{number[1] or ''}{number[2]}" if number else spelling


def _unknown(spelling: str, task: Task) -> BadRecord:
    return BadRecord(f"the label {spelling[:40]!r} is not one of {', '.join(LABELS[task])}; --labels can map it to one")


def _parse_mapping(mapping: str) -> dict[str, str]:
    """`0=negative,1=positive`, or just `negative,positive` to count from 0."""
    parsed: dict[str, str] = {}
    for position, entry in enumerate(mapping.split(",")):
        theirs, equals, ours = entry.rpartition("=")
        spelling, label = _spelling(theirs if equals else position), _SPELLINGS.get(_spelling(ours))
        if label is None or not spelling or parsed.setdefault(spelling, label) != label:
            raise UsageError(
                f"--labels: cannot use {entry!r}. Map each label once to one of "
                f"{', '.join((*LABELS['absa'], NOT_AN_ASPECT))}, as in {_EXAMPLE}"
            )
    return parsed
