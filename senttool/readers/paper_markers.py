"""A passage as one string, with its mentions joined into the markers that a reader sees: `[3, 5-7]`, `Lee (2009)`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from senttool.markers import find_markers
from senttool.readers.passages import Mention, Passage
from senttool.readers.reference_numbers import PUNCTUATION, is_numeric
from senttool.readers.works import Work

_SPACE = re.compile(r"\s+")
_BETWEEN_NUMBERS = re.compile(rf"[{PUNCTUATION}]{{0,7}}")
_BRACKET = re.compile(r"[\[\]()]")
_SPACE_BEFORE_PUNCTUATION = re.compile(r"^ (?=[.,;:)])")


class Marker(NamedTuple):
    """Where a marker stands in its passage, and the works it names. It is empty if nothing was printed."""

    start: int
    end: int
    works: list[Work]


def place_markers(passage: Passage) -> tuple[str, list[Marker]]:
    """The passage's text with single spaces, and its markers in order."""
    texts = ["".join(pieces) for pieces in passage.texts]
    parts: list[str] = []
    markers = []
    length = 0

    def write(part: str) -> None:
        nonlocal length
        part = _SPACE.sub(" ", part)
        if part := part.lstrip() if not parts or parts[-1].endswith(" ") else part:
            parts.append(part)
            length += len(part)

    write(texts[0])
    for (label, works), after in _join_numbers(passage.mentions, texts[1:]):
        before = parts[-1][-2:].rstrip() if parts else ""
        if works and _is_bare_number(label, before, after):
            # A superscript would fuse with its word, or be read as a quantity.
            write(" " if before[-1:] not in ".,;:!?" else "")
            label, after = f"[{label.strip()}]", _SPACE_BEFORE_PUNCTUATION.sub("", after)
        start = length
        write(label)
        if works:
            markers.append(Marker(start, length, list(works)))
        write(after)
    text = "".join(parts)
    return text, _widen(text, [_trim(text, marker) for marker in markers])


def _join_numbers(mentions: Sequence[Mention], afters: Sequence[str]) -> Iterator[tuple[Mention, str]]:
    """Each mention and the text after it. A run of numbers with only punctuation between becomes one mention."""
    labels: list[str] = []
    works: list[Work] = []
    for index, (mention, after) in enumerate(zip(mentions, afters, strict=True), 1):
        labels.append(mention.label)
        works.extend(mention.works)
        if (
            index < len(mentions)
            and _BETWEEN_NUMBERS.fullmatch(_SPACE.sub(" ", after))
            and is_numeric(mention.label)
            and is_numeric(mentions[index].label)
        ):
            labels.append(after)
        else:
            yield Mention("".join(labels), works), after
            labels, works = [], []


def _is_bare_number(label: str, before: str, after: str) -> bool:
    is_bracketed = _BRACKET.search(label) or before.endswith(("[", "(")) or after.lstrip().startswith("]")
    return bool(label.strip()) and is_numeric(label) and not is_bracketed


def _trim(text: str, marker: Marker) -> Marker:
    """Leave out the separators around a piece of a list, and a bracket whose partner is outside it."""
    label = text[marker.start : marker.end]
    spare = " ,;"
    for opening, closing in ("()", "[]"):
        if (opening in label) != (closing in label):
            spare += opening + closing
    start = marker.end - len(label.lstrip(spare))
    return Marker(start, start + len(label.strip(spare)), marker.works)


def _widen(text: str, linked: Sequence[Marker]) -> list[Marker]:
    """Take in the brackets and names that the links leave out, so that markers look as they do in training data."""
    printed = [Marker(start, end, []) for start, end in find_markers(text)]
    merged: list[Marker] = []
    for marker in sorted([*printed, *linked], key=lambda marker: marker.start):
        if merged and marker.start < merged[-1].end:
            merged[-1].works.extend(marker.works)
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, marker.end))
        else:
            merged.append(marker)
    return [marker for marker in merged if marker.works]
