"""The backend for citations: the marker is the span, and without one the whole text is."""

from collections.abc import Sequence

import numpy as np

from senttool.atp.passages import Bounds, Passage, citation_passages, passage_index
from senttool.atp.reading import Job, SentenceReader
from senttool.backend import Judgement, Request
from senttool.records import Span


class CitationBackend:
    def __init__(self, reader: SentenceReader) -> None:
        self._reader = reader

    def judge(
        self, requests: Sequence[Request], *, explain: bool = False, aspect_threshold: float | None = None
    ) -> list[list[Judgement]]:
        plans = []
        for text, spans in requests:
            passages = citation_passages(text, self._reader.settings.window)
            plans.append([(span, marked_parts(passages, span)) for span in ([None] if spans is None else spans)])
        readings = self._reader.read([_job(*part) for plan in plans for _, parts in plan for part in parts])
        results = []
        for plan in plans:
            judgements = []
            for span, parts in plan:
                sizes = [len(passage.words) for passage, _ in parts]
                each = [readings[_job(*part)][0].logits for part in parts]
                logits = each[0] if len(each) == 1 else np.average(each, axis=0, weights=sizes).tolist()
                judgements.append(Judgement(span, logits))
            results.append(judgements)
        return results


def marked_parts(passages: Sequence[Passage], marker: Span | None) -> list[tuple[Passage, Bounds]]:
    """The marker's passage and words or, without a marker, every passage as a whole."""
    if marker is None:
        return [(passage, (0, len(passage.words))) for passage in passages]
    passage = passages[passage_index(passages, marker)]
    return [(passage, passage.bounds(marker))]


def _job(passage: Passage, bounds: Bounds) -> Job:
    return Job(passage.forms, (bounds,))
