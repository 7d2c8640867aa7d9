"""CSV and TSV, as spreadsheets, data frames and survey tools save them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from senttool.names import TEXT_NAMES, fold
from senttool.readers.header import HEAD_ROWS, Row, count_filled, find_header, find_named_header, to_records
from senttool.readers.rows import ONE_COLUMN, Dialect, Quotes, parse_rows
from senttool.readers.source import Source
from senttool.records import Record

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 2000
_PLAIN_NAME = re.compile(r'\s*+(?:"[^"]*"|[\w#.-]*\w)?\s*+')
_PROSE = re.compile(r"[,;|] ")
_BARE_QUOTE = re.compile(r'[^\t"\r\n]"[^\t"\r\n]')


def read(source: Source, usual_delimiter: str = ONE_COLUMN) -> Iterator[Record]:
    """A record for each row. Every cell is a string, spelled as it was."""
    text = source.options.text
    head = source.peek(lambda head: head.count("\n") > HEAD_ROWS or sniff(_whole_lines(head), text))
    lines = _head_lines(head)
    delimiter = _find_delimiter(lines, text) or _detect_delimiter("".join(lines))
    if delimiter == ONE_COLUMN:
        delimiter = usual_delimiter
    header = find_header(_head_rows(lines, delimiter), text)
    if header is None:
        yield from to_records(source, Row(0, ["column_1"]), parse_rows(source.lines(), Dialect(delimiter)))
        return
    header_line = lines[header.line - 1]
    quotes: Quotes = "always"
    if delimiter == "\t" and '"' not in header_line:
        quotes = "never" if _BARE_QUOTE.search(head) else "where needed"
    is_spaced = header_line.count(delimiter) == header_line.count(delimiter + " ") > 0 and header_line[0] != " "
    dialect = Dialect(delimiter, len(header.cells), quotes, is_spaced)
    yield from to_records(source, header, parse_rows(source.lines(), dialect))


def read_tabs(source: Source) -> Iterator[Record]:
    """As `read`, but a single column is taken to be saved with TSV's habits of quoting."""
    return read(source, "\t")


def sniff(head: str, text: Sequence[str]) -> str | None:
    """The delimiter, if `head` starts a table whose header names a text field."""
    lines = _head_lines(head)
    delimiter = _find_delimiter(lines, text)
    rows = _head_rows(lines, delimiter) if delimiter else []
    header = find_named_header(rows, text)
    if header is None:
        return None
    if count_filled(header.cells) == 1:
        return None if any(line.strip() for line in lines[: header.line - 1]) else delimiter
    line = lines[header.line - 1]
    may_be_prose = not text and delimiter != "\t" and f"{delimiter} " in line
    return None if may_be_prose and not all(map(_PLAIN_NAME.fullmatch, line.split(delimiter or ","))) else delimiter


def _whole_lines(head: str) -> str:
    return head[: max(head.rfind("\n"), head.rfind("\r")) + 1]


def _head_lines(head: str) -> list[str]:
    return [line.decode() for line in head.encode().splitlines(keepends=True)[: 2 * HEAD_ROWS]]


def _head_rows(lines: list[str], delimiter: str) -> list[Row]:
    rows = parse_rows(enumerate(map(str.encode, lines), 1), Dialect(delimiter, is_spaced=True))
    return [row for row in islice(rows, HEAD_ROWS) if not row.problem]


def _find_delimiter(lines: list[str], text: Sequence[str]) -> str | None:
    """The delimiter of the line that seems to name a text field. Only a header is free of the texts' own commas."""
    names = set(map(fold, text)) or TEXT_NAMES
    found = None
    for above, line in pairwise(["", *lines]):
        is_prose_in_a_column = found and above.strip() and _PROSE.search(line)
        if fold(line).strip('"') in names:
            found = ONE_COLUMN  # Unless this is the title "Comments", and a wider header follows.
        elif not is_prose_in_a_column and any(fold(cell).strip('"') in names for cell in _pieces(line)):
            return _detect_delimiter(line)
    return found


def _pieces(line: str) -> Iterator[str]:
    return (piece for delimiter in _DELIMITERS for piece in line.split(delimiter))


def _detect_delimiter(sample: str) -> str:
    import clevercsv

    sample = sample[:_SAMPLE_CHARACTERS].replace("\0", "")  # It refuses NUL.
    dialect = clevercsv.Detector().detect(sample, delimiters=list(_DELIMITERS))
    return (dialect.delimiter or ONE_COLUMN) if dialect else ","
