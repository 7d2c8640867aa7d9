"""Predicted records in each format that is meant for people."""

from collections.abc import Iterable
from typing import BinaryIO

from senttool.fields import Fields
from senttool.records import Record
from senttool.render.highlight import view_records


def write_records(records: Iterable[Record], format: str, stream: BinaryIO, fields: Fields, key: str) -> None:
    """Write records whose predictions stand under `key` as "csv", "html" or "table"."""
    views = view_records(records, fields, key)
    if format == "csv":
        from senttool.render.records_csv import write_records_csv

        write_records_csv(stream, records, fields, key)
    elif format == "html":
        from senttool.render.records_html import write_records_page

        write_records_page(stream, views)
    else:
        from senttool.render.console import open_console
        from senttool.render.records_terminal import draw_records

        draw_records(open_console(stream), views)
