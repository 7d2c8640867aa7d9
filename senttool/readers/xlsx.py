"""Excel workbooks: one sheet, with each cell as the text that it shows."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from senttool.errors import BrokenFile, InputError
from senttool.readers.decoding import FREE_EXPANSION_BYTES
from senttool.readers.header import HEAD_ROWS, Row, count_filled, find_header, find_named_header, to_records
from senttool.readers.source import Source
from senttool.records import MAX_RECORD_BYTES, Record

MAX_EXPANSION = 100
MAX_BYTES = 1024 * 1024 * 1024
MAX_STRINGS_BYTES = 256 * 1024 * 1024
"""The strings that cells share are held in memory, while the sheets are streamed."""
MAX_ROWS = 1_048_576
_ZERO_PADDED = re.compile(r"(0+)(?:\.(0+))?")


def read(source: Source) -> Iterator[Record]:
    """The rows of the first visible sheet that names a text field, or else of the first that is not empty."""
    with TemporaryFile() as file:
        for block in source.data:
            file.write(block)
            _check_size(file.tell(), MAX_BYTES, "the workbook")
        try:
            yield from _read_workbook(source, file)
        except BrokenFile:
            raise
        except Exception as error:  # openpyxl has no error type of its own for a damaged file.
            raise InputError(
                f"cannot read {source.name}: it is not an .xlsx workbook, or is damaged ({error!r:.100}). "
                "Save it again as .xlsx or CSV."
            ) from None


def _read_workbook(source: Source, file: IO[bytes]) -> Iterator[Record]:
    _check_expansion(file)
    warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles and rules that it would not save.
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook:
        visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        heads = {sheet: list(islice(_rows(source, sheet), HEAD_ROWS)) for sheet in visible}
        heads = {sheet: head for sheet, head in heads.items() if head}
        text = source.options.text
        sheet = max(heads, key=lambda sheet: bool(find_named_header(heads[sheet], text)), default=None)
        if len(heads) > 1 and sheet:
            source.options.notify(f"{source.name}: read the sheet {sheet.title!r}, one of {len(heads)} with data.")
        if sheet and (header := find_header(heads[sheet], text)):
            yield from to_records(source, header, _rows(source, sheet))


def _check_expansion(file: IO[bytes]) -> None:
    """zipfile never gives more of a part than the size that it declares."""
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
    _check_size(sum(part.file_size for part in parts), MAX_BYTES, "the expanded workbook")
    for part in parts:
        if part.file_size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * part.compress_size):
            raise BrokenFile(f"the workbook expands by more than the limit of {MAX_EXPANSION} times; save it as CSV")
        if part.filename.endswith("sharedStrings.xml"):
            _check_size(part.file_size, MAX_STRINGS_BYTES, "the workbook's text")
        elif part.filename.endswith(("styles.xml", "workbook.xml", "].xml", ".rels")):
            _check_size(part.file_size, MAX_RECORD_BYTES, f"the workbook's part {part.filename}")


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise BrokenFile(f"{what} is larger than the limit of {limit >> 20:,} MiB; save it as CSV")


def _rows(source: Source, sheet: Any) -> Iterator[Row]:
    """The rows that are not empty, and the first empty one of a gap."""
    sheet.reset_dimensions()  # Many programs declare a wrong size.
    was_filled = False
    for source.line, cells in enumerate(sheet.iter_rows(), 1):
        if source.line > MAX_ROWS:
            raise BrokenFile(f"the sheet has more than the limit of {MAX_ROWS:,} rows", source.line)
        row = Row(source.line, list(map(_spell, cells)))
        if (is_filled := count_filled(row.cells) > 0) or was_filled:
            yield row
        was_filled = is_filled


def _spell(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(value):
            return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case bool(value):
            return str(value).upper()
        case int(value) | float(value):
            return _spell_number(value, cell.number_format)
        case datetime.datetime() as value if value.time() == datetime.time():
            return str(value.date())
        case value:
            return str(value)


def _spell_number(value: float, number_format: str) -> str:
    """7 in the format 000 is 007. No digit is ever rounded away."""
    spelled = str(value) if isinstance(value, int) else f"{value:.15g}"
    if padded := _ZERO_PADDED.fullmatch(number_format):
        decimals = len(padded[2] or "")
        shown = f"{value:0{len(number_format) + (value < 0)}.{decimals}f}"
        return shown if float(shown) == float(spelled) and abs(value) < 2**53 else spelled
    return spelled
