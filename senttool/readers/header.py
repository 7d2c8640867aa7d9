"""What CSV files and workbooks share: finding the header, and naming a row's cells after it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from senttool.names import PREDICTED_COLUMNS, TEXT_NAMES, fold
from senttool.readers.source import Source
from senttool.records import Record
from senttool.sheet import unguard_cell

HEAD_ROWS = 20
"""The header is among this many rows."""


class Row(NamedTuple):
    """A row's first line and its cells, or else the `problem` with its `raw` bytes."""

    line: int
    cells: list[str]
    problem: str | None = None
    raw: bytes | None = None


def count_filled(cells: Iterable[str]) -> int:
    """How many cells are not blank."""
    return sum(1 for cell in cells if cell.strip())


def find_named_header(head: Sequence[Row], text: Sequence[str]) -> Row | None:
    """The row that names a text field (one of `text`, if given) and has only titles above it."""
    names = set(map(fold, text)) or TEXT_NAMES
    lone = None
    widest = 0
    for row in head:
        filled = count_filled(row.cells)
        if not names.isdisjoint(map(fold, row.cells)):
            if filled > max(widest, 1):
                return row
            if widest <= 1:
                lone = lone or row  # It may be the title "Comments" above a wider header.
        if not filled:
            widest = min(widest, 1)
        elif not row.cells[0].rstrip().endswith(":"):
            widest = max(widest, filled)
    return lone


def find_header(head: Sequence[Row], text: Sequence[str]) -> Row | None:
    """The header of a table, whatever its names. None if the table is empty."""
    filled = [row for row in head if count_filled(row.cells)]
    wide = (row for row in filled if count_filled(row.cells) > 1)
    return find_named_header(head, text) or next(wide, filled[0] if filled else None)


def to_records(source: Source, header: Row, rows: Iterable[Row]) -> Iterator[Record]:
    """A record for each row below the header, but for empty ones and the header's repeats in joined files."""
    is_predicted = PREDICTED_COLUMNS.issubset(header.cells)
    names = _unique_names(list(map(unguard_cell, header.cells)) if is_predicted else header.cells)
    is_named = [bool(cell.strip()) for cell in header.cells]
    is_tidy = all(is_named)
    header_again = None
    has_title = False
    for line, cells, problem, raw in rows:
        if line < header.line:
            has_title = has_title or bool(problem or count_filled(cells))
        elif line == header.line:
            header_again = cells if sum(is_named) > 1 else None
            if has_title:
                source.options.notify(f"{source.name}: the header is on line {line}; what is above it is left out.")
        elif problem:
            yield source.bad(line, problem, raw)
        elif "".join(cells).strip() and cells != header_again:
            if is_predicted:
                cells = list(map(unguard_cell, cells))
            record = Record(dict(zip(names, chain(cells, repeat("")), strict=False)), source.name, line)
            if not is_tidy:  # A margin of empty cells around a table is not part of it.
                record.fields = {
                    name: cell
                    for (name, cell), named in zip(record.fields.items(), is_named, strict=True)
                    if named or cell.strip()
                }
            if len(cells) > len(names) and count_filled(cells[len(names) :]):
                _refuse_extra_cells(record, cells, len(names))
            yield record


def _refuse_extra_cells(record: Record, cells: list[str], width: int) -> None:
    for position, cell in enumerate(cells[width:], width + 1):
        record.fields.setdefault(f"column_{position}", cell)
    record.fail(f"the row has {len(cells)} cells and the header {width}; quote a cell that holds the separator")


def _unique_names(cells: Sequence[str]) -> list[str]:
    """The header's names, trimmed. A repeated `text` becomes `text_2`, and an empty third one `column_3`."""
    given = {cell.strip() for cell in cells}
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, cell in enumerate(cells, 1):
        name = base = cell.strip() or f"column_{position}"
        while name in names or (name != cell.strip() and name in given):
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base}_{repeats[base]}"
        names[name] = None
    return list(names)
