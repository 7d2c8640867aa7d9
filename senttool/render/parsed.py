"""The records of `parse` in each format that is meant for people. A `key` of None means that they have no syntax."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import orjson
from rich.text import Text

from senttool.predictions import describe_failure
from senttool.records import ERROR_KEY, Record
from senttool.render import page
from senttool.render.console import COLOURS, MUTED, open_console
from senttool.render.highlight import caption_of
from senttool.render.records_csv import input_cells
from senttool.render.safe import one_line, printable
from senttool.render.spreadsheet import cell_text, write_csv
from senttool.render.tree import Sentence, tree_lines

_TOKEN_KEYS = ("field", "text", "start", "end", "head", "dep")
_TOKEN_COLUMNS = ("record", "id", "sentence", "token", *_TOKEN_KEYS, "distances", "error")
_PAGE_WIDTH = 130


def write_parsed(records: Iterable[Record], format: str, stream: BinaryIO, key: str | None) -> None:
    if format == "csv" and key is None:
        _write_fields_csv(records, stream)
    elif format == "csv" and key is not None:
        rows = (row for number, record in enumerate(records, 1) for row in _token_rows(number, record, key))
        write_csv(stream, chain([_TOKEN_COLUMNS], rows), [_TOKEN_COLUMNS.index("text")])
    elif format == "html":
        parts = (part for record in records for part in _article(record, key))
        page.write_page(stream, "Dependency trees" if key else "Records", parts)
    else:
        console = open_console(stream)
        for record in records:
            console.print(Text(caption_of(record), MUTED))
            if key is None or record.error is not None:
                console.print(_field_lines(record))
            else:
                for drawing in _drawings(record, key, console.width):
                    console.print(drawing, soft_wrap=True)
            console.print()


def _syntax(record: Record, key: str) -> Any:
    return orjson.loads(orjson.dumps(record.fields[key]))


def _sentences(syntax: Any) -> Iterator[Sentence]:
    distances = defaultdict(list)
    for aspect, steps in zip(syntax["aspects"], syntax["distances"], strict=True):
        distances[aspect["first_token"]].append((aspect["term"], steps))
    for first, end in pairwise([*syntax["sentences"], len(syntax["tokens"])]):
        words, heads, deps = (
            [token[part] for token in syntax["tokens"][first:end]] for part in ("text", "head", "dep")
        )
        yield Sentence(words, [head - first for head in heads], deps, distances[first])


def _drawings(record: Record, key: str, width: int) -> Iterator[Text]:
    syntax = _syntax(record, key)
    for number, sentence in enumerate(_sentences(syntax)):
        yield Text("\n" if number else "") + Text("\n").join(tree_lines(sentence, width))
    if not syntax["tokens"]:
        yield Text("no words", MUTED)
    for aspect in syntax["aspects"]:
        if aspect["term"] is None:
            yield Text(f"· not mentioned: {one_line(aspect['query'], 80)}", MUTED)


def _field_lines(record: Record) -> Text:
    lines = [
        Text.assemble((f"{one_line(name)}: ", MUTED), printable(cell_text(value)))
        for name, value in input_cells(record, ERROR_KEY).items()
    ]
    if record.error is not None:
        lines.append(Text(f"failed: {one_line(describe_failure(record), 300)}", COLOURS["negative"]))
    return Text("\n").join(lines)


def _article(record: Record, key: str | None) -> Iterator[str]:
    yield f'<article class="card"><small>{page.escape(caption_of(record))}</small>'
    if key is None or record.error is not None:
        yield f'<p class="text" dir="auto">{page.escape(_field_lines(record).plain)}</p>'
    else:
        for drawing in _drawings(record, key, _PAGE_WIDTH):
            yield f'<pre style="line-height:1.15">{page.escape(drawing.plain)}</pre>'
    yield "</article>"


def _token_rows(number: int, record: Record, key: str) -> Iterator[list[Any]]:
    """A row per token, or one for a record that has none."""
    failed = record.error is not None
    syntax = {} if failed else _syntax(record, key)
    name = input_cells(record, key).get("id")
    if not syntax.get("tokens"):
        yield [number, name, *[None] * (len(_TOKEN_COLUMNS) - 3), describe_failure(record) if failed else None]
        return
    for index, (first, sentence) in enumerate(zip(syntax["sentences"], _sentences(syntax), strict=True)):
        for word, token in enumerate(syntax["tokens"][first : first + len(sentence.words)]):
            distances = " | ".join(f"{one_line(term, 80)}: {steps[word]}" for term, steps in sentence.distances)
            yield [number, name, index, first + word, *map(token.get, _TOKEN_KEYS), distances, None]


def _write_fields_csv(records: Iterable[Record], stream: BinaryIO) -> None:
    """A row per record. They wait in a temporary file until the last one has added its keys to the header."""
    header: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for record in records:
            cells = input_cells(record, ERROR_KEY)
            cells |= {} if record.error is None else {ERROR_KEY: describe_failure(record)}
            header |= dict.fromkeys(cells)
            spool.write(json.dumps(cells) + "\n")
        spool.seek(0)
        rows = (map(cells.get, header) for cells in map(json.loads, spool))
        write_csv(stream, chain([header], rows), [column for column, name in enumerate(header) if name == "text"])
