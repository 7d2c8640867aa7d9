"""Lines into rows of cells, in such a way that a stray quote costs at most its own line."""

import csv
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from senttool.errors import BadRecord
from senttool.readers.header import Row
from senttool.readers.source import OverlongLine, decode_line
from senttool.records import MAX_RECORD_BYTES, MAX_TEXT_CHARACTERS

MAX_COLUMNS = 100_000
ONE_COLUMN = "\udc00"
"""A delimiter that no decoded line holds."""
_BLANK = (b"\n", b"\r\n", b"\r")
_NEEDS_QUOTES = re.compile(r'[",;]|^$')

Quotes = Literal["always", "where needed", "never"]
Line = tuple[int, bytes]


class Dialect(NamedTuple):
    """`width` is the header's, or 0 while unknown. `quotes` says when those around a cell are not part of its text."""

    delimiter: str
    width: int = 0
    quotes: Quotes = "always"
    is_spaced: bool = False


def parse_rows(lines: Iterator[Line], dialect: Dialect) -> Iterator[Row]:
    """The rows of numbered lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    line = next(lines, None)
    while line:
        if line[1] in _BLANK:  # One row stands for a whole gap.
            yield Row(line[0], [])
            line = next((line for line in lines if line[1] not in _BLANK), None)
            continue
        taken = [line]
        row = _parse(taken, lines, dialect)
        if row and (len(taken) == 1 or not _are_rows(taken, dialect)):
            yield row
            line = next(lines, None)
            continue
        # The first line's quote was a stray one. Only the last line taken can have started a quoted cell.
        line = taken.pop() if len(taken) > 1 else None
        for stray in taken:
            yield _parse([stray], iter(()), dialect) or _split_at_face_value(stray, dialect)
        line = line or next(lines, None)


def _parse(taken: list[Line], more: Iterator[Line], dialect: Dialect) -> Row | None:
    """The row that starts in `taken`, which grows by the lines of its quoted cells. None if the quotes are broken."""
    number, data = taken[0]
    try:
        text = decode_line(data)
        if '"' not in text or dialect.quotes == "never":
            return _row(number, _split(text, dialect), data)
        lines = _continue(text, taken, more)
        cells = next(csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=dialect.is_spaced, strict=True))
        if len(taken) > 1:
            decode_line(b"".join(data for _, data in taken))
    except BadRecord as error:
        return Row(number, [], str(error), data)
    except csv.Error:
        return None
    if dialect.quotes == "where needed" and len(taken) == 1 and len(typed := _split(text, dialect)) == len(cells):
        cells = [cell if _NEEDS_QUOTES.search(cell) else as_typed for cell, as_typed in zip(cells, typed, strict=True)]
    return _row(number, cells, data)


def _continue(first: str, taken: list[Line], more: Iterator[Line]) -> Iterator[str]:
    yield first
    size = len(taken[0][1])
    for line in more:
        taken.append(line)
        size += len(line[1])
        if size > MAX_RECORD_BYTES or len(taken) > MAX_TEXT_CHARACTERS or isinstance(line[1], OverlongLine):
            return
        yield line[1].decode("utf-8", "replace")


def _are_rows(lines: list[Line], dialect: Dialect) -> bool:
    """Whether each line of what looked like one row is a whole row of an unquoted table."""
    if dialect.quotes != "where needed" or dialect.width < 2:
        return False
    return all(data.count(b"\t") == dialect.width - 1 for _, data in lines if data.strip())


def _split_at_face_value(line: Line, dialect: Dialect) -> Row:
    """A line whose quotes cannot be syntax keeps them as text, where that gives the right number of cells."""
    number, data = line
    cells = _split(decode_line(data), dialect)
    is_open = dialect.quotes == "always" and data.count(b'"') % 2
    if len(cells) == dialect.width and not is_open:
        return Row(number, cells)
    cause = f"a quote in this row is misplaced, or not closed within the limit of {MAX_RECORD_BYTES >> 20} MiB"
    return Row(number, [], cause, data)


def _split(text: str, dialect: Dialect) -> list[str]:
    cells = text.rstrip("\r\n").split(dialect.delimiter, MAX_COLUMNS)
    return [cell.lstrip(" ") for cell in cells] if dialect.is_spaced else cells


def _row(number: int, cells: list[str], data: bytes) -> Row:
    if len(cells) > MAX_COLUMNS:
        return Row(number, [], f"the row has more than the limit of {MAX_COLUMNS:,} cells", data)
    return Row(number, cells)
