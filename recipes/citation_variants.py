"""New unlabelled citation sentences from old ones, for the teacher to label."""

import random
import re
from collections.abc import Iterator, Sequence

from senttool.markers import find_markers

_CLAUSE_START = re.compile(r"(?<=[,;]) | (?=(?:but|whereas|while|which|who|although|that|with|than|in) )")
_WORD = re.compile(r"\b[a-z]{3,}\b")
_LONGEST = 260


def variants(texts: Sequence[str], count: int, rng: random.Random) -> Iterator[str]:
    """Halves of two sentences joined, lone halves, and sentences with some words swapped for others."""
    texts = [text for text in texts if len(text) < _LONGEST]
    cut = [(text, cuts) for text in texts if (cuts := _cuts(text))]
    words = [word for text in texts for word in _WORD.findall(text) if len(word) > 4]

    def half(side: int) -> str:
        text, cuts = rng.choice(cut)
        at = rng.choice(cuts)
        return text[at:] if side else text[:at]

    def swapped(match: re.Match[str]) -> str:
        return rng.choice(words) if len(match[0]) > 4 and rng.random() < 0.25 else match[0]

    makers = (
        lambda: half(0) + half(1),
        lambda: half(0) + half(1),
        lambda: half(rng.randrange(2)).strip(" ,;"),
        lambda: _WORD.sub(swapped, rng.choice(texts)),
    )
    while count:
        text = rng.choice(makers)()
        if 30 < len(text) < _LONGEST and find_markers(text):
            count -= 1
            yield text


def _cuts(text: str) -> list[int]:
    """Where a clause or phrase starts, outside markers and away from the ends."""
    markers = find_markers(text)
    starts = (match.start() for match in _CLAUSE_START.finditer(text, 15, len(text) - 15))
    return [at for at in starts if not any(start <= at < end for start, end in markers)]
