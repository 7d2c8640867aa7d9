"""Cutting a text into passages and marked pieces, for the terminal and the page alike."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from senttool.errors import BadRecord
from senttool.fields import Fields
from senttool.predictions import UNSURE, Mention, describe_failure, text_of, usable_mentions
from senttool.records import SKIPPED_KEY, Record, Span
from senttool.render.safe import one_line
from senttool.summary.quotes import Quote
from senttool.words import sentence_spans

SIGNS = {"positive": "+", "negative": "-", "neutral": "=", "conflict": "±", UNSURE: "?"}
_PASSAGE = 600
"""A passage ends at the first sentence break after this many characters, so that items stay near their words."""
_NAMING_FIELDS = ("id", "citing", "cited")
_SPACES = re.compile(r"\s+")
_Mark = tuple[Literal["aspect", "opinion"], str, Span]


class Piece(NamedTuple):
    """A stretch of text, and the kind of the item whose aspect or opinion it is."""

    text: str
    role: Literal["plain", "aspect", "opinion"] = "plain"
    kind: str = ""


class Passage(NamedTuple):
    field: str | None
    pieces: list[Piece]
    mentions: list[Mention]


class View(NamedTuple):
    """What is shown of a record. `remark` says why it has no items."""

    caption: str
    passages: list[Passage]
    remark: str = ""
    failed: bool = False


def view_records(records: Iterable[Record], fields: Fields, key: str) -> Iterator[View]:
    """Lay each record out. One whose predictions cannot be used is marked as failed."""
    named: dict[str | None, None] = {}
    for record in records:
        mentions = usable_mentions(record, fields, key)
        named |= {mention.field: None for mention in mentions if mention.kind}
        texts = _texts(record, fields, named)
        own: dict[str | None, list[Mention]] = {field: [] for field in texts or [None]}
        for mention in mentions:
            if mention.kind or mention.query:
                own[mention.field if mention.kind else next(reversed(own))].append(mention)
        passages = [passage for field in own for passage in _passages(field, texts.get(field, ""), own[field])]
        yield View(caption_of(record), passages, _remark(record, any(own.values())), record.error is not None)


def quote_pieces(kind: str, quote: Quote) -> list[Piece]:
    """A quote on one line."""
    marks: list[_Mark] = [("opinion", kind, span) for span in quote.opinions]
    marks += [("aspect", kind, quote.span)] if quote.span else []
    pieces = _pieces(quote.text, (0, len(quote.text)), _owners(quote.text, marks))
    return [piece._replace(text=_SPACES.sub(" ", piece.text)) for piece in pieces]


def subject(mention: Mention) -> str:
    """What an item is about, in words."""
    return one_line(mention.term or mention.query or ("(no aspect)" if mention.opinions else "(whole text)"), 80)


def confidence(mention: Mention) -> str:
    value = mention.confidence
    return "" if value is None else ">99%" if value > 0.99 else f"{value:.0%}"


def opinion_words(mention: Mention) -> str:
    return one_line(", ".join(mention.text[start:end] for start, end in mention.opinions), 200)


def heat(mention: Mention) -> list[tuple[str, float]]:
    """The attended stretch of the text, as words with their weights and the gaps between them."""
    parts, at = [], None
    for start, end, weight in sorted(mention.attention):
        if at is not None and start > at:
            gap = mention.text[at:start] if start - at < 20 else " … "
            parts.append((" " if gap.isspace() else gap, 0.0))
        parts.append((mention.text[start:end], max(weight, 0.0)))
        at = end
    return parts


def _texts(record: Record, fields: Fields, named: Collection[str | None]) -> dict[str | None, str]:
    """A record without items names no field, so it is shown by the fields that earlier items named."""
    texts: dict[str | None, str] = {}
    if fields.text or not named:
        with suppress(BadRecord):
            texts |= fields.texts(record)
    for field in named:
        with suppress(BadRecord):
            texts[field] = text_of(record, fields, field)
    return texts


def caption_of(record: Record) -> str:
    """What names a record: its id or papers, or else its file and line."""
    values = {name: record.fields.get(f"{name}_title") or record.fields.get(name) for name in _NAMING_FIELDS}
    names = (one_line(f"{name}: {value}", 80) for name, value in values.items() if value not in (None, ""))
    return " · ".join(names) or one_line(f"{Path(record.file).name}:{record.line}")


def _remark(record: Record, has_items: bool) -> str:
    if record.error is not None:
        return f"failed: {one_line(describe_failure(record), 300)}"
    if record.fields.get(SKIPPED_KEY):
        return f"skipped: {one_line(str(record.fields[SKIPPED_KEY]), 100)}"
    return "" if has_items else "nothing found"


def _passages(field: str | None, text: str, mentions: Sequence[Mention]) -> Iterator[Passage]:
    marks: list[_Mark] = [("opinion", m.kind, span) for m in mentions if m.kind for span in m.opinions]
    owners = _owners(text, marks + [("aspect", m.kind, m.span) for m in mentions if m.kind and m.span])
    starts = _passage_starts(text, owners)
    placed: list[list[Mention]] = [[] for _ in starts]
    for mention in mentions:
        anchor = mention.span or next(iter(mention.opinions), None)
        placed[bisect_right(starts, anchor[0]) - 1 if anchor else -1].append(mention)
    for start, end, own in zip(starts, [*starts[1:], len(text)], placed, strict=True):
        yield Passage(field, _pieces(text, (start, end), owners), own)


def _owners(text: str, marks: Iterable[_Mark]) -> list[_Mark | None]:
    """For each character, the last of the marks that cover it."""
    owners: list[_Mark | None] = [None] * len(text)
    for mark in marks:
        start, end = mark[2]
        owners[start:end] = [mark] * (end - start)
    return owners


def _passage_starts(text: str, owners: Sequence[_Mark | None]) -> list[int]:
    starts = [0]
    if len(text) > 2 * _PASSAGE:
        for start, end in sentence_spans(text):
            if start - starts[-1] >= _PASSAGE and owners[start] is None:
                starts.append(start)
            while end - starts[-1] > 3 * _PASSAGE:  # a text without full stops
                limit = starts[-1] + 2 * _PASSAGE
                starts.append(text.rfind(" ", limit - _PASSAGE, limit) + 1 or limit)
    return starts


def _pieces(text: str, span: Span, owners: Sequence[_Mark | None]) -> list[Piece]:
    at, end = span
    end = at + len(text[at:end].rstrip())
    pieces = []
    for owner, run in groupby(owners[at:end]):
        part = text[at : at + len(list(run))]
        pieces.append(Piece(part, owner[0], owner[1]) if owner else Piece(part))
        at += len(part)
    return pieces
