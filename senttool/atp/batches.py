"""Which lessons an epoch holds, and in what batches."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from senttool.atp.lessons import Lesson
from senttool.atp.settings import Settings

REHEARSED_PER_NEW = 2
_SORTED_TOGETHER = 4000  # lessons; sorting within such pools saves padding and keeps the order random
_COMMON_PER_RARE = 2


def epoch_batches(
    lessons: Sequence[Lesson], rehearsal: Sequence[Lesson], settings: Settings, rng: random.Random
) -> list[list[Lesson]]:
    chosen = {"none": _all, "upsample": _upsampled, "undersample": _undersampled}[settings.sampling](lessons, rng)
    chosen += rng.sample(rehearsal, min(len(rehearsal), REHEARSED_PER_NEW * len(chosen)))
    rng.shuffle(chosen)
    batches = [
        batch
        for start in range(0, len(chosen), _SORTED_TOGETHER)
        for batch in sorted_batches(chosen[start : start + _SORTED_TOGETHER], settings.batch_size)
    ]
    rng.shuffle(batches)
    return batches


def sorted_batches(lessons: Sequence[Lesson], size: int) -> Iterator[list[Lesson]]:
    """Lessons of like length, about `size` judged spans at a time."""
    batch: list[Lesson] = []
    spans = 0
    for lesson in sorted(lessons, key=_rough_pieces):
        batch.append(lesson)
        spans += len(lesson.bounds) or 1
        if spans >= size:
            yield batch
            batch, spans = [], 0
    if batch:
        yield batch


def _rough_pieces(lesson: Lesson) -> float:
    return sum(1 + (len(form) > 8) / 2 + ("'" in form) for form in lesson.forms)


def _all(lessons: Sequence[Lesson], _rng: random.Random) -> list[Lesson]:
    return list(lessons)


def _upsampled(lessons: Sequence[Lesson], rng: random.Random) -> list[Lesson]:
    """Repeat the spans of the rarest class until it is as large as the next."""
    counts = _class_counts(lessons).most_common()
    if len(counts) < 2:
        return list(lessons)
    (_, wanted), (rarest, present) = counts[-2:]
    rare = [_one_span(lesson, at) for lesson in lessons for at, label in enumerate(_labels(lesson)) if label == rarest]
    return [*lessons, *rng.choices(rare, k=wanted - present)]


def _undersampled(lessons: Sequence[Lesson], rng: random.Random) -> list[Lesson]:
    """Every sentence with a rarer class, and a new sample of those that hold only the commonest."""
    commonest = {label for label, _ in _class_counts(lessons).most_common(1)}
    rare = [lesson for lesson in lessons if set(_labels(lesson)) != commonest]
    common = [lesson for lesson in lessons if set(_labels(lesson)) == commonest]
    return rare + rng.sample(common, min(len(common), _COMMON_PER_RARE * len(rare) or len(common)))


def _one_span(lesson: Lesson, at: int) -> Lesson:
    only = slice(at, at + 1)
    tree = None if lesson.tree is None else lesson.tree[only]
    spans = {"bounds": lesson.bounds[only], "classes": lesson.classes[only], "links": lesson.links[only]}
    return replace(lesson, tags=np.zeros_like(lesson.tags), tree=tree, **spans)  # type: ignore[arg-type]


def _labels(lesson: Lesson) -> list[int]:
    return [classes.index(max(classes)) for classes in lesson.classes]


def _class_counts(lessons: Sequence[Lesson]) -> Counter[int]:
    return Counter(label for lesson in lessons for label in _labels(lesson))
