"""An open input, as every format's reader sees it."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from senttool.errors import BadRecord, BrokenFile
from senttool.readers.decoding import BLOCK_BYTES, to_utf8
from senttool.records import MAX_RECORD_BYTES, Record, ignore

MAX_SKIPPED_BYTES = 16 * MAX_RECORD_BYTES
"""How far an overlong line is followed in search of the next one."""
RECORD_TOO_LARGE = f"the record is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB"
_RAW_CHARACTERS = 200


@dataclass(frozen=True)
class ReadOptions:
    """The values of --from, --encoding, --text and --cited, and where remarks for the user go."""

    format: str | None = None
    encoding: str | None = None
    text: Sequence[str] = ()
    cited: str | None = None
    notify: Callable[[str], None] = ignore


class OverlongLine(bytes):
    """The start of a line that is over the limit."""


class Source:
    """A named stream of bytes. Read it once, through one of `data`, `blocks`, `lines` and `parse_lines`."""

    def __init__(self, name: str, data: Iterator[bytes], options: ReadOptions) -> None:
        self.name = name
        self.options = options
        self.data = data
        self.line = 0
        """The number of lines given out so far, to the nearest block."""
        self._head = b""

    @cached_property
    def _blocks(self) -> Iterator[bytes]:
        return to_utf8(self.data, self.options.encoding, self._report_guess)

    @cached_property
    def magic(self) -> bytes:
        """The first bytes, before any decoding. Ask for them before anything is read."""
        first = next(self.data, b"")
        self.data = chain([first], self.data)
        return first[:8]

    def _report_guess(self, encoding: str) -> None:
        self.options.notify(f"{self.name}: not UTF-8, so read as {encoding}; --encoding names another.")

    def peek(self, is_enough: Callable[[str], Any]) -> str:
        """The start of the text: what has arrived, and more until it `is_enough` or fills a block."""
        while True:
            head = self._head.decode("utf-8-sig", "replace")
            if len(self._head) >= BLOCK_BYTES or is_enough(head) or (block := next(self._blocks, None)) is None:
                return head
            self._head += block

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8 without a byte order mark. Bytes that could not be decoded are not valid UTF-8."""
        self.peek(lambda head: head.strip("\ufffd"))
        return filter(None, chain([self._head.removeprefix(codecs.BOM_UTF8)], self._blocks))

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line's number and bytes, with its LF, CRLF or CR."""
        for batch in self._line_batches():
            yield from enumerate(batch, self.line + 1)
            self.line += len(batch)

    def _line_batches(self) -> Iterator[list[bytes]]:
        parts: list[bytes] = []
        size = 0
        for block in _whole_line_breaks(self.blocks()):
            lines = block.splitlines(keepends=True)
            rest = b"" if block.endswith((b"\n", b"\r")) else lines.pop()
            if lines and parts:
                lines[0] = _join([*parts, lines[0]], size + len(lines[0].rstrip(b"\r\n")))
                parts, size = [], 0
            yield lines
            if rest and size <= MAX_RECORD_BYTES:
                parts.append(rest)
            size += len(rest)
            if size > MAX_SKIPPED_BYTES:
                raise BrokenFile(f"{RECORD_TOO_LARGE}, and its line has no end in sight", self.line + 1)
        if parts:
            yield [_join(parts, size)]

    def parse_lines(self, parse: Callable[[str], dict[str, Any] | None]) -> Iterator[Record]:
        """A record for each line that is not blank and that `parse` does not skip by returning None."""
        for number, line in self.lines():
            try:
                text = decode_line(line).rstrip("\r\n")
                if text.strip() and (fields := parse(text)) is not None:
                    yield Record(fields, self.name, number)
            except BadRecord as error:
                yield self.bad(number, str(error), line)

    def bad(self, line: int, cause: str, raw: bytes | None = None) -> Record:
        """The record that stands for something that could not be parsed."""
        record = Record({}, self.name, line)
        record.fail(cause, **({} if raw is None else {"raw": excerpt(raw)}))
        return record


def decode_line(line: bytes) -> str:
    """The text of a line of `Source.lines`. Files that were joined have a byte order mark at each start."""
    if isinstance(line, OverlongLine):
        raise BadRecord(RECORD_TOO_LARGE)
    try:
        return line.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise BadRecord("the line has bytes that do not fit the file's encoding; see --encoding") from None


def excerpt(raw: bytes) -> str:
    """The start of `raw`, with everything unprintable escaped."""
    text = raw[: 4 * _RAW_CHARACTERS + 4].rstrip(b"\r\n").decode("utf-8", "backslashreplace")
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[: _RAW_CHARACTERS + 1])
    return text if len(text) <= _RAW_CHARACTERS else text[:_RAW_CHARACTERS] + "…"


def _join(parts: list[bytes], size: int) -> bytes:
    return OverlongLine(b"".join(parts)[:BLOCK_BYTES]) if size > MAX_RECORD_BYTES else b"".join(parts)


def _whole_line_breaks(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, with no CRLF cut in two."""
    held = b""
    for block in blocks:
        block = held + block
        held = b"\r" if block.endswith(b"\r") else b""
        if block := block.removesuffix(held):
            yield block
    if held:
        yield held
