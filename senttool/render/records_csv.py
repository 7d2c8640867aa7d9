"""Predicted records as CSV: the input's columns, ours, and an empty `label`, with a row for each item."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from senttool.fields import Fields
from senttool.names import fold
from senttool.predictions import Mention, describe_failure, usable_mentions
from senttool.records import ERROR_KEY, SKIPPED_KEY, Record
from senttool.render.spreadsheet import write_csv
from senttool.sheet import LABEL_COLUMN, OPINION_SEPARATOR, PREFIX

_ALWAYS = ("term", "polarity", "confidence", "start", "end", "field", "record")
Cells = dict[str, Any]


def write_records_csv(stream: BinaryIO, records: Iterable[Record], fields: Fields, key: str) -> None:
    """The header must name the keys of the last record too, so the rows wait in a temporary file until then."""
    theirs: Cells = {}
    ours: Cells = dict.fromkeys(_ALWAYS)
    exact = {PREFIX + "term"}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for number, record in enumerate(records, start=1):
            mentions = usable_mentions(record, fields, key)
            exact.update(mention.field for mention in mentions if mention.field)
            cells = input_cells(record, key)
            items = [{"record": number, **item} for item in _item_cells(record, mentions, key)]
            theirs |= dict.fromkeys(cells)
            ours |= dict.fromkeys(chain.from_iterable(items))
            spool.write(json.dumps([cells, items]) + "\n")
        spool.seek(0)
        header = [*_free_names(theirs), *(PREFIX + name for name in ours), LABEL_COLUMN]
        rows = (
            [*map(cells.get, theirs), *map(item.get, ours), None]
            for cells, items in map(json.loads, spool)
            for item in items
        )
        verbatim = (column for column, name in enumerate(header) if name in exact or fold(name) == "text")
        write_csv(stream, chain([header], rows), verbatim)


def input_cells(record: Record, key: str) -> Cells:
    """A record's own fields by column name, without what senttool added under `key`."""
    added = (ERROR_KEY, SKIPPED_KEY, key if record.error is None else None)
    cells: Cells = {}
    for name, value in _flatten({name: value for name, value in record.fields.items() if name not in added}):
        while name in cells:
            name += "_"
        cells[name] = value
    return cells


def _flatten(values: Cells, path: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects become columns with dotted names, which is how `--text` names them."""
    for name, value in values.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, f"{path}{name}.")
        else:
            yield path + name, value


def _item_cells(record: Record, mentions: list[Mention], key: str) -> Iterator[Cells]:
    if record.error is not None:
        yield {"error": describe_failure(record)}
    elif record.fields.get(SKIPPED_KEY):
        yield {"skipped": record.fields[SKIPPED_KEY]}
    elif not mentions:
        yield {}
    else:
        for item in record.fields[key]:
            cells = dict(_flatten(item))
            if "opinions" in item:
                cells["opinions"] = OPINION_SEPARATOR.join(opinion["term"] for opinion in item["opinions"] or ())
            yield {name.replace("scores.", "score_"): value for name, value in cells.items() if name != "scores"}


def _free_names(names: Iterable[str]) -> list[str]:
    """The input's column names, with `input_` before any that would be read back as one of ours."""
    taken = {name.strip().lower() for name in names}
    free = []
    for name in names:
        if (folded := name.strip().lower()) == LABEL_COLUMN or folded.startswith(PREFIX):
            while name.strip().lower() in taken:
                name = f"input_{name.strip()}"
            taken.add(name.lower())
        free.append(name)
    return free
