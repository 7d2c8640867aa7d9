"""Choosing the sentences that stand for a row."""

import re
from bisect import insort
from operator import itemgetter
from typing import Any, NamedTuple

from senttool.records import Span
from senttool.words import sentence_spans

_REACH = 200
"""Characters kept on either side of a mention, so that a quote's size does not depend on its text's."""
_TELLING_LENGTH = range(30, 181)
_CANDIDATES_PER_QUOTE = 3
_MAY_END_SENTENCE = re.compile(r"[.!?…\n<].", re.DOTALL)


class Quote(NamedTuple):
    """A stretch of a record's text, with the offsets of the aspect and its opinions in that stretch."""

    text: str
    span: Span | None
    opinions: list[Span]
    source: Any


class Shortlist:
    """The few best-ranked mentions so far, each with its surroundings. Equal texts count once.

    Only a mention that ranks above `floor` is worth an offer.
    """

    __slots__ = ("_count", "_entries", "floor")

    def __init__(self, count: int) -> None:
        self._count = count
        self._entries: list[tuple[float, Quote]] = []
        self.floor = -1.0 if count else float("inf")

    def offer(self, rank: float, quote: Quote) -> None:
        if len(quote.text) > 2 * _REACH:
            start, end = _anchor(quote)
            quote = _around(quote, start - _REACH, min(end, start + _REACH) + _REACH)
        self._keep(-rank, quote)

    def merge(self, other: "Shortlist") -> None:
        for entry in other._entries:
            self._keep(*entry)

    def best(self) -> list[Quote]:
        """Distinct sentences by rank, but those of a telling length before the others."""
        telling: dict[str, Quote] = {}
        others: dict[str, Quote] = {}
        for _, candidate in self._entries:
            quote = _sentence(candidate)
            chosen = telling if len(quote.text) in _TELLING_LENGTH else others
            chosen.setdefault(quote.text.casefold().rstrip(".!"), quote)
            if len(telling) == self._count:
                break
        return [*telling.values(), *others.values()][: self._count]

    def _keep(self, order: float, quote: Quote) -> None:
        entries, size = self._entries, self._count * _CANDIDATES_PER_QUOTE
        for _, kept in entries:
            if kept.text == quote.text:
                return
        insort(entries, (order, quote), key=itemgetter(0))
        if len(entries) >= size:
            del entries[size:]
            self.floor = -entries[-1][0]


def _anchor(quote: Quote) -> Span:
    return quote.span or (quote.opinions[0] if quote.opinions else (0, _REACH))


def _sentence(quote: Quote) -> Quote:
    if not (quote.span or quote.opinions) or not _MAY_END_SENTENCE.search(quote.text):
        return quote
    start, end = _anchor(quote)
    touched = [span for span in sentence_spans(quote.text) if span[0] < end and span[1] > start]
    return _part(quote, touched[0][0], touched[-1][1]) if touched else quote


def _around(quote: Quote, start: int, end: int) -> Quote:
    """A part that is cut at any place loses its broken words, and gets an ellipsis there."""
    text = quote.text
    before, after = "…" * (start > 0), "…" * (end < len(text))
    start = max(start, text.find(" ", start, start + 20) + 1) if before else 0
    end = space if after and (space := text.rfind(" ", end - 20, end)) > 0 else end
    return _part(quote, start, end, before, after)


def _part(quote: Quote, start: int, end: int, before: str = "", after: str = "") -> Quote:
    shift, span = len(before) - start, quote.span
    span = (span[0] + shift, span[1] + shift) if span and start <= span[0] and span[1] <= end else None
    opinions = [(left + shift, right + shift) for left, right in quote.opinions if start <= left and right <= end]
    return Quote(before + quote.text[start:end] + after, span, opinions, quote.source)
