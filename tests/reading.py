"""Reads bytes as senttool reads a file or a pipe."""

import io
import sys
from unittest.mock import patch

from senttool.errors import BrokenFile
from senttool.readers import ReadOptions, read_records
from senttool.readers.decoding import read_blocks
from senttool.readers.formats import read_source
from senttool.readers.source import Source


class Pipe:
    """Gives one piece for each read, and counts them."""

    def __init__(self, pieces):
        self.buffer = self
        self.reads = 0
        self._pieces = iter(pieces)

    def read1(self, size):
        self.reads += 1
        return next(self._pieces, b"")


def stream(pipe, **options):
    """The records of `pipe` as stdin, lazily."""
    with patch.object(sys, "stdin", pipe):
        yield from read_records([], ReadOptions(**options))


def read(data, name="<stdin>", **options):
    """The records of a file of this name and content."""
    data = data.encode() if isinstance(data, str) else data
    source = Source(name, read_blocks(io.BytesIO(data)), ReadOptions(**options))
    records = []
    try:
        for record in read_source(source):
            records.append(record)
    except BrokenFile as error:
        records.append(source.bad(error.line, str(error)))
    return records


def rows(data, name="<stdin>", **options):
    return [record.fields for record in read(data, name, **options)]


def texts(data, name="<stdin>", **options):
    """Each record's text, or for a bad one its line number."""
    return [record.line if record.error else record.fields["text"] for record in read(data, name, **options)]
