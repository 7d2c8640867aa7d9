"""Athar's citation sentiment corpus: citing paper, cited paper, label and sentence, separated by tabs."""

import re
from collections.abc import Iterator
from typing import Any

from senttool.errors import BadRecord
from senttool.readers.source import Source
from senttool.records import Record

_LABELS = {"p": "positive", "n": "negative", "o": "neutral", "": None}
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"\s*')


def read(source: Source) -> Iterator[Record]:
    """A record for each line that is not a `#` comment."""
    return source.parse_lines(_parse)


def _parse(line: str) -> dict[str, Any] | None:
    if line.startswith("#"):
        return None
    columns = line.split("\t", 3)
    if len(columns) < 4:
        raise BadRecord(f"expected 4 columns between tabs (citing, cited, label, text), but found {len(columns)}")
    citing, cited, label = (column.strip() for column in columns[:3])
    if label.lower() not in _LABELS:
        raise BadRecord(f"the label {label[:40]!r} is not p, n or o")
    # A line is a record: a CSV reader would let a stray quote swallow the lines after it.
    quoted = _QUOTED.fullmatch(columns[3])
    text = quoted[1].replace('""', '"') if quoted else columns[3]
    return {"text": text, "label": _LABELS[label.lower()], "citing": citing, "cited": cited}
