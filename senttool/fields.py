"""What a record says: its texts, the aspects that it names, its citation marker and its gold labels."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from senttool import aspects
from senttool.columns import Columns, find_columns, list_keys
from senttool.errors import BadRecord, UsageError
from senttool.labels import LabelReader
from senttool.names import find_key, fold, lookup
from senttool.records import MAX_TEXT_CHARACTERS, Gold, Query, Record, Span, Task, Text, ignore
from senttool.sheet import LABEL_COLUMN, PREFIX, refit_span

__all__ = ["Fields", "lookup"]

_LOOKAHEAD = 100
"""If this many records at the start lack a field, the input has none."""
_ITEM_LABELS = ("polarity", "label", "sentiment")
_FIELD_COLUMN = PREFIX + "field"
_MAX_CACHED_KEYS = 5000
_ABSENT: Any = object()
_cached_columns = lru_cache(maxsize=64)(find_columns)
_fold = lru_cache(maxsize=64)(fold)


class Fields:
    """Reads records under the values of --text, --label-field, --aspect-field and --labels.

    Methods raise BadRecord, or UsageError where the whole input is at fault.
    """

    def __init__(
        self,
        text: Sequence[str] = (),
        label: str | None = None,
        aspect: str | None = None,
        labels: str | None = None,
        notify: Callable[[str], None] = ignore,
    ) -> None:
        self.text = tuple(text)
        self.label = label
        self.aspect = aspect
        self._labels = LabelReader(labels)
        self._is_plain = not aspect and not labels and len(self.text) <= 1
        self._notify = notify
        self._predicted_field: str | None = None
        self._announced: set[tuple[str, str]] = set()

    def require(self, records: Iterable[Record]) -> Iterator[Record]:
        """The same records, but a usage error if those at the start all lack the text, or a field that was named."""
        records = iter(records)
        held: list[Record] = []
        lacking: list[BadRecord] = []
        for record in records:
            if record.error is None:
                try:
                    self._find_required(record)
                except BadRecord as error:
                    lacking.append(error)
                else:
                    yield from (*held, record)
                    yield from records
                    return
            held.append(record)
            if not lacking:
                yield held.pop()
            elif len(held) >= _LOOKAHEAD or record.raw is None:  # All rows of a table have the same fields.
                break
        if lacking:
            hint = "" if held[0].raw else " A file without a header is read with --from text."
            raise UsageError(f"{held[0].file}: {lacking[0]}.{hint}")

    def texts(self, record: Record) -> list[Text]:
        """The record's texts. Null is the empty text."""
        text = None if self.text or _FIELD_COLUMN in record.fields else record.fields.get("text")
        if type(text) is str and len(text) <= MAX_TEXT_CHARACTERS:
            return [Text(None, text)]
        values = self._text_values(record)
        is_plain = len(values) == 1 and _fold(values[0][0]) == "text"
        return [Text(None if is_plain else name, _read_text(name, value)) for name, value in values]

    def queries(self, record: Record, texts: Sequence[Text]) -> list[Query] | None:
        """The aspects that the record names, in its order. None if it does not name any."""
        columns = _columns(record)
        if columns.is_predicted and not self.aspect:
            query = _predicted_query(record, texts)
            return [query] if query else None
        items, is_list = self._aspect_items(record, columns)
        if items is None:
            return None
        if not is_list:
            return [aspects.read_query(items[0], _record_span(record, columns), None, texts)]
        return [query for item in items if (query := aspects.read_item(item, texts))]

    def marker(self, record: Record, text: Text) -> Span | None:
        """Where a citation's marker stands, if the record says."""
        span = _record_span(record, _columns(record))
        if span is not None:
            aspects.cut(text.text, span)
        return span

    def gold(self, record: Record, texts: Sequence[Text], task: Task) -> list[Gold] | None:
        """The labelled items. None if the record is unlabelled. Call `check_labels` after the last record."""
        plain = self._plain_items(record) if task == "absa" else None
        if plain is not None and (golds := aspects.read_plain_gold(plain, texts[0])) is not None:
            return golds
        columns = _columns(record)
        if columns.is_predicted and not self.aspect:
            return self._predicted_gold(record, texts, task)
        if task == "citation":
            if (label := self._read_label(record, columns, task)) in (None, _ABSENT):
                return None
            span = self.marker(record, texts[0])
            scores = record.fields.get("scores")
            scores = aspects.read_scores(scores) if isinstance(scores, dict) and label in scores else None
            return [Gold(span and aspects.cut(texts[0].text, span), span, label, texts[0].field, scores=scores)]
        items, is_list = self._aspect_items(record, columns)
        if items is not None and is_list and (not items or any(map(_is_labelled, items))):
            return [self._gold_item(item, texts) for item in items if _is_labelled(item)]
        if (label := self._read_label(record, columns, task)) is _ABSENT:
            return None
        if queries := self.queries(record, texts):
            return [Gold(term, span, label, field) for term, span, field in queries]
        if label and not (self.aspect or columns.aspect):
            raise BadRecord(f"the record has a label but no aspect{_choices(record, '--aspect-field')}")
        return [Gold(None, None, label, texts[0].field)] if label else None

    def check_labels(self) -> None:
        """Refuse a set of labels that turned out to be ambiguous once `gold` had seen them all."""
        self._labels.check()

    def is_complete(self, record: Record) -> bool:
        """Whether the record's gold items are all of its aspects. A list names all, and a row only one."""
        if (plain := self._plain_items(record)) is not None and all(map(_is_labelled, plain)):
            return True
        columns = _columns(record)
        items, is_list = (None, False) if columns.is_predicted else self._aspect_items(record, columns)
        return is_list and (all(map(_is_labelled, items or ())) or not any(map(_is_labelled, items or ())))

    def names_aspects(self, record: Record) -> bool:
        """Whether the record has a field for aspects, even an empty one."""
        return bool(self.aspect or _columns(record).aspect)

    def _plain_items(self, record: Record) -> list[Any] | None:
        """The `aspects` list, unless an option changes how it is read. Most labelled data takes this short cut."""
        items = record.fields.get("aspects")
        return items if self._is_plain and type(items) is list else None

    def _find_required(self, record: Record) -> None:
        self._text_values(record)
        for name, option in ((self.label, "--label-field"), (self.aspect, "--aspect-field")):
            if name and _get(record, name) is _ABSENT:
                raise BadRecord(f"there is no field {name!r}{_choices(record, option)}")

    def _text_values(self, record: Record) -> list[tuple[str, Any]]:
        if self.text:
            values = [(name, _get(record, name)) for name in self.text]
            if all(value is _ABSENT for _, value in values):
                raise BadRecord(f"there is no field {self.text[0]!r}{_choices(record, '--text')}")
            return values
        columns = _columns(record)
        if columns.is_predicted:
            # A row without a prediction does not say where its text is, so it follows the rows above it.
            own = record.fields.get(_FIELD_COLUMN)
            self._predicted_field = own if own and isinstance(own, str) else self._predicted_field
            name = own or find_key(record.fields, "text") or self._predicted_field
            if isinstance(name, str) and (value := _get(record, name)) is not _ABSENT:
                return [(name, value)]
            if len(columns.text) != 1 and not record.fields.get(LABEL_COLUMN):
                return [("text", None)]
        if key := self._choose(columns.text, "text", "--text"):
            return [(key, record.fields[key])]
        raise BadRecord(f"there is no field 'text'{_choices(record, '--text')}")

    def _choose(self, candidates: Sequence[str], thing: str, option: str) -> str | None:
        if not candidates:
            return None
        if len(candidates) > 1:
            raise BadRecord(f"the {thing} may be in any of {list_keys(candidates)}; choose with {option} FIELD")
        key = candidates[0]
        if (key, thing) not in self._announced and len(self._announced) < _LOOKAHEAD:
            self._announced.add((key, thing))
            if fold(key).removesuffix("s") != thing:
                self._notify(f"using the field {key!r} as the {thing}; {option} names another.")
        return key

    def _aspect_items(self, record: Record, columns: Columns) -> tuple[list[Any] | None, bool]:
        """What the aspect field holds, and whether that is a list."""
        key = self.aspect or self._choose(columns.aspect, "aspect", "--aspect-field")
        value = _get(record, key) if key else None
        if isinstance(value, list):
            return value, True
        if value in (None, "") and key == "aspects" and not self.aspect:
            key, value = "aspect", record.fields.get("aspect")
        if key is None or value is None or value is _ABSENT or (isinstance(value, str) and not value.strip()):
            return None, False
        if isinstance(value, str) and not value.startswith(('["', "['", "[{", "[]")) and not _is_plural(key):
            return [value], False
        return aspects.read_list(value), True

    def _read_label(self, record: Record, columns: Columns, task: Task) -> Any:
        """The record's label: None for an explicit null, and _ABSENT if there is none or it is blank."""
        key = self.label or self._choose(columns.label, "label", "--label-field")
        value = _get(record, key) if key else _ABSENT
        return value if value is None or value is _ABSENT else self._labels.read(value, task) or _ABSENT

    def _gold_item(self, item: dict[str, Any], texts: Sequence[Text]) -> Gold:
        label = self._labels.read(next(item[key] for key in _ITEM_LABELS if key in item), "absa")
        term, span, field = aspects.read_item(item, texts) or (None, None, item.get("field"))
        text = texts[0] if field is None else aspects.text_named(field, texts)
        opinions = aspects.read_opinions(item.get("opinions"), text)
        return Gold(term, span, label, field if term else text.field, opinions, aspects.read_scores(item.get("scores")))

    def _predicted_gold(self, record: Record, texts: Sequence[Text], task: Task) -> list[Gold] | None:
        value = _get(record, self.label or LABEL_COLUMN)
        if value is _ABSENT or (label := self._labels.read(value, task)) is None:
            return None
        if query := _predicted_query(record, texts):
            return [Gold(query.term, query.span, label, query.field)]
        return [Gold(None, None, label, texts[0].field)]


