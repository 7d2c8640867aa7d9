"""The predictions that a record carries, checked and placed in its texts."""

from typing import Any, NamedTuple

from senttool.errors import BadRecord
from senttool.fields import Fields, lookup
from senttool.records import LABELS, SKIPPED_KEY, Record, Span

UNSURE = "unsure"
"""The kind of an item whose polarity is null, though the text mentions it."""
KINDS = (*LABELS["absa"], UNSURE)


class Mention(NamedTuple):
    """An item of a prediction. `kind` is one of `KINDS`, or None if there was nothing to judge."""

    kind: str | None
    term: str | None
    query: str | None
    confidence: float | None
    field: str | None
    text: str
    span: Span | None
    opinions: list[Span]
    attention: list[tuple[int, int, float]]


def usable_mentions(record: Record, fields: Fields, key: str) -> list[Mention]:
    """The items under `key`. Unless they are what `predict` writes and fit their text, the record is marked as bad."""
    if record.error is None and not record.fields.get(SKIPPED_KEY):
        try:
            return _mentions(record, fields, key)
        except BadRecord as error:
            record.fail(str(error))
    return []


def describe_failure(record: Record) -> str:
    """A bad record's cause, and the line as it was read if it could not be parsed."""
    error = record.error if isinstance(record.error, dict) else {"cause": record.error}
    return ": ".join(str(error[part]) for part in ("cause", "raw") if part in error)


def _mentions(record: Record, fields: Fields, key: str) -> list[Mention]:
    items = record.fields.get(key)
    if not isinstance(items, list):
        raise BadRecord(f"no list of predictions under '{key}': run `senttool predict` first, or use --prediction KEY")
    texts: dict[str | None, str] = {}
    mentions = []
    try:
        for item in items:
            if item["polarity"] is None and item.get("term") is None and item.get("confidence") is None:
                mentions.append(Mention(None, None, str(item.get("query") or ""), None, None, "", None, [], []))
                continue
            field = item.get("field")
            if (text := texts.get(field)) is None:
                text = texts[field] = text_of(record, fields, field)
            mentions.append(_mention(item, field, text))
    except BadRecord:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadRecord(f"'{key}' holds an item that is not a prediction") from error
    return mentions


def text_of(record: Record, fields: Fields, field: str | None) -> str:
    """The text that an item with this `field` is about."""
    try:
        text = lookup(record.fields, field or "text")
    except KeyError:
        if field:
            raise BadRecord(f"a prediction is about the field '{field}', which the record lacks") from None
        return fields.texts(record)[0].text
    return "" if text is None else str(text)


def _mention(item: dict[str, Any], field: str | None, text: str) -> Mention:
    kind, term, query, confidence = item["polarity"], item.get("term"), item.get("query"), item.get("confidence")
    if kind is None:
        kind = UNSURE
    elif kind not in KINDS:
        raise BadRecord(f"'{kind}' is not a polarity")
    if not (isinstance(term, str | None) and isinstance(query, str | None)):
        raise TypeError
    span = None if item.get("start") is None else _span(item, text)
    opinions = [_span(opinion, text) for opinion in item.get("opinions") or ()]
    confidence = None if confidence is None else confidence + 0.0
    attention = [(int(start), int(end), float(weight)) for start, end, weight in item.get("attention") or ()]
    return Mention(kind, term, query, confidence, field, text, span, opinions, attention)


def _span(item: dict[str, Any], text: str) -> Span:
    start, end = item["start"], item["end"]
    if not 0 <= start <= end <= len(text) or text[start:end] != item["term"]:
        raise BadRecord(f"the offsets {start} to {end} do not fit their term: was the text changed after predicting?")
    return start, end
