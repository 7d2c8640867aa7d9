"""Choosing the sentences that stand for a row."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from senttool.predictions import Mention
from senttool.records import Span
from senttool.words import sentence_spans

_REACH = 200
"""Characters kept on either side of a mention, so that a quote's size does not depend on its text's."""
_TELLING_LENGTH = range(30, 181)


class Quote(NamedTuple):
    """A stretch of a record's text, with the offsets of the aspect and its opinions in that stretch."""

    text: str
    span: Span | None
    opinions: list[Span]
    kind: str
    source: Any


class Shortlist:
    """The few most confident mentions so far, each with its surroundings. Equal texts count once."""

    __slots__ = ("_entries", "_size", "floor")

    def __init__(self, quotes: int) -> None:
        self._size = 4 * quotes
        self._entries: dict[str, tuple[float, Quote]] = {}
        self.floor = -1.0 if quotes else float("inf")
        """Only a mention that ranks above this is worth an offer."""

    def offer(self, rank: float, mention: Mention, kind: str, source: Any) -> None:
        start, end = _anchor(mention.span, mention.opinions)
        quote = Quote(mention.text, mention.span, mention.opinions, kind, source)
        self._keep(rank, _cut(quote, start - _REACH, min(end, start + _REACH) + _REACH))

    def merge(self, other: "Shortlist") -> None:
        for rank, quote in other._entries.values():
            self._keep(rank, quote)

    def best(self, count: int) -> list[Quote]:
        """Distinct sentences, the most confident first, but those of a telling length before the others."""
        telling: dict[str, Quote] = {}
        others: dict[str, Quote] = {}
        for quote in self._sentences():
            chosen = telling if len(quote.text) in _TELLING_LENGTH else others
            chosen.setdefault(quote.text.casefold().rstrip(".!"), quote)
            if len(telling) == count:
                break
        return [*telling.values(), *others.values()][:count]

    def _keep(self, rank: float, quote: Quote) -> None:
        entries = self._entries
        if quote.text not in entries:
            entries[quote.text] = rank, quote
            if len(entries) > self._size:
                self.floor = entries.pop(min(reversed(entries), key=lambda text: entries[text][0]))[0]

    def _sentences(self) -> Iterator[Quote]:
        for _, quote in sorted(self._entries.values(), key=lambda entry: -entry[0]):
            if quote.span is None and not quote.opinions:
                yield quote
                continue
            start, end = _anchor(quote.span, quote.opinions)
            around = [span for span in sentence_spans(quote.text) if span[0] < end and span[1] > start]
            yield _cut(quote, around[0][0], around[-1][1], ellipsis="") if around else quote


def _anchor(span: Span | None, opinions: list[Span]) -> Span:
    return span or (opinions[0] if opinions else (0, _REACH))


def _cut(quote: Quote, start: int, end: int, ellipsis: str = "…") -> Quote:
    """A part of a quote. One that is cut at any place loses its broken words, and gets an ellipsis there."""
    text = quote.text
    if start <= 0 and end >= len(text):
        return quote
    before, after = ellipsis * (start > 0), ellipsis * (end < len(text))
    start = max(start, text.find(" ", start, start + 20) + 1) if before else max(start, 0)
    end = space if after and (space := text.rfind(" ", end - 20, end)) > 0 else end
    shift = len(before) - start

    def moved(spans: list[Span]) -> list[Span]:
        return [(left + shift, right + shift) for left, right in spans if start <= left and right <= end]

    span = next(iter(moved([quote.span] if quote.span else [])), None)
    return Quote(before + text[start:end] + after, span, moved(quote.opinions), quote.kind, quote.source)