def _columns(record: Record) -> Columns:
    keys = tuple(record.fields)
    return _cached_columns(keys) if len(keys) < _MAX_CACHED_KEYS else find_columns(keys)


def _get(record: Record, name: str) -> Any:
    try:
        return lookup(record.fields, name)
    except KeyError:
        return _ABSENT


def _choices(record: Record, option: str) -> str:
    return f". The fields are: {list_keys(record.fields)}. Name the right one with {option} FIELD"


def _read_text(name: str, value: Any) -> str:
    if value is None or value is _ABSENT:
        value = ""
    if not isinstance(value, str):
        kind = {dict: "an object", list: "a list", bool: "true or false"}.get(type(value), "a number")
        hint = f"; name a part of it with --text {name}.KEY" if isinstance(value, dict) else ""
        if isinstance(value, list):
            hint = f"; if those are the records, unwrap them with: jq -c '.{name}[]'"
        raise BadRecord(f"the field {name!r} must be a string, and is {kind}{hint}")
    if len(value) > MAX_TEXT_CHARACTERS:
        raise BadRecord(f"the text has {len(value):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}")
    return value


def _is_plural(key: str) -> bool:
    return _fold(key).endswith(("aspects", "terms"))


def _is_labelled(item: Any) -> bool:
    return isinstance(item, dict) and ("polarity" in item or not item.keys().isdisjoint(_ITEM_LABELS))


def _record_span(record: Record, columns: Columns) -> Span | None:
    """Columns such as `start` and `end` may hold dates or places, and are then none of our business."""
    if columns.offsets is None:
        return None
    start, end = record.fields[columns.offsets[0]], record.fields[columns.offsets[1]]
    return aspects.read_span(start, end) if aspects.is_offset(start) or aspects.is_offset(end) else None


def _predicted_query(record: Record, texts: Sequence[Text]) -> Query | None:
    """The aspect of a row that `--format csv` wrote, which a spreadsheet and its user may have changed."""
    start, end, term, query, field = (
        record.fields.get(PREFIX + name) for name in ("start", "end", "term", "query", "field")
    )
    if not (term or query):
        return None
    text = aspects.text_named(field, texts) if field else texts[0]
    span = aspects.read_span(start, end) if term else None
    if span and isinstance(term, str):
        span = refit_span(text.text, term, span)
    return aspects.read_query(term or query, span, field or None, texts)
