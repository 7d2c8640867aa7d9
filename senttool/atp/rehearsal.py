"""Keeps a model that is being adapted from forgetting: where new data is silent, its old answers are the target."""

from collections.abc import Sequence

import numpy as np

from senttool.atp.aspects import AspectBackend
from senttool.atp.lessons import Lesson, make_lessons
from senttool.atp.loading import CPU_BATCH_SIZE
from senttool.atp.network import Network
from senttool.atp.reading import SentenceReader
from senttool.atp.settings import Settings
from senttool.atp.torch_engine import TorchEngine
from senttool.backend import Judgement, Request
from senttool.records import LABELS
from senttool.training.calibration import probabilities
from senttool.training.examples import Example, Target

_UNCALIBRATED = {"temperature": 1.0, "bias": 0.0}


def rehearsal_lessons(network: Network, settings: Settings, texts: Sequence[str]) -> list[Lesson]:
    """What the network now finds in `texts`, with its own probabilities as the labels."""
    backend = AspectBackend(SentenceReader(TorchEngine(network, CPU_BATCH_SIZE), settings))
    answers = backend.judge([Request(text, None) for text in texts])
    examples = [Example(text, list(map(_target, found))) for text, found in zip(texts, answers, strict=True)]
    lessons = make_lessons(examples, "absa", settings)
    for lesson in lessons:
        lesson.tags[:] = 0
    keep_known_tags(network, lessons)
    return lessons


def keep_known_tags(network: Network, lessons: Sequence[Lesson]) -> None:
    """Where a lesson does not say what a word is, ask for the tags that the network gives it now."""
    engine = TorchEngine(network, CPU_BATCH_SIZE)
    partial = [lesson for lesson in lessons if not lesson.tags.any(-1).all()]
    for start in range(0, len(partial), engine.sentences_at_once):
        some = partial[start : start + engine.sentences_at_once]
        for lesson, encoded in zip(some, engine.encode([lesson.forms for lesson in some]), strict=True):
            unknown = ~lesson.tags.any(-1)
            lesson.tags[unknown] = encoded.tags[unknown]


def _target(judgement: Judgement) -> Target:
    chances = probabilities(np.array([judgement.logits]), _UNCALIBRATED)[0].tolist()
    opinions = None if judgement.opinions is None else tuple(judgement.opinions)
    return Target(judgement.span, None, opinions, dict(zip(LABELS["absa"], chances, strict=True)))
