"""A report of `eval` as CSV: a row for each figure, so that a pivot table can lay it out in any way."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from senttool.render.spreadsheet import write_csv

_HEADER = ("section", "item", "metric", "value")


def write_report_csv(stream: BinaryIO, report: dict[str, Any]) -> None:
    write_csv(stream, [_HEADER, *_rows(report)])


def _rows(report: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    for key, value in report.items():
        if key == "by":
            for group in value["groups"]:
                scores = ((metric, score) for metric, score in group.items() if metric != "value")
                yield from ((f"by {value['field']}", group["value"], *pair) for pair in scores)
        else:
            for path, leaf in _leaves(value, (key,) if isinstance(value, dict | list) else ("overall", key)):
                yield path[0], ".".join(path[1:-1]), path[-1], leaf


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, list):
        is_interval = "intervals" in path[:1] or path[-1] == "interval"
        value = dict(zip(("low", "high") if is_interval else map(str, range(1, len(value) + 1)), value, strict=True))
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _leaves(child, (*path, key))
    else:
        yield path, value
