"""What a record asks of a model, and how the answer joins the record.

`ask` and `attach` run beside the reader. `Annotator` holds the model, and may run in another process.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from senttool.backend import Backend, Judgement, Request
from senttool.bundle import Bundle
from senttool.errors import BadRecord, UsageError
from senttool.fields import Fields
from senttool.items import Item, ItemBuilder, unjudged_item
from senttool.language import is_foreign
from senttool.loading import load_backend
from senttool.ordered import Work
from senttool.records import ERROR_KEY, PREDICTION_KEY, SKIPPED_KEY, Query, Record, Span, Text
from senttool.terms import locate

NOT_ENGLISH = "not English"


@dataclass(frozen=True)
class Settings:
    """`given` asks for the aspects that each record names, and `terms` for those terms in every record."""

    given: bool = False
    terms: tuple[str, ...] = ()
    explain: bool = False
    min_confidence: float = 0.0
    aspect_threshold: float | None = None
    check_language: bool = True
    into: str = PREDICTION_KEY

    def __post_init__(self) -> None:
        if not self.into or self.into in (ERROR_KEY, SKIPPED_KEY):
            raise UsageError(f"the prediction cannot go into the key {self.into!r}. Choose another --into KEY.")
        for name, value in (("--min-confidence", self.min_confidence), ("--aspect-threshold", self.aspect_threshold)):
            if value is not None and not 0 <= value <= 1:
                raise UsageError(f"{name} is a probability. Give a number from 0 to 1, not {value}.")


class Question(NamedTuple):
    """The part of a record that a model needs. `find` asks it to find aspects, before it judges `queries`."""

    texts: list[Text]
    find: bool = False
    queries: Sequence[Query] = ()
    marker: Span | None = None


class Answer(NamedTuple):
    items: list[Item]
    skipped: bool


class Place(NamedTuple):
    """What one item is about. No `text` means that the query does not occur."""

    text: Text | None
    span: Span | None
    query: str | None = None


def ask(record: Record, task: str, fields: Fields, settings: Settings) -> Question | None:
    """The record's question, or None if the record is bad, which it then says itself."""
    if record.error is not None:
        return None
    try:
        if settings.into in record.fields:
            raise BadRecord(f"the record already has `{settings.into}`. Choose another key with --into KEY")
        texts = fields.texts(record)
        if task == "citation":
            if len(texts) > 1:
                raise UsageError("a citation stands in one text. Give --text once.")
            return Question(texts, marker=fields.marker(record, texts[0]))
        named = fields.queries(record, texts) if settings.given else None
    except BadRecord as error:
        record.fail(str(error))
        return None
    find = named is None and (settings.given or not settings.terms)
    return Question(texts, find, [*(named or ()), *map(Query, settings.terms)])


def as_work(
    records: Iterable[Record], task: str, fields: Fields, settings: Settings, on_unnamed: Callable[[], object]
) -> Iterator[Work]:
    """Each record with its question. `on_unnamed` is called for one that was to name its aspects and names none."""
    for record in records:
        question = ask(record, task, fields, settings)
        if question and question.find and settings.given:
            on_unnamed()
        yield Work(record, question, sum(len(text.text) for text in question.texts) if question else 0)


def named_places(question: Question) -> list[Place]:
    """Each occurrence of each query, in the order asked."""
    places: list[Place] = []
    for query in question.queries:
        found = [Place(text, span, query.term) for text, span in locate(query, question.texts)]
        places += found or [Place(None, None, query.term)]
    return places


def attach(record: Record, answer: Answer, settings: Settings) -> None:
    record.add(settings.into, answer.items)
    if answer.skipped and SKIPPED_KEY not in record.fields:
        record.add(SKIPPED_KEY, NOT_ENGLISH)


class Annotator:
    """Answers batches of questions with one model: `backend` if it is already loaded."""

    def __init__(self, bundle: Bundle, settings: Settings, device: str = "cpu", backend: Backend | None = None) -> None:
        self._bundle, self._settings = bundle, settings
        self._builder = ItemBuilder(bundle, settings.min_confidence)
        self._checks_language = settings.check_language and bundle.meta.get("language") == "en"
        self._backend = backend or load_backend(bundle, device)

    def __call__(self, questions: Sequence[Question]) -> list[Answer]:
        plans = [(question, self._places(question), self._skips(question)) for question in questions]
        requests = [
            request for question, places, skipped in plans if not skipped for request in _requests(question, places)
        ]
        replies = iter(self._judge(requests))
        return [
            Answer(self._items(question, places, None if skipped else replies), skipped)
            for question, places, skipped in plans
        ]

    def _judge(self, requests: list[Request]) -> list[list[Judgement]]:
        if not requests:
            return []
        explain, threshold = self._settings.explain, self._settings.aspect_threshold
        return self._backend.judge(requests, explain=explain, aspect_threshold=threshold)

    def _skips(self, question: Question) -> bool:
        return self._checks_language and is_foreign("\n".join(text.text for text in question.texts))

    def _places(self, question: Question) -> list[Place]:
        if self._bundle.meta["task"] == "citation":
            return [Place(question.texts[0], question.marker)]
        return named_places(question)

    def _items(self, question: Question, places: list[Place], replies: Iterator[list[Judgement]] | None) -> list[Item]:
        """Take this question's replies, in the order of `_requests`."""
        items: list[Item] = []
        judgements: dict[Text | None, Iterator[Judgement]] = {}
        if replies is not None:
            for text, spans in _wanted(question, places):
                if spans is None:
                    items += [self._builder.build(text, judgement) for judgement in next(replies)]
                else:
                    judgements[text] = iter(next(replies))
        for text_, span, query in places:
            if text_ is not None and text_ in judgements:
                item = self._builder.build(text_, next(judgements[text_]))
            else:
                item = unjudged_item(text_, span)
                if text_ is None and any(text.field for text in question.texts):
                    item["field"] = None
            if query is not None:
                item["query"] = query
            items.append(item)
        return items


def _wanted(question: Question, places: list[Place]) -> Iterator[tuple[Text, list[Span | None] | None]]:
    """Each text that has words, with the spans to judge in it, or None to find them."""
    for text in question.texts:
        if text.text and not text.text.isspace():
            if question.find:
                yield text, None
            if spans := [place.span for place in places if place.text == text]:
                yield text, spans


def _requests(question: Question, places: list[Place]) -> list[Request]:
    return [Request(text.text, spans) for text, spans in _wanted(question, places)]
