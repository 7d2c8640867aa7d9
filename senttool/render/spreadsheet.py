"""Writing CSV that a spreadsheet opens as it is."""

import codecs
import csv
import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from senttool.render.safe import printable
from senttool.sheet import guard_cell


def cell_text(value: Any) -> str:
    """A string as it is, null as nothing, and any other value as JSON."""
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def write_csv(stream: BinaryIO, rows: Iterable[Iterable[Any]], verbatim: Iterable[int] = ()) -> None:
    """Write rows with their cells guarded. The byte order mark is what tells Excel that they are UTF-8."""
    on_terminal, exact = stream.isatty(), set(verbatim)
    writer = csv.writer(codecs.getwriter("utf-8" if on_terminal else "utf-8-sig")(stream, "replace"))
    for row in rows:
        cells = [guard_cell(cell_text(value), verbatim=column in exact) for column, value in enumerate(row)]
        # Spreadsheets drop a NUL, which would shift the offsets after it.
        writer.writerow(printable(cell) if on_terminal else cell.replace("\0", "\ufffd") for cell in cells)
    stream.flush()
