"""A summary in any format."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

import orjson

from senttool.predictions import KINDS
from senttool.records import LABELS
from senttool.sheet import OPINION_SEPARATOR
from senttool.summary.counting import Summary
from senttool.summary.rows import Group, Row

_PLACES = 4
_OPINIONS = 5
_TERMS = 20


def write_summary(summary: Summary, format: str, stream: BinaryIO, sort: str, top: int | None) -> None:
    """`top` limits each group's rows. Without it, a table or a page takes as many as read well, and data take all."""
    if format == "table":
        from senttool.render.console import open_console
        from senttool.render.summary_terminal import draw_summary

        draw_summary(open_console(stream), summary, sort, top)
    elif format == "html":
        from senttool.render.summary_html import write_summary_page

        write_summary_page(stream, summary, sort, top)
    elif format == "csv":
        from senttool.render.spreadsheet import write_csv

        rows = map(_flat, _records(summary, sort, top))
        if first := next(rows, None):
            write_csv(stream, chain([first.keys(), first.values()], (row.values() for row in rows)))
    else:
        for record in _records(summary, sort, top):
            stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def _records(summary: Summary, sort: str, top: int | None) -> Iterator[dict[str, Any]]:
    for group in summary.groups:
        for row in group.ranked(sort, top):
            yield _record(summary, group, row)


def _record(summary: Summary, group: Group, row: Row) -> dict[str, Any]:
    record: dict[str, Any] = {} if summary.settings.by is None else {"group": group.value}
    record[summary.per] = row.name
    if summary.per != "aspect":
        record["title"] = row.subject.title
    labels = LABELS["absa" if summary.per == "aspect" else "citation"]
    net = row.net
    record |= {"mentions": row.mentions, **row.counts, "net": net and round(net, _PLACES)}
    record |= {"records": row.records, "group_records": group.records}
    record["share"] = round(row.records / group.records, _PLACES)
    record |= {f"{kind}_share": round(row.records_with(kind) / group.records, _PLACES) for kind in labels}
    if summary.per == "aspect":
        record["terms"] = row.spellings[:_TERMS]
        record["opinions"] = [opinion._asdict() for opinion in row.opinions(_OPINIONS)]
    record["quotes"] = [{"text": quote.text, "polarity": kind, "source": quote.source} for kind, quote in row.quotes()]
    return record


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """A record with its lists as cells that people can read."""
    if "terms" in record:
        record["terms"] = OPINION_SEPARATOR.join(record["terms"])
    for name, words in (("opinions", "term"), ("quotes", "text")):
        if (entries := record.pop(name, None)) is not None:
            for kind in KINDS[:3] if name == "quotes" else KINDS[:2]:
                chosen = (entry[words] for entry in entries if entry["polarity"] == kind)
                record[f"{kind}_{name}"] = OPINION_SEPARATOR.join(chosen)
    return record
