"""The labelled records of an input, and what the input as a whole is: its task, and whether it is predicted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields
from senttool.names import PREDICTED_COLUMNS, fold
from senttool.records import ERROR_KEY, LABELS, PREDICTION_KEY, SKIPPED_KEY, Gold, Record, Task, Text
from senttool.sheet import PREFIX

_HEAD_GOOD_RECORDS = 100
_HEAD_RECORDS = 10_000
_OFFSET_KEYS = ("start", "end", "from", "to")
_CITATION_KEYS = frozenset({"citing", "cited"})
_ASPECT_ITEM_KEYS = ("query", "aspect_confidence", "score_conflict")
"""Keys of an item, or columns of a predicted table, that citations do not have."""


@dataclass(slots=True)
class Case:
    """A labelled or bad record, with its predicted `items`. Where a model ran, `found` is what it found unaided."""

    record: Record
    texts: list[Text]
    gold: list[Gold]
    items: Any = ()
    found: Any = None

    @property
    def is_unreadable(self) -> bool:
        """Whether this is a bad record without a label that could be counted."""
        return not self.gold and self.record.error is not None


class Cases:
    """Iterates over an input's cases once. An unlabelled record goes to `on_unlabelled` instead."""

    def __init__(
        self,
        records: Iterable[Record],
        fields: Fields,
        task: Task | None,
        key: str,
        on_unlabelled: Callable[[Record], None],
    ) -> None:
        self.fields, self._key, self._on_unlabelled = fields, key, on_unlabelled
        records = iter(records)
        head = _read_head(records)
        good = [record for record in head if record.error is None]
        self.predicted = any(map(self._is_predicted, good))
        self.task = task or next(filter(None, map(self._tell_task, good)), None)
        self.is_task_guessed = False
        self.shortcut: Callable[[Record], bool] | None = None
        """Is offered each record first, and says whether it took it."""
        self._text_fields: set[str] | None = None if fields.text else set()
        self._learn_text_fields(good)
        self._cases = self._read_all(fields.require(chain(head, records)))

    def __iter__(self) -> Iterator[Case]:
        return self._cases

    def settle_task(self) -> Task | None:
        """The task. If nothing has told it yet, this reads on to the first labelled record."""
        ahead = []
        while self.task is None and (case := next(self._cases, None)):
            ahead.append(case)
        self._cases = chain(ahead, self._cases)
        return self.task

    def is_complete(self, record: Record) -> bool:
        try:
            return self.fields.is_complete(record)
        except BadRecord:
            return False

    def _read_all(self, records: Iterable[Record]) -> Iterator[Case]:
        for record in records:
            if self.shortcut and self.shortcut(record):
                continue
            if record.fields.get(ERROR_KEY) is None:
                try:
                    case = self._read(record)
                except BadRecord as error:
                    record.fail(str(error))
                else:
                    if case is None:
                        self._on_unlabelled(record)
                    else:
                        yield case
                    continue
            yield self._read_bad(record)
        self.fields.check_labels()

    def _read(self, record: Record) -> Case | None:
        has_key = self._key in record.fields
        if has_key != self.predicted and self._is_predicted(record) != self.predicted:
            self._refuse_unless_skipped(record)
        try:
            texts, gold = self._read_gold(record)
        except BadRecord:
            if not self._learn_text_fields([record]):
                raise
            texts, gold = self._read_gold(record)
        if gold is None:
            return None
        if has_key:
            return Case(record, texts, gold, record.fields[self._key])
        return Case(record, texts, gold, _row_items(record, gold[0]) if self._is_predicted(record) else ())

    def _read_gold(self, record: Record) -> tuple[list[Text], list[Gold] | None]:
        texts = self.fields.texts(record)
        task = self.task = self.task or self._tell_task(record)
        gold = self.fields.gold(record, texts, task or "citation")
        if task is None and gold is not None:
            self.task, self.is_task_guessed = "citation", True
        return texts, gold

    def _read_bad(self, record: Record) -> Case:
        """A bad record's labels still count, as missed, even if its text or its offsets are what is wrong."""
        with suppress(BadRecord):
            texts, gold = self._read_gold(record)
            return Case(record, texts, gold or [])
        bare, blank = Record(_without_offsets(record.fields)), [Text(None, "")]
        with suppress(BadRecord):
            return Case(record, blank, self.fields.gold(bare, blank, self.task or "citation") or [])
        return Case(record, blank, [])

    def _is_predicted(self, record: Record) -> bool:
        return self._key in record.fields or (self._key == PREDICTION_KEY and record.fields.keys() >= PREDICTED_COLUMNS)

    def _refuse_unless_skipped(self, record: Record) -> None:
        if not (self.predicted and record.fields.get(SKIPPED_KEY)):
            here, others = ("no", "do") if self.predicted else ("a", "do not")
            raise UsageError(
                f"{record.file}:{record.line}: the input is partly predicted: this record has {here} `{self._key}`, "
                f"and others {others}. Run `senttool predict` on all the records, or on none."
            )

    def _items(self, record: Record) -> list[dict[str, Any]]:
        items = record.fields.get(self._key)
        return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    def _tell_task(self, record: Record) -> Task | None:
        """The task, if anything but a bare label tells it."""
        for item in self._items(record):
            scores = item.get("scores")
            if any(key in item for key in _ASPECT_ITEM_KEYS) or (isinstance(scores, dict) and "conflict" in scores):
                return "absa"
        keys = set(map(fold, record.fields))
        if keys & _CITATION_KEYS and not (self.fields.aspect or keys & {"aspect", "aspects"}):
            return "citation"
        has_aspect_columns = any(record.fields.get(PREFIX + key) for key in _ASPECT_ITEM_KEYS)
        return "absa" if has_aspect_columns or self.fields.names_aspects(record) else None

    def _learn_text_fields(self, records: Sequence[Record]) -> bool:
        """Without --text, read the fields that predicted items name. Whether that added any."""
        if self._text_fields is None:
            return False
        named = {
            str(item.get("field") or "text")
            for record in records
            for item in self._items(record)
            if item.get("field") or item.get("start") is not None
        }
        before = len(self._text_fields)
        self._text_fields |= named
        if len(self._text_fields) == before or self._text_fields == {"text"}:
            return False
        self.fields.text = tuple(sorted(self._text_fields))
        return True


