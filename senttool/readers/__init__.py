"""Any input as a stream of records."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from senttool.errors import BrokenFile, InputError, UsageError
from senttool.readers.decoding import check_encoding, read_blocks
from senttool.readers.formats import FORMATS, read_source
from senttool.readers.source import ReadOptions, Source
from senttool.records import Record

__all__ = ["FORMATS", "ReadOptions", "read_records"]

STDIN_NAME = "<stdin>"


def read_records(paths: Sequence[str], options: ReadOptions = ReadOptions()) -> Iterator[Record]:  # noqa: B008
    """The records of the files, lazily. No path, or `-`, is stdin. Options and paths are checked at once."""
    if options.format not in (None, *FORMATS):
        raise UsageError(f"--from: {options.format!r} is not a format. Choose from {', '.join(FORMATS)}.")
    if options.encoding is not None:
        check_encoding(options.encoding)
    for path in paths:
        if path != "-":
            _check_readable(path)
    records: Iterator[Record] = chain.from_iterable(_read_file(path, options) for path in paths or ["-"])
    if options.cited is not None:
        from senttool.readers.citations import keep_cited

        records = keep_cited(records, options.cited, options.notify)
    return records


def _check_readable(path: str) -> None:
    """Without opening the file, which would end the writer of a named pipe."""
    try:
        mode = Path(path).stat().st_mode
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the file's name.") from None
    if stat.S_ISDIR(mode):
        raise InputError(f"cannot read {path}: it is a folder. Name its files, as in {Path(path) / '*'}")
    if not os.access(path, os.R_OK):
        raise InputError(f"cannot read {path}: Permission denied. Check the file's permissions.")


def _read_file(path: str, options: ReadOptions) -> Iterator[Record]:
    name = STDIN_NAME if path == "-" else os.fsencode(path).decode("utf-8", "backslashreplace")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
            source = Source(name, read_blocks(stream), options)
            try:
                yield from read_source(source)
            except BrokenFile as error:
                yield source.bad(error.line or source.line + 1, str(error))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}.") from None
