"""From a sentence's tag and link scores to its aspects and opinions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from senttool.atp.engine import Answer
from senttool.atp.passages import Bounds, Forms

ASPECT, OPINION = 0, 1
OUTSIDE, FIRST, FURTHER = 0, 1, 2
DEFAULT_THRESHOLD = 0.5
_WEAK_LINK = -1.5
"""An opinion that no aspect claims goes to the likeliest one if its link's logit is above this."""


class Reading(NamedTuple):
    """A judged item of a sentence, in word indices. `bounds` is None for an opinion without an aspect."""

    bounds: Bounds | None
    logits: list[float]
    attention: np.ndarray
    opinions: list[Bounds]
    aspect_confidence: float | None = None


def tagged_spans(tags: np.ndarray, forms: Forms, threshold: float = DEFAULT_THRESHOLD) -> dict[Bounds, float]:
    """The spans in one row of tags [words, 3] whose words are, on average, at least `threshold` likely to be in one."""
    most_outside = 1 - min(threshold, DEFAULT_THRESHOLD)
    runs: list[tuple[int, list[float]]] = []
    in_run = False
    for at, (outside, first, further) in enumerate(tags.tolist()):
        if outside > most_outside:
            in_run = False
        elif in_run and further >= first:
            runs[-1][1].append(1 - outside)
        else:
            runs.append((at, [1 - outside]))
            in_run = True
    spans = {}
    for start, chances in runs:
        end, chance = start + len(chances), sum(chances) / len(chances)
        if chance >= threshold and not all(_is_punctuation(form) for form in forms[start:end]):
            spans[start, end] = chance
    return spans


def given_readings(aspects: Sequence[Bounds], opinions: Sequence[Bounds], answer: Answer) -> list[Reading]:
    links = _link_strengths(answer.links, opinions)
    return [
        Reading(bounds, logits, attention, [span for span, link in zip(opinions, own, strict=True) if link > 0])
        for bounds, logits, attention, own in zip(aspects, answer.logits.tolist(), answer.attention, links, strict=True)
    ]


def found_readings(aspects: dict[Bounds, float], opinions: Sequence[Bounds], answer: Answer) -> list[Reading]:
    """Items in text order. `answer` has a row for each aspect and then for each opinion."""
    logits = answer.logits.tolist()
    readings = [
        Reading(bounds, logits[row], answer.attention[row], [], chance)
        for row, (bounds, chance) in enumerate(aspects.items())
    ]
    links = _link_strengths(answer.links[: len(aspects)], opinions)
    for column, opinion in enumerate(opinions):
        strengths = [own[column] for own in links]
        owners = [row for row, strength in enumerate(strengths) if strength > 0]
        if not owners and max(strengths, default=_WEAK_LINK) > _WEAK_LINK:
            owners = [strengths.index(max(strengths))]
        for row in owners:
            readings[row].opinions.append(opinion)
        if not owners:
            row = len(aspects) + column
            readings.append(Reading(None, logits[row], answer.attention[row], [opinion]))
    return sorted(readings, key=lambda reading: reading.bounds or reading.opinions[0])


def _link_strengths(links: np.ndarray, opinions: Sequence[Bounds]) -> list[list[float]]:
    return [[sum(row[start:end]) / (end - start) for start, end in opinions] for row in links.tolist()]


def _is_punctuation(form: str) -> bool:
    return form.isascii() and not any(character.isalnum() for character in form)
