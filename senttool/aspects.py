"""Aspects and offsets as records give them, checked against the texts."""

import ast
import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import orjson

from senttool.errors import BadRecord
from senttool.names import fold
from senttool.records import LABELS, Gold, Query, Span, Text
from senttool.terms import locate

_OFFSET = re.compile(r"\s*(-?\d{1,15})(?:[.,]0*)?\s*")
_LIST_SEPARATOR = re.compile(r"[,;|\n]")
_MAX_LISTED_CHARACTERS = 100_000
_PLAIN_KEYS = itemgetter("term", "start", "end", "polarity")
_POLARITIES = LABELS["absa"]


def is_offset(value: Any) -> bool:
    """Whether `value` is a number, as JSON or a spreadsheet writes it."""
    return isinstance(value, int | float) or (isinstance(value, str) and bool(_OFFSET.fullmatch(value)))


def read_span(start: Any, end: Any) -> Span | None:
    """None if neither offset is given."""
    if type(start) is int and type(end) is int:
        return start, end
    if start in (None, "") and end in (None, ""):
        return None
    first, last = _OFFSET.fullmatch(str(start)), _OFFSET.fullmatch(str(end))
    if not (first and last):
        raise BadRecord(f"start and end must both be whole numbers, and are {start!r:.30} and {end!r:.30}")
    return int(first[1]), int(last[1])


def cut(text: str, span: Span) -> str:
    """The part of `text` at offsets that must lie in it."""
    if not 0 <= span[0] < span[1] <= len(text):
        raise BadRecord(f"the offsets {span[0]} to {span[1]} are not a part of the text's {len(text):,} characters")
    return text[span[0] : span[1]]


def read_query(term: Any, span: Span | None, field: Any, texts: Sequence[Text]) -> Query:
    """An aspect whose offsets, if it has any, fit its term in one of the texts."""
    if not isinstance(term, str) or not term.strip():
        raise BadRecord(f"an aspect's term must be a string that is not blank, and is {term!r:.40}")
    candidates = texts if field is None else [text_named(field, texts)]
    if span is None:
        return Query(term, None, None if field is None else candidates[0].field)
    start, end = span
    for text in candidates:
        if start >= 0 and end - start == len(term) and text.text[start:end] == term:
            return Query(term, span, text.field)
    found = cut(candidates[0].text, span)
    raise BadRecord(
        f"the offsets {start} to {end} give {found[:40]!r}, not the term {term[:40]!r}; "
        "they count characters from 0, and the end is not included"
    )


def text_named(field: Any, texts: Sequence[Text]) -> Text:
    """The text that an item's `field` names."""
    for text in texts:
        if text.field == field or fold(text.field or "text") == fold(str(field)):
            return text
    raise BadRecord(f"an aspect is in the field {field!r:.40}, which is not read as text; add it with --text")


def read_list(value: Any) -> list[Any]:
    """The items of `aspects`. A table's cell holds them as JSON, as pandas writes a list, or with separators."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = _parse_list(value)
    elif isinstance(value, str):
        value = [term.strip() for term in _LIST_SEPARATOR.split(value) if term.strip()]
    if not isinstance(value, list):
        raise BadRecord(f"the aspects must be a list of strings or of {{term, start, end}}, and are {value!r:.40}")
    return value


def _parse_list(cell: str) -> Any:
    for parse in (orjson.loads, ast.literal_eval) if len(cell) <= _MAX_LISTED_CHARACTERS else ():
        try:
            return orjson.loads(orjson.dumps(parse(cell.strip())))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    return cell


def read_item(item: Any, texts: Sequence[Text]) -> Query | None:
    """An item of `aspects`. None if it is an opinion without an aspect."""
    if not isinstance(item, dict):
        return read_query(item, None, None, texts)
    if "term" not in item:
        raise BadRecord(f"an item of the aspects has no term, only {list(item)!r:.60}")
    span = read_span(item.get("start", item.get("from")), item.get("end", item.get("to")))
    return None if item["term"] is None and span is None else read_query(item["term"], span, item.get("field"), texts)


def read_plain_gold(items: list[Any], text: Text) -> list[Gold] | None:
    """Items that are just a term, offsets that fit it, and one of our labels. None if any needs a closer look."""
    golds = []
    field, letters = text
    try:
        for item in items:
            term, start, end, label = _PLAIN_KEYS(item)
            if len(item) != 4 or label not in _POLARITIES or type(start) is not int or type(end) is not int:
                return None
            if not 0 <= start < end <= len(letters) or letters[start:end] != term or term.isspace():
                return None
            golds.append(tuple.__new__(Gold, (term, (start, end), label, field, None, None)))
    except (KeyError, TypeError):
        return None
    return golds


def read_opinions(opinions: Any, text: Text) -> tuple[Span, ...] | None:
    """The spans of an item's `opinions`. None where they were not marked."""
    if opinions is None:
        return None
    if not isinstance(opinions, list):
        raise BadRecord("an item's opinions must be a list of {term, start, end}")
    queries = (read_item(opinion, [text]) for opinion in opinions)
    return tuple(span for query in queries if query for _, span in locate(query, [text]))


def read_scores(scores: Any) -> dict[str, float] | None:
    """An item's probabilities by label."""
    if scores is not None and not (
        isinstance(scores, dict)
        and all(isinstance(score, int | float) and 0 <= score <= 1 for score in scores.values())
    ):
        raise BadRecord("an item's scores must be probabilities by label")
    return scores
