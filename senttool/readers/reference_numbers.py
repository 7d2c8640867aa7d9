"""Markers that are printed as reference numbers: `[3, 5-7]`."""

import re

DASHES = r"\-‐‑‒–—−~"
"""For a character class."""
PUNCTUATION = rf"\s,;\[\](){DASHES}"
RANGE_GAP = re.compile(rf"[\s\])]*+[{DASHES}]{{1,2}}[\s\[(]*+")

_NUMERIC = re.compile(rf"(?:[{PUNCTUATION}]|(?!(?:19|20)\d\d)\d{{1,4}}+(?!\d)[a-z]?)*+")
_NUMBER_OR_RANGE = re.compile(rf"(\d++)(?:{RANGE_GAP.pattern}(\d++))?")
_LONGEST_RANGE = 300


def is_numeric(marker: str) -> bool:
    """Whether a marker holds nothing but reference numbers and their punctuation. A year is no such number."""
    return _NUMERIC.fullmatch(marker) is not None


def marker_numbers(marker: str) -> list[int]:
    """The numbers of a numeric marker, each once, with its ranges filled in."""
    numbers: dict[int, None] = {}
    for start, end in _NUMBER_OR_RANGE.findall(marker):
        first, last = int(start), int(start[: max(0, len(start) - len(end))] + end)  # 112-15 ends at 115
        numbers.update(dict.fromkeys(range(first, last + 1) if 0 < last - first < _LONGEST_RANGE else (first, last)))
    return list(numbers)
