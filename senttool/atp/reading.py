"""Runs sentences through an engine, and remembers recent ones."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from senttool.atp.decoding import (
    ASPECT,
    DEFAULT_THRESHOLD,
    OPINION,
    Reading,
    found_readings,
    given_readings,
    tagged_spans,
)
from senttool.atp.distances import distance_rows, parse_heads
from senttool.atp.engine import Engine, Question
from senttool.atp.passages import Bounds, Forms
from senttool.atp.settings import Settings

_REMEMBERED_SENTENCES = 4096


class Job(NamedTuple):
    """A sentence and the spans to judge in it, or None to find those that reach `threshold`."""

    forms: Forms
    spans: tuple[Bounds, ...] | None
    threshold: float = DEFAULT_THRESHOLD


class SentenceReader:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.settings = settings
        self._engine = engine
        self._recent: OrderedDict[Job, list[Reading]] = OrderedDict()

    def read(self, jobs: Sequence[Job]) -> dict[Job, list[Reading]]:
        """Each job's readings. Equal jobs are done once."""
        done = {job: self._recent.pop(job) for job in jobs if job in self._recent}
        new = [job for job in dict.fromkeys(jobs) if job not in done]
        step = self._engine.sentences_at_once
        for start in range(0, len(new), step):
            done |= self._read_new(new[start : start + step])
        self._recent |= done
        while len(self._recent) > _REMEMBERED_SENTENCES:
            self._recent.popitem(last=False)
        return done

    def _read_new(self, jobs: Sequence[Job]) -> dict[Job, list[Reading]]:
        sentences = [job.forms for job in jobs]
        heads = parse_heads(sentences) if self.settings.uses_tree else None
        tagged, questions = [], []
        for at, (job, (states, tags)) in enumerate(zip(jobs, self._engine.encode(sentences), strict=True)):
            opinions = list(tagged_spans(tags[:, OPINION], job.forms)) if self.settings.marks_opinions else []
            aspects = tagged_spans(tags[:, ASPECT], job.forms, job.threshold) if job.spans is None else {}
            if spans := job.spans or [*aspects, *opinions]:
                tagged.append((job, aspects, opinions))
                questions.append(Question(states, spans, distance_rows(heads[at], spans) if heads else None))
        readings: dict[Job, list[Reading]] = {job: [] for job in jobs}
        for (job, aspects, opinions), answer in zip(tagged, self._engine.answer(questions), strict=True):
            if job.spans:
                readings[job] = given_readings(job.spans, opinions, answer)
            else:
                readings[job] = found_readings(aspects, opinions, answer)
        return readings