def _read_head(records: Iterator[Record]) -> list[Record]:
    head, good = [], 0
    for record in records:
        head.append(record)
        good += record.error is None
        if good >= _HEAD_GOOD_RECORDS or len(head) >= _HEAD_RECORDS:
            break
    return head


def _row_items(record: Record, gold: Gold) -> list[dict[str, Any]]:
    """The one item of a row that `--format csv` wrote. The row's label is about that item, so it counts as given."""
    start, end = gold.span or (None, None)
    item: dict[str, Any] = {"term": gold.term, "start": start, "end": end, "query": gold.term}
    item |= {"polarity": record.fields[PREFIX + "polarity"] or None, "confidence": _row_number(record, "confidence")}
    scores = {label: _row_number(record, f"score_{label}") for label in LABELS["absa"]}
    return [{**item, "scores": {label: score for label, score in scores.items() if score is not None}}]


def _row_number(record: Record, name: str) -> float | None:
    cell = record.fields.get(PREFIX + name)
    try:
        return None if cell in (None, "") else float(str(cell).replace(",", "."))
    except ValueError:
        raise BadRecord(f"{PREFIX}{name} must be a number, and is {cell!r:.40}") from None


def _without_offsets(fields: dict[str, Any]) -> dict[str, Any]:
    def bare(item: Any) -> Any:
        dropped = (*_OFFSET_KEYS, "field", "opinions", "scores")
        return {key: value for key, value in item.items() if key not in dropped} if isinstance(item, dict) else item

    return {
        key: [bare(item) for item in value] if isinstance(value, list) else value
        for key, value in fields.items()
        if fold(key).removeprefix(fold(PREFIX)) not in _OFFSET_KEYS
    }
