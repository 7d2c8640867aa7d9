"""The predictions that a record carries, checked and placed in its texts."""

from operator import index
from typing import Any, NamedTuple

from senttool.errors import BadRecord
from senttool.fields import Fields, lookup
from senttool.records import LABELS, SKIPPED_KEY, Record, Span

UNSURE = "unsure"
"""The kind of an item whose polarity is null, though the text mentions it."""
KINDS = (*LABELS["absa"], UNSURE)
MALFORMED = (AttributeError, KeyError, OverflowError, TypeError)
"""What reading an item raises if it is not a prediction."""
_KIND_OF = {label: label for label in LABELS["absa"]}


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
            return [_mention(item, record, fields) for item in items_of(record, key)]
        except BadRecord as error:
            record.fail(str(error))
        except (ValueError, *MALFORMED):
            record.fail(str(malformed(key)))
    return []


def describe_failure(record: Record) -> str:
    """A bad record's cause, and the line as it was read if it could not be parsed."""
    error = record.error if isinstance(record.error, dict) else {"cause": record.error}
    return ": ".join(str(error[part]) for part in ("cause", "raw") if part in error)


def items_of(record: Record, key: str) -> list[Any]:
    items = record.fields.get(key)
    if type(items) is not list:
        raise BadRecord(f"no list of predictions under '{key}': run `senttool predict` first, or use --prediction KEY")
    return items


def malformed(key: str) -> BadRecord:
    return BadRecord(f"'{key}' holds an item that is not a prediction with one of the polarities {', '.join(_KIND_OF)}")


def kind_of(item: dict[str, Any]) -> str | None:
    """One of `KINDS`, or None for a term that does not occur, and for an empty text."""
    if (polarity := item["polarity"]) is not None:
        return _KIND_OF[polarity]
    return None if item.get("term") is None and item.get("confidence") is None else UNSURE


def place(item: dict[str, Any], text: str) -> tuple[Span | None, list[Span]]:
    """Where an item's term and opinions stand. Raises BadRecord unless they fit the text."""
    span = None if item.get("start") is None else _span(item, text)
    return span, [_span(opinion, text) for opinion in item.get("opinions") or ()]


def text_of(record: Record, fields: Fields, field: str | None) -> str:
    """The text that an item with this `field` is about."""
    try:
        text = lookup(record.fields, field or "text")
    except KeyError:
        if field:
            raise BadRecord(f"a prediction is about the field '{field}', which the record lacks") from None
        return fields.texts(record)[0].text
    return "" if text is None else str(text)


def _mention(item: dict[str, Any], record: Record, fields: Fields) -> Mention:
    kind, field, confidence = kind_of(item), item.get("field"), item.get("confidence")
    term, query = item.get("term"), item.get("query")
    if not all(isinstance(name, str | None) for name in (term, query, field)):
        raise TypeError
    text = text_of(record, fields, field) if kind else ""
    attention = [(index(start), index(end), weight + 0.0) for start, end, weight in item.get("attention") or ()]
    return Mention(kind, term, query, confidence and confidence + 0.0, field, text, *place(item, text), attention)


def _span(item: dict[str, Any], text: str) -> Span:
    start, end = item["start"], item["end"]
    if not 0 <= start <= end <= len(text) or text[start:end] != item["term"]:
        raise BadRecord(f"the offsets {start} to {end} do not fit their term: was the text changed after predicting?")
    return start, end
