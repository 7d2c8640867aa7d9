"""From a file's bytes to UTF-8, a block at a time and without waiting for more than has arrived."""

import codecs
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from senttool.errors import BrokenFile, UsageError

BLOCK_BYTES = 64 * 1024
MAX_EXPANSION = 500
FREE_EXPANSION_BYTES = 4 * 1024 * 1024
"""Up to this size, compressed data may expand by any factor."""

_WIDE_START = re.compile(rb"\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]|\0\0\xfe\xff")
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']((?!utf|unicode|ucs|us-ascii|iso-8859-1\b|latin)[\w-]+)", re.I)
_MARK_DAMAGE = "senttool.mark_damage"
# A lone surrogate becomes bytes that are not UTF-8, so the record that holds it is refused like any damaged one.
codecs.register_error(_MARK_DAMAGE, lambda error: ("\udcff", error.end))


def check_encoding(name: str) -> None:
    """Refuse a name that is no text encoding."""
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise UsageError(f"--encoding: {name!r} is not a text encoding. Try utf-8, utf-16 or cp1252.") from None


def read_blocks(stream: Any) -> Iterator[bytes]:
    """A buffered binary stream's data, uncompressed. The first block is long enough to hold any magic number."""
    blocks = iter(partial(stream.read1, BLOCK_BYTES), b"")
    first = b""
    for block in blocks:
        first += block
        if len(first) >= 4 or first.endswith(b"\n"):
            break
    whole = chain([first], blocks)
    return _gunzip(whole) if first.startswith(b"\x1f\x8b") else whole


class _Compressed:
    """The file that gzip reads. It gives what has arrived, and counts it."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = b""
        self.count = 0

    def read(self, size: int) -> bytes:
        self._rest = self._rest or next(self._blocks, b"")
        data, self._rest = self._rest[:size], self._rest[size:]
        self.count += len(data)
        return data + self.read(1) if len(data) == 1 < size else data  # gzip needs its magic number in one read


def _gunzip(blocks: Iterator[bytes]) -> Iterator[bytes]:
    compressed: Any = _Compressed(blocks)
    size = 0
    try:
        with gzip.GzipFile(fileobj=compressed, mode="rb") as file:
            while block := file.read1(BLOCK_BYTES):
                size += len(block)
                if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * compressed.count):
                    raise BrokenFile(f"the gzip data expands by more than the limit of {MAX_EXPANSION} times")
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BrokenFile(f"the gzip data is damaged or cut short ({error})") from None


def to_utf8(blocks: Iterator[bytes], encoding: str | None, on_guess: Callable[[str], None]) -> Iterator[bytes]:
    """Recode `blocks`. Without an `encoding`, the first block that is not plain ASCII decides it."""
    first = next(blocks, b"")
    if encoding is None:
        declared = _DECLARED.match(first)
        legacy = declared[1].decode() if declared else "cp1252"
        is_wide = bool(_WIDE_START.match(first))
        while first.isascii() and not is_wide:
            yield first
            if not (first := next(blocks, b"")):
                return
        if not first[-1:].isascii():  # The block may end inside a character.
            first += next(blocks, b"")
        encoding = _detect(first, is_wide, legacy)
        if not encoding.lower().startswith("utf") and not declared:
            on_guess(encoding)
    yield from _recode(chain([first], blocks), encoding)


def _detect(block: bytes, is_wide: bool, legacy: str) -> str:
    import chardet

    if is_wide:
        usual = "utf-16-le" if block[0] else "utf-16-be"
        candidates = (usual, "utf-16", "utf-32")
    else:
        # One damaged byte in a UTF-8 file must cost its line, and not turn every other accent into Windows-1252.
        intact = block.decode("utf-8", "ignore")
        usual, block = (legacy, block) if intact.isascii() or legacy != "cp1252" else ("utf-8", intact.encode())
        candidates = (usual, "utf-8", "utf-8-sig")
    try:
        return chardet.detect(block, include_encodings=candidates, no_match_encoding=usual)["encoding"] or usual
    except ValueError:
        raise BrokenFile(f"the file declares the unknown encoding {legacy!r}; name it with --encoding", 1) from None


def _recode(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        yield from blocks
        return
    decoder = codecs.getincrementaldecoder(encoding)(_MARK_DAMAGE)
    try:
        for block in blocks:
            yield decoder.decode(block).encode("utf-8", "surrogatepass")
        yield decoder.decode(b"", final=True).encode("utf-8", "surrogatepass")
    except UnicodeError as error:
        raise BrokenFile(f"the file is not {encoding} ({error}); name another --encoding") from None
