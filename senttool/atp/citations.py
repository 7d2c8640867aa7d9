"""The backend for citations: the marker is the span, and without one the whole text is."""

from collections.abc import Sequence

import numpy as np

from senttool.atp.passages import Bounds, Passage, citation_passages, passage_index
from senttool.atp.reading import Job, SentenceReader
from senttool.backend import Judgement, Request
from senttool.explanation import leave_out_weights
from senttool.records import Span

Part = tuple[Passage, Bounds]


class CitationBackend:
    """Judges a citation by the mean logits of its passages. `bias` is the calibration's: it decides what to explain."""

    def __init__(self, reader: SentenceReader, bias: Sequence[float]) -> None:
        self._reader = reader
        self._bias = bias

    def judge(
        self, requests: Sequence[Request], *, explain: bool = False, aspect_threshold: float | None = None
    ) -> list[list[Judgement]]:
        plans = []
        for text, spans in requests:
            passages = citation_passages(text, self._reader.settings.window)
            plans.append([(span, marked_parts(passages, span)) for span in ([None] if spans is None else spans)])
        rows = iter(self._logits([_job(part) for plan in plans for _, parts in plan for part in parts]))
        return [
            [self._judgement(span, parts, np.array([next(rows) for _ in parts]), explain) for span, parts in plan]
            for plan in plans
        ]

    def _logits(self, jobs: Sequence[Job]) -> list[list[float]]:
        readings = self._reader.read(jobs)
        return [readings[job][0].logits for job in jobs]

    def _judgement(self, span: Span | None, parts: Sequence[Part], logits: np.ndarray, explain: bool) -> Judgement:
        judgement = Judgement(span, logits.mean(axis=0).tolist())
        if explain:
            words = [(at, word) for at, (passage, _) in enumerate(parts) for word in passage.words]
            shortened = [self._logits([_job_without(part, at) for at in range(len(part[0].words))]) for part in parts]
            weights = leave_out_weights(logits, np.concatenate(shortened), [at for at, _ in words], self._bias)
            judgement.attention = [(*word, weight) for (_, word), weight in zip(words, weights, strict=True)]
        return judgement


def marked_parts(passages: Sequence[Passage], marker: Span | None) -> list[Part]:
    """The marker's passage and words or, without a marker, every passage as a whole."""
    if marker is None:
        return [(passage, (0, len(passage.words))) for passage in passages]
    passage = passages[passage_index(passages, marker)]
    return [(passage, passage.bounds(marker))]


def _job(part: Part) -> Job:
    return Job(part[0].forms, (part[1],))


def _job_without(part: Part, word: int) -> Job:
    """A marker of one word stays: without it, there would be nothing to judge."""
    (_, forms), (start, end) = part
    if (start, end) == (word, word + 1):
        return _job(part)
    return Job(forms[:word] + forms[word + 1 :], ((start - (word < start), end - (word < end)),))
