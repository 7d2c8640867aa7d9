"""Cutting a text into passages and marked pieces, for the terminal and the page alike."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Literal, NamedTuple

from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields
from senttool.predictions import UNSURE, Mention, describe_failure, usable_mentions
from senttool.records import SKIPPED_KEY, Record, Span
from senttool.render.safe import one_line
from senttool.words import sentence_spans

SIGNS = {"positive": "+", "negative": "-", "neutral": "=", "conflict": "±", UNSURE: "?"}
_PASSAGE = 600
"""A passage ends at the first sentence break after this many characters, so that items stay near their words."""
_NAMING_FIELDS = ("id", "citing", "cited")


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


def view_record(record: Record, fields: Fields, key: str) -> View:
    """Lay a record out. One whose predictions cannot be used is marked as failed."""
    mentions = usable_mentions(record, fields, key)
    by_field: dict[str | None, tuple[str, list[Mention]]] = {}
    with suppress(BadRecord, UsageError):  # Items name their own field, so no other is needed.
        by_field = {field: (text, []) for field, text in fields.texts(record)}
    for mention in mentions:
        by_field.setdefault(mention.field, (mention.text, []))[1].append(mention)
    passages = [passage for field, (text, own) in by_field.items() for passage in _passages(field, text, own)]
    return View(_caption(record), passages, _remark(record, mentions), record.error is not None)


def subject(mention: Mention) -> str:
    """What an item is about, in words."""
    return one_line(mention.term or mention.query or ("(no aspect)" if mention.opinions else "(whole text)"), 80)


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


def _caption(record: Record) -> str:
    names = [f"{name} {record.fields[name]}" for name in _NAMING_FIELDS if record.fields.get(name) not in (None, "")]
    return " · ".join(one_line(name, 100) for name in names) or one_line(f"{record.file}:{record.line}")


def _remark(record: Record, mentions: Sequence[Mention]) -> str:
    if record.error is not None:
        return f"failed: {one_line(describe_failure(record), 300)}"
    if SKIPPED_KEY in record.fields:
        return f"skipped: {one_line(str(record.fields[SKIPPED_KEY]), 100)}"
    return "" if mentions else "nothing found"


def _passages(field: str | None, text: str, mentions: Sequence[Mention]) -> Iterator[Passage]:
    owners = _owners(text, mentions)
    starts = _passage_starts(text, owners)
    placed: list[list[Mention]] = [[] for _ in starts]
    for mention in mentions:
        anchor = mention.span or next(iter(mention.opinions), None)
        placed[bisect_right(starts, anchor[0]) - 1 if anchor else -1].append(mention)
    for start, end, own in zip(starts, [*starts[1:], len(text)], placed, strict=True):
        yield Passage(field, _pieces(text, (start, end), owners), own)


_Owner = tuple[Literal["aspect", "opinion"], str, Span]


def _owners(text: str, mentions: Sequence[Mention]) -> list[_Owner | None]:
    """For each character, the mark that it gets. Aspects win over opinions."""
    marks: list[_Owner] = [("opinion", m.kind, span) for m in mentions if m.kind for span in m.opinions]
    marks += [("aspect", m.kind, m.span) for m in mentions if m.kind and m.span]
    owners: list[_Owner | None] = [None] * len(text)
    for mark in marks:
        start, end = mark[2]
        owners[start:end] = [mark] * (end - start)
    return owners


def _passage_starts(text: str, owners: Sequence[_Owner | None]) -> list[int]:
    starts = [0]
    if len(text) > 2 * _PASSAGE:
        for start, end in sentence_spans(text):
            if start - starts[-1] >= _PASSAGE and owners[start] is None:
                starts.append(start)
            while end - starts[-1] > 3 * _PASSAGE:  # a text without full stops
                limit = starts[-1] + 2 * _PASSAGE
                starts.append(text.rfind(" ", limit - _PASSAGE, limit) + 1 or limit)
    return starts


def _pieces(text: str, span: Span, owners: Sequence[_Owner | None]) -> list[Piece]:
    at, end = span
    end = at + len(text[at:end].rstrip())
    pieces = []
    for owner, run in groupby(owners[at:end]):
        part = text[at : at + len(list(run))]
        pieces.append(Piece(part, owner[0], owner[1]) if owner else Piece(part))
        at += len(part)
    return pieces
