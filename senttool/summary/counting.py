"""One pass over predicted records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields
from senttool.predictions import Mention, usable_mentions
from senttool.records import PREDICTION_KEY, SKIPPED_KEY, Record
from senttool.summary.grouping import ByDate, choose_grouping
from senttool.summary.rows import Group, Row, merge_groups
from senttool.summary.subjects import Aspects, Per, choose_per, paper_subject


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
    counter = _Counter(settings)
    for record in records:
        summary.records += 1
        mentions = usable_mentions(record, fields, settings.key)
        if not mentions and record.error is not None:
            summary.failed += 1
        elif not mentions and record.fields.get(SKIPPED_KEY):
            summary.skipped += 1
        else:
            try:
                groups = grouping.place(record)
            except BadRecord as error:
                record.fail(str(error))
                summary.failed += 1
                continue
            found = False
            for group in groups:
                found = counter.count(record, mentions, group)
            summary.empty += not found
    summary.per, summary.groups = counter.per or "aspect", grouping.groups()
    if settings.topics and summary.per != "aspect":
        raise UsageError("--groups merges aspects, and these records are citations. Leave it out.")
    return summary


class _Counter:
    def __init__(self, settings: Settings) -> None:
        self.per = settings.per
        self._quotes = settings.quotes
        self._aspect = Aspects(settings.topics).subject

    def count(self, record: Record, mentions: list[Mention], group: Group) -> bool:
        """Add a record to a group, and say whether it mentions anything."""
        group.records += 1
        rows, found = group.rows, False
        for mention in mentions:
            if mention.kind is None:
                continue
            found = True
            per = self.per = self.per or choose_per(record, mention)
            if per == "aspect":
                subject, source = self._aspect(mention.query or mention.term), record.fields.get("id")
            else:
                subject = paper_subject(record, mention, per)
                source = record.fields.get("citing" if per == "cited" else "cited")
            row = rows.get(subject.key) or rows.setdefault(subject.key, Row(subject, self._quotes))
            row.add(subject, mention, mention.kind, group.records, source)
        return found
