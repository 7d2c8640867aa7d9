"""Records in, records with `syntax` out: tokens, trees, and each aspect's distances."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import orjson

from senttool.annotator import Annotator, Place, Question, Settings, as_work, named_places
from senttool.atp.passages import Passage, passage_index, review_passages
from senttool.bundle import open_bundle
from senttool.fields import Fields
from senttool.ordered import map_in_order
from senttool.records import Record, Text
from senttool.syntax import Parser, Tree, import_spacy_without_torch
from senttool.trees import tree_distances
from senttool.workers import local_pool

LONGEST_SENTENCE = 96
"""A longer run of words is parsed in parts, which bounds each aspect's list of distances."""
_BATCH_CHARACTERS = 12_000
_SENTENCES_AT_ONCE = 256


def parse_records(
    records: Iterable[Record],
    fields: Fields,
    settings: Settings,
    *,
    parser: str | None = None,
    model: str | None = None,
    jobs: int | None = 1,
    on_unnamed: Callable[[], object] = lambda: None,
) -> Generator[Record, None, None]:
    """Yield each record, in order, with its error or its syntax, which is already JSON (an `orjson.Fragment`).

    `model` finds the aspects where `settings` and the record name none.
    """
    works = as_work(records, "absa", fields, settings, on_unnamed)
    open_pool = local_pool(partial(SyntaxAnnotator, parser, model), jobs)
    with closing(map_in_order(works, open_pool, _BATCH_CHARACTERS)) as answered:
        for record, syntax in answered:
            if syntax is not None:
                record.add(settings.into, orjson.Fragment(syntax))
            yield record


class SyntaxAnnotator:
    """Gives each question's `syntax` as JSON, which is smaller than its objects and quicker to send."""

    def __init__(self, parser: str | None, model: str | None) -> None:
        if parser is None:
            import_spacy_without_torch()
        self._parser, self._model = Parser(parser), model

    def __call__(self, questions: Sequence[Question]) -> list[bytes]:
        aspects = [self._aspects(question) for question in questions]
        passages = [
            {text: _passages(text, own) for text in question.texts}
            for question, own in zip(questions, aspects, strict=True)
        ]
        trees = self._trees(passage for by_text in passages for passage in chain(*by_text.values()))
        return [_syntax(by_text, own, trees) for by_text, own in zip(passages, aspects, strict=True)]

    @cached_property
    def _finder(self) -> Annotator:
        return Annotator(open_bundle(self._model, "absa"), Settings())

    def _aspects(self, question: Question) -> list[Place]:
        aspects = []
        if question.find:
            texts = {text.field: text for text in question.texts}
            items = self._finder([Question(question.texts, find=True)])[0].items
            for item in items:
                if item["start"] is not None and item["end"] is not None:
                    aspects.append(Place(texts[item.get("field")], (item["start"], item["end"])))
        return aspects + named_places(question)

    def _trees(self, passages: Iterator[Passage]) -> Iterator[Tree]:
        while batch := list(islice(passages, _SENTENCES_AT_ONCE)):
            yield from self._parser.trees([[form.lstrip(" ") or form for form in passage.forms] for passage in batch])


def _passages(text: Text, aspects: Sequence[Place]) -> list[Passage]:
    spans = [aspect.span for aspect in aspects if aspect.span and aspect.text == text]
    return review_passages(text.text, spans, LONGEST_SENTENCE)


def _syntax(passages: dict[Text, list[Passage]], aspects: Sequence[Place], trees: Iterator[Tree]) -> bytes:
    """Take the trees of these passages from `trees`."""
    tokens, sentences, count = [], [], 0
    parsed: dict[Text, list[tuple[int, Tree]]] = {text: [] for text in passages}
    for text, own in passages.items():
        for passage, tree in zip(own, trees, strict=False):
            tokens.append(orjson.dumps(_tokens(text, passage, tree, count))[1:-1])
            sentences.append(count)
            parsed[text].append((count, tree))
            count += len(passage.words)
    described, distances = [], []
    for text_, span, query in aspects:
        aspect: dict[str, Any] = dict.fromkeys(("term", "start", "end", "first_token"))
        steps = None
        if text_ is not None and span is not None:
            at = passage_index(passages[text_], span)
            first, tree = parsed[text_][at]
            aspect = {"term": text_.text[span[0] : span[1]], "start": span[0], "end": span[1], "first_token": first}
            aspect |= _field(text_)
            steps = tree_distances(tree.heads, range(*passages[text_][at].bounds(span)))
        described.append(aspect if query is None else aspect | {"query": query})
        distances.append(steps)
    joined = orjson.Fragment(b"[%b]" % b",".join(tokens))
    return orjson.dumps({"tokens": joined, "sentences": sentences, "aspects": described, "distances": distances})


def _tokens(text: Text, passage: Passage, tree: Tree, first: int) -> list[dict[str, Any]]:
    field = _field(text)
    return [
        {"text": text.text[start:end], "start": start, "end": end, "head": first + head, "dep": dep, **field}
        for (start, end), head, dep in zip(passage.words, *tree, strict=True)
    ]


def _field(text: Text) -> dict[str, str]:
    return {} if text.field is None else {"field": text.field}
