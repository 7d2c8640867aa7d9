"""Plain text: a record per line."""

from collections.abc import Iterator

from senttool.readers.source import Source
from senttool.records import Record


def read(source: Source) -> Iterator[Record]:
    """A record for each line that is not blank."""
    return source.parse_lines(lambda line: {"text": line})
