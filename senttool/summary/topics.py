"""The file of `--groups`: a user's own terms, gathered into topics."""

import re
from collections.abc import Iterator
from pathlib import Path

from senttool.errors import InputError
from senttool.readers import ReadOptions, read_records
from senttool.records import Record
from senttool.terms import term_key

_SHAPE = "A text file with a topic on each line will do, as in `service: waiter, staff`."
_LINE = re.compile(r"([^:=]+)[:=](.*)")
_TABLES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")


def read_topics(path: Path) -> dict[str, str]:
    """The topic of each term, by the term's key. A topic's name is one of its terms."""
    is_table = path.suffix.lower() in _TABLES
    topics: dict[str, str] = {}
    names: dict[str, str] = {}
    for record in read_records([str(path)], ReadOptions(format=None if is_table else "text")):
        if record.error is not None:
            raise _refusal(record, record.error["cause"])
        for written, terms in _in_fields(record) if is_table else _in_line(record):
            topic = names.setdefault(term_key(written), written)
            for term in filter(None, (term.strip(" \t\"'[]") for term in (topic, *terms))):
                if (other := topics.setdefault(term_key(term), topic)) != topic:
                    raise InputError(f"{path}:{record.line}: '{term}' is in both '{other}' and '{topic}'. Keep one.")
    if not topics:
        raise InputError(f"{path} holds no topic. {_SHAPE}")
    return topics


def _in_line(record: Record) -> Iterator[tuple[str, list[str]]]:
    line = record.fields["text"].strip()
    if line and not line.startswith("#"):
        match = _LINE.fullmatch(line)
        if match is None:
            raise _refusal(record, "the line names no topic")
        yield match[1].strip(), _split(match[2])


def _in_fields(record: Record) -> Iterator[tuple[str, list[str]]]:
    """A row with a `topic` or `group` and its terms in the other columns, or an object of topics and their lists."""
    cells = {name.strip().lower(): value for name, value in record.fields.items()}
    if topic := str(cells.pop("topic", None) or cells.pop("group", None) or "").strip():
        yield topic, [term for value in cells.values() for term in _split(value)]
    elif all(isinstance(terms, list) for terms in record.fields.values()):
        yield from ((name, _split(terms)) for name, terms in record.fields.items())
    else:
        raise _refusal(record, "a table needs the columns `topic` and `terms`, and a topic in each row")


def _split(terms: object) -> list[str]:
    return [str(term) for term in terms] if isinstance(terms, list) else re.split("[,;]", str(terms or ""))


def _refusal(record: Record, cause: str) -> InputError:
    return InputError(f"{record.file}:{record.line}: {cause}. {_SHAPE}")
