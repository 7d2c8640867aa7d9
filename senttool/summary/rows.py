"""The running counts of one subject, and of one group of records. Their size does not grow with the input."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from senttool.predictions import KINDS, UNSURE
from senttool.summary.quotes import Quote, Shortlist

_KEPT_PHRASES = 2000
"""A row that has met twice as many different phrases forgets all but this many of the commonest."""


@dataclass(frozen=True, slots=True)
class Subject:
    """What a row counts. `key` is None for items without one; `name` is this item's spelling of it."""

    key: str | None
    name: str | None
    topic: str | None = None
    title: str | None = None


class Opinion(NamedTuple):
    term: str
    polarity: str
    mentions: int


class Side:
    """A row's mentions of one kind."""

    __slots__ = ("last_record", "mentions", "opinions", "records", "shortlist")

    def __init__(self, quotes: int) -> None:
        self.mentions = self.records = self.last_record = 0
        self.opinions: dict[str, int] = {}
        self.shortlist = Shortlist(quotes)


class Row:
    """Everything that is counted about one subject."""

    __slots__ = ("_last_record", "_quotes", "_sides", "_spellings", "records", "subject")

    def __init__(self, subject: Subject, quotes: int) -> None:
        self.subject = subject
        self.records = self._last_record = 0
        self._quotes = quotes
        self._sides: dict[str, Side] = {}
        self._spellings: dict[str, int] = {}

    def add(self, subject: Subject, kind: str, opinions: Iterable[str], record_number: int) -> Shortlist:
        """Count a mention, and return the list that may want its quote."""
        side = self._sides.get(kind) or self._sides.setdefault(kind, Side(self._quotes))
        side.mentions += 1
        if side.last_record != record_number:
            side.last_record = record_number
            side.records += 1
            if self._last_record != record_number:
                self._last_record = record_number
                self.records += 1
        if subject.name in self._spellings:
            self._spellings[subject.name] += 1
        elif subject.name is not None:
            _count(self._spellings, subject.name)
        if subject.title and not self.subject.title:
            self.subject = subject
        for phrase in opinions:
            if phrase in side.opinions:
                side.opinions[phrase] += 1
            else:
                _count(side.opinions, phrase)
        return side.shortlist

    def merge(self, other: "Row") -> None:
        """Add the counts of the same subject in other records."""
        self.records += other.records
        for spelling, count in other._spellings.items():
            _count(self._spellings, spelling, count)
        for kind, theirs in other._sides.items():
            side = self._sides.setdefault(kind, Side(self._quotes))
            side.mentions += theirs.mentions
            side.records += theirs.records
            side.shortlist.merge(theirs.shortlist)
            for phrase, count in theirs.opinions.items():
                _count(side.opinions, phrase, count)

    @property
    def spellings(self) -> list[str]:
        """The terms that were merged into the row, the commonest first, and lower case among equals."""
        return sorted(self._spellings, key=lambda term: (-self._spellings[term], not term.islower(), term))

    @property
    def name(self) -> str | None:
        return self.subject.topic or next(iter(self.spellings), None)

    @property
    def mentions(self) -> int:
        return sum(side.mentions for side in self._sides.values())

    @property
    def counts(self) -> dict[str, int]:
        return {kind: self.count(kind) for kind in KINDS}

    @property
    def net(self) -> float | None:
        """Positive less negative, as a fraction of the mentions that have a polarity."""
        judged = self.mentions - self.count(UNSURE)
        return (self.count("positive") - self.count("negative")) / judged if judged else None

    def count(self, kind: str) -> int:
        return self._sides[kind].mentions if kind in self._sides else 0

    def records_with(self, kind: str) -> int:
        return self._sides[kind].records if kind in self._sides else 0

    def opinions(self, count: int) -> list[Opinion]:
        """The commonest opinion words of each polarity, the commonest of all first."""
        found = (
            Opinion(phrase, kind, side.opinions[phrase])
            for kind, side in self._sides.items()
            if kind != UNSURE
            for phrase in _commonest(side.opinions, count)
        )
        return sorted(found, key=lambda opinion: -opinion.mentions)

    def quotes(self) -> list[tuple[str, Quote]]:
        """Praise and complaints, the larger side first. A row with neither quotes what it has."""
        kinds: list[str] = [kind for kind in ("positive", "negative") if kind in self._sides]
        kinds = sorted(kinds, key=self.count, reverse=True) or [max(self._sides, key=self.count)]
        return [(kind, quote) for kind in kinds for quote in self._sides[kind].shortlist.best()]


SORTS: dict[str, Callable[[Row], tuple[int, ...]]] = {
    "mentions": lambda row: (-row.mentions,),
    "negative": lambda row: (-row.count("negative"), row.count("positive"), -row.mentions),
    "positive": lambda row: (-row.count("positive"), row.count("negative"), -row.mentions),
    "name": lambda row: (),
}


class Group:
    """The rows of the records that share a value of `--by`. `records` counts those that the model judged."""

    __slots__ = ("records", "rows", "value")

    def __init__(self, value: Any = None) -> None:
        self.value = value
        self.records = 0
        self.rows: dict[str | None, Row] = {}

    def ranked(self, sort: str, top: int | None) -> list[Row]:
        order = SORTS[sort]
        return sorted(self.rows.values(), key=lambda row: (order(row), row.subject.key or ""))[:top]

    def counts(self) -> dict[str, int]:
        return {kind: sum(row.count(kind) for row in self.rows.values()) for kind in KINDS}


def merge_groups(groups: Iterable[Group], quotes: int) -> Group:
    whole = Group()
    for group in groups:
        whole.records += group.records
        for key, row in group.rows.items():
            whole.rows.setdefault(key, Row(row.subject, quotes)).merge(row)
    return whole


def _count(counts: dict[str, int], phrase: str, times: int = 1) -> None:
    if phrase in counts:
        counts[phrase] += times
        return
    if len(counts) >= 2 * _KEPT_PHRASES:
        for rare in counts.keys() - _commonest(counts, _KEPT_PHRASES):
            del counts[rare]
    counts[phrase] = times


def _commonest(counts: Mapping[str, int], count: int) -> list[str]:
    return sorted(counts, key=counts.__getitem__, reverse=True)[:count]
