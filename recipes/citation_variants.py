"""New citation sentences from old ones."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from corpora import Row

from senttool.markers import find_markers

_CLAUSE_START = re.compile(r"(?<=[,;]) | (?=(?:but|whereas|while|which|who|although|that|with|than|in) )")
_WORD = re.compile(r"\b[a-z]{3,}\b")
_LONGEST = 260
_JOINTS = (", but ", ", but ", ", whereas ", ", while ", "; ", ", and ", ", although ", "; however, ")


def variants(texts: Sequence[str], count: int, rng: random.Random) -> Iterator[str]:
    """For a teacher to label: halves of two sentences joined, lone halves, and sentences with some words swapped."""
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


def contrasts(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[Row]:
    """Two short sentences with different labels joined into one, as a row for each one's only marker."""
    short: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        if len(row["text"]) < 125 and len(find_markers(row["text"])) == 1:
            short[row["label"]].append(row["text"].rstrip(". "))
    for _ in range(count):
        labels = rng.sample(sorted(short), 2)
        first, second = (rng.choice(short[label]) for label in labels)
        if find_markers(second)[0][0] > 0:
            second = second[0].lower() + second[1:]
        text = f"{first}{rng.choice(_JOINTS)}{second}."
        if len(markers := find_markers(text)) == 2:
            for (start, end), label in zip(markers, labels, strict=True):
                yield {"text": text, "start": start, "end": end, "label": label}


def _cuts(text: str) -> list[int]:
    """Where a clause or phrase starts, outside markers and away from the ends."""
    markers = find_markers(text)
    starts = (match.start() for match in _CLAUSE_START.finditer(text, 15, len(text) - 15))
    return [at for at in starts if not any(start <= at < end for start, end in markers)]
