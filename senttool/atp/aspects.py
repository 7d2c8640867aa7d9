"""The backend for aspects: a text is judged by sentence, with offsets into the whole."""

from collections import defaultdict
from collections.abc import Sequence

from senttool.atp.decoding import DEFAULT_THRESHOLD, Reading
from senttool.atp.passages import Bounds, Passage, passage_index, review_passages
from senttool.atp.reading import Job, SentenceReader
from senttool.backend import Judgement, Request
from senttool.errors import UsageError
from senttool.records import Span

Place = tuple[Passage, Job, int | None]
"""Where a request's answers will stand: in a job's readings, at one index or (None) all of them."""


class AspectBackend:
    def __init__(self, reader: SentenceReader) -> None:
        self._reader = reader
        self._settings = reader.settings

    def judge(
        self, requests: Sequence[Request], *, explain: bool = False, aspect_threshold: float | None = None
    ) -> list[list[Judgement]]:
        threshold = DEFAULT_THRESHOLD if aspect_threshold is None else aspect_threshold
        plans = [
            self._plan_finding(text, threshold)
            if spans is None
            else plan_given(text, [span or (0, len(text)) for span in spans], self._settings.window)
            for text, spans in requests
        ]
        readings = self._reader.read([job for plan in plans for _, job, _ in plan])
        results = []
        for request, plan in zip(requests, plans, strict=True):
            judgements = [
                self._judgement(passage, reading, explain)
                for passage, job, index in plan
                for reading in (readings[job] if index is None else [readings[job][index]])
            ]
            for judgement, span in zip(judgements, request.spans or (), strict=False):
                judgement.span = span
            results.append(judgements)
        return results

    def _plan_finding(self, text: str, threshold: float) -> list[Place]:
        if not self._settings.finds_aspects:
            raise UsageError(
                "this model cannot find aspects, as its training rows named only some of each text's. "
                "Use --aspect with records that all name theirs, or train on `aspects` lists or from the shipped model."
            )
        passages = review_passages(text, (), self._settings.window)
        return [(passage, Job(passage.forms, None, threshold), None) for passage in passages]

    def _judgement(self, passage: Passage, reading: Reading, explain: bool) -> Judgement:
        weights = zip(passage.words, reading.attention.tolist(), strict=True) if explain else None
        return Judgement(
            reading.bounds and passage.span(reading.bounds),
            reading.logits,
            None if weights is None else [(start, end, weight) for (start, end), weight in weights],
            [passage.span(opinion) for opinion in reading.opinions] if self._settings.marks_opinions else None,
            reading.aspect_confidence,
        )


def plan_given(text: str, spans: Sequence[Span], window: int) -> list[Place]:
    """A place for each span. Only the sentences that hold one are read."""
    passages = review_passages(text, spans, window) if spans else []
    asked: dict[int, dict[Bounds, int]] = defaultdict(dict)
    slots = []
    for span in spans:
        at = passage_index(passages, span)
        slots.append((at, asked[at].setdefault(passages[at].bounds(span), len(asked[at]))))
    jobs = {at: Job(passages[at].forms, tuple(bounds)) for at, bounds in asked.items()}
    return [(passages[at], jobs[at], index) for at, index in slots]
