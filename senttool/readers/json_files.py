"""JSON as lines, as an array, or as indented objects one after another. All are streamed."""

import re
from collections.abc import Iterator

from senttool.errors import BrokenFile
from senttool.readers.json_objects import STRING, read_object
from senttool.readers.source import RECORD_TOO_LARGE, Source
from senttool.records import MAX_RECORD_BYTES, Record

ARRAY_START = re.compile(r'\s*\[\s*(?:\{|\]\s*$|"(?:[^"\\\n]|\\.)*+"\s*[,\]])')
_INDENTED_START = re.compile(r'\s*+\{(?:[^\n]*[,\[{])?[ \t\r]*+\n\s*+"|\s*+\{[^\n]*\[[ \t\r]*+\n[ \t]++\{')
_ARRAY_AS_BAD_LINE = re.compile(r"\s*+\[[^\n]*\]\r?\n\{")
_UNDECIDED = re.compile(r"\s*(?:\[\s*|[\[{][^\n]*(?:(?<=[,\[{])\r?\n\s*)?|\{\s*)?")
_GAP = re.compile(rb"(?:[\s,]|\xef\xbb\xbf)*+")
# A quote that is never closed runs to the end of its line, so that the damage stays in its own record.
_ANY_STRING = rb'"(?:[^"\\\n]++|\\[^\n]?)*+["\n]'
_INSIDE = re.compile(rb'(?:[^"\[\]{}]++|' + _ANY_STRING + rb")*+")
_SCALAR = re.compile(_ANY_STRING + rb'|[^"][^,\]\n]*+(?=[,\]\n])')
_WHOLE_STRING = re.compile(STRING)


def read(source: Source) -> Iterator[Record]:
    """The records of JSON in any of its layouts."""
    head = source.peek(lambda head: "}" in head or not _UNDECIDED.fullmatch(head))
    if (ARRAY_START.match(head) and not _ARRAY_AS_BAD_LINE.match(head)) or _INDENTED_START.match(head):
        return _read_values(source)
    return (read_object(source, number, line) for number, line in source.lines() if not line.isspace())


def _read_values(source: Source) -> Iterator[Record]:
    for line, value in _Splitter(source):
        record = read_object(source, line, b'{"text":%b}' % value if _WHOLE_STRING.fullmatch(value) else value)
        if record.raw is not None:
            record.raw = b"".join(map(bytes.strip, record.raw.splitlines()))
        yield record


class _Splitter:
    """Cuts out the values at the top level, and the items of arrays there, by their brackets alone.

    A streaming JSON parser would lose what a record needs: its bytes, its line, and the records after a broken one.
    """

    def __init__(self, source: Source) -> None:
        self._blocks = source.blocks()
        self._buffer = bytearray()
        self._line = 1

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        in_array = False
        while self._skip_gap():
            if self._buffer.startswith(b"]" if in_array else b"["):
                in_array = not in_array
                self._take(1)
                continue
            line = self._line
            yield line, self._take(self._container_end() if self._buffer[0] in b"[{" else self._scalar_end())
        if in_array:
            raise BrokenFile("broken JSON: the file ends inside its array, so it may be cut short", self._line)

    def _skip_gap(self) -> bool:
        while True:
            self._take(self._match_end(_GAP, 0))
            if self._buffer or not self._read_more():
                return bool(self._buffer)

    def _container_end(self) -> int:
        depth = at = 0
        while True:
            at = self._match_end(_INSIDE, at)
            if at == len(self._buffer) or self._buffer[at] == ord('"'):
                if not self._read_more(len(self._buffer) - at):
                    raise BrokenFile("broken JSON: a bracket or a quote in this record is never closed", self._line)
                continue
            depth += 1 if self._buffer[at] in b"[{" else -1
            at += 1
            if not depth:
                return at

    def _scalar_end(self) -> int:
        while not (end := self._match_end(_SCALAR, 0)):
            if not self._read_more(len(self._buffer)):
                return len(self._buffer)
        return end

    def _match_end(self, pattern: re.Pattern[bytes], at: int) -> int:
        match = pattern.match(self._buffer, at)
        return match.end() if match else at

    def _read_more(self, to_rescan: int = 0) -> bool:
        """Read a block, or more where so much must be scanned again that single blocks would take quadratic time."""
        size = len(self._buffer)
        if size > MAX_RECORD_BYTES:
            raise BrokenFile(RECORD_TOO_LARGE, self._line)
        for block in self._blocks:
            self._buffer += block
            if len(self._buffer) - size > to_rescan // 4 or b"\n" in block:
                break
        return len(self._buffer) > size

    def _take(self, size: int) -> bytes:
        if size > MAX_RECORD_BYTES:
            raise BrokenFile(RECORD_TOO_LARGE, self._line)
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._line += taken.count(b"\n")
        return taken
