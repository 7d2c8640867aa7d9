"""The TF-IDF backend. It needs only NumPy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from senttool.backend import Judgement, Request
from senttool.bundle import Bundle
from senttool.explanation import leave_out_weights
from senttool.records import Span
from senttool.tfidf.model import Model
from senttool.tfidf.tokens import passages, token_spans, tokenize


class _Citation(NamedTuple):
    text: str
    marker: Span | None
    tokens: list[str]
    passages: list[slice]


class TfidfBackend:
    """Judges a citation by the mean logits of its passages. `bias` is the calibration's: it decides what to explain."""

    def __init__(self, model: Model, bias: Sequence[float]) -> None:
        self._model = model
        self._bias = bias

    def judge(
        self, requests: Sequence[Request], *, explain: bool = False, aspect_threshold: float | None = None
    ) -> list[list[Judgement]]:
        asked = [[_read(text, marker) for marker in ([None] if spans is None else spans)] for text, spans in requests]
        documents = (one.tokens[run] for citations in asked for one in citations for run in one.passages)
        rows = iter(self._model.logits(documents).tolist())
        return [[self._judge(citation, rows, explain) for citation in citations] for citations in asked]

    def _judge(self, citation: _Citation, rows: Iterator[list[float]], explain: bool) -> Judgement:
        own = [next(rows) for _ in citation.passages]
        logits = own[0] if len(own) == 1 else np.mean(own, axis=0).tolist()
        return Judgement(citation.marker, logits, self._explain(citation, np.array(own)) if explain else None)

    def _explain(self, citation: _Citation, passage_logits: np.ndarray) -> list[tuple[int, int, float]]:
        runs = citation.passages
        places = [(passage, at) for passage, run in enumerate(runs) for at in range(run.start, run.stop)]
        shortened = self._model.logits(
            citation.tokens[runs[passage].start : at] + citation.tokens[at + 1 : runs[passage].stop]
            for passage, at in places
        )
        weights = leave_out_weights(passage_logits, shortened, [passage for passage, _ in places], self._bias)
        spans = token_spans(citation.text, citation.marker)
        return [(*spans[at], weight) for (_, at), weight in zip(places, weights, strict=True)]


def load(bundle: Bundle) -> TfidfBackend:
    return TfidfBackend(Model.load(bundle), bundle.meta["calibration"]["bias"])


def _read(text: str, marker: Span | None) -> _Citation:
    tokens = tokenize(text, marker)
    return _Citation(text, marker, tokens, passages(text, marker, tokens))
