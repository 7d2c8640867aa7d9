"""One pass over predicted records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields
from senttool.predictions import MALFORMED, items_of, kind_of, malformed, place, text_of
from senttool.records import ERROR_KEY, PREDICTION_KEY, SKIPPED_KEY, Record
from senttool.summary.grouping import ByDate, choose_grouping
from senttool.summary.quotes import Quote
from senttool.summary.rows import Group, Row, Subject, merge_groups
from senttool.summary.subjects import Aspects, Per, choose_per, paper_subject

_OPINION_BONUS = 0.1
"""Added to a mention's confidence to rank it as a quote: a sentence with opinion words shows why."""
_SOURCE_FIELDS: dict[str | None, str] = {"aspect": "id", "cited": "citing", "citing": "cited"}


@dataclass(frozen=True)
class Settings:
    """`per` None means that the records tell. `quotes` are kept for each row and polarity."""

    key: str = PREDICTION_KEY
    per: Per | None = None
    by: str | None = None
    date_order: str | None = None
    topics: Mapping[str, str] = field(default_factory=dict)
    quotes: int = 2


@dataclass
class Summary:
    """Of all `records`, the `empty` ones were judged but gave nothing; `skipped` and `failed` ones are in no group."""

    settings: Settings
    per: Per = "aspect"
    over_time: bool = False
    groups: list[Group] = field(default_factory=list)
    records: int = 0
    empty: int = 0
    skipped: int = 0
    failed: int = 0

    def whole(self) -> Group:
        return self.groups[0] if len(self.groups) == 1 else merge_groups(self.groups, self.settings.quotes)

    def describe_records(self) -> str:
        useful = self.records - self.empty - self.skipped - self.failed
        return (
            f"{self.records:,} record{'s' * (self.records != 1)}: {useful:,} with mentions, "
            f"{self.empty:,} gave nothing, {self.skipped:,} skipped, {self.failed:,} failed."
        )


def summarize_records(records: Iterable[Record], fields: Fields, settings: Settings) -> Summary:
    """Count `records`. Those that cannot be used are marked as bad."""
    grouping = choose_grouping(settings.by, settings.date_order)
    summary = Summary(settings, over_time=isinstance(grouping, ByDate))
    counter = _Counter(fields, settings)
    for record in records:
        summary.records += 1
        if record.fields.get(ERROR_KEY) is not None:
            summary.failed += 1
        elif record.fields.get(SKIPPED_KEY):
            summary.skipped += 1
        else:
            try:
                entries = counter.read(record)
                groups = grouping.place(record)
            except BadRecord as error:
                record.fail(str(error))
                summary.failed += 1
                continue
            summary.empty += not entries
            for group in groups:
                counter.count(record, entries, group)
    summary.per, summary.groups = counter.per or "aspect", grouping.groups()
    if settings.topics and summary.per != "aspect":
        raise UsageError("--groups merges aspects, and these records are citations. Leave it out.")
    return summary


_Entry = tuple[Subject, str, Sequence[str], float, dict[str, Any]]
"""An item's subject, kind, opinion words and rank as a quote, and the item."""


class _Counter:
    """Counting needs only the items. Their text is looked at for the few that may be quoted."""

    def __init__(self, fields: Fields, settings: Settings) -> None:
        self.per = settings.per
        self._fields, self._key, self._quotes = fields, settings.key, settings.quotes
        self._aspect = Aspects(settings.topics).subject

    def read(self, record: Record) -> list[_Entry]:
        """All of a record's mentions are read before any is counted, so that a bad record counts for nothing."""
        entries: list[_Entry] = []
        aspect = self._aspect
        try:
            for item in items_of(record, self._key):
                if (kind := kind_of(item)) is None:
                    continue
                if self.per is None:
                    self.per = choose_per(record, item)
                if self.per == "aspect":
                    subject = aspect(item.get("query") or item.get("term"))
                else:
                    subject = paper_subject(record, item.get("term"), self.per)
                opinions = []
                for opinion in item.get("opinions") or ():
                    opinions.append(opinion["term"].lower())
                rank = (item.get("confidence") or 0.0) + (_OPINION_BONUS if opinions else 0.0)
                entries.append((subject, kind, opinions, rank, item))
        except MALFORMED as error:
            raise malformed(self._key) from error
        return entries

    def count(self, record: Record, entries: list[_Entry], group: Group) -> None:
        number = group.records = group.records + 1
        rows = group.rows
        for subject, kind, opinions, rank, item in entries:
            row = rows.get(subject.key) or rows.setdefault(subject.key, Row(subject, self._quotes))
            shortlist = row.add(subject, kind, opinions, number)
            if rank > shortlist.floor and (quote := self._quote(record, item)):
                shortlist.offer(rank, quote)

    def _quote(self, record: Record, item: dict[str, Any]) -> Quote | None:
        """None if the text has been dropped or changed since it was judged."""
        try:
            text = text_of(record, self._fields, item.get("field"))
            span, opinions = place(item, text)
        except (BadRecord, *MALFORMED):
            return None
        return Quote(text, span, opinions, record.fields.get(_SOURCE_FIELDS[self.per]))
