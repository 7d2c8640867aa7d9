"""A text cut into the runs of words that the network encodes together."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from senttool.markers import find_markers
from senttool.records import Span
from senttool.words import split_long, split_sentences, split_words

Bounds = tuple[int, int]
"""A run of a passage's words: the first, and one past the last."""
Forms = tuple[str, ...]
"""A passage's words as typed, each with a space before it unless it touches the word before."""

_MARKER_FORM = " §"


class Passage(NamedTuple):
    words: Sequence[Span]
    forms: Forms

    def span(self, bounds: Bounds) -> Span:
        return self.words[bounds[0]][0], self.words[bounds[1] - 1][1]

    def bounds(self, span: Span) -> Bounds:
        """The words that a span touches, or else the nearest one."""
        first = min(bisect_right(self.words, span[0], key=_end), len(self.words) - 1)
        return first, max(first + 1, bisect_left(self.words, span[1], key=_start))


def review_passages(text: str, spans: Sequence[Span], window: int) -> list[Passage]:
    """A passage per sentence. Sentences that one of `spans` straddles stay together."""
    words = split_words(text) or list(spans[:1])
    sentences = _join_straddled(split_sentences(text, words), spans)
    return [Passage(part, _forms(text, part)) for run in sentences for part in split_long(text, run, window)]


def citation_passages(text: str, window: int) -> list[Passage]:
    """The whole text, with each citation marker as one word that hides its names and numbers."""
    markers = find_markers(text)
    edges = [0, *(edge for marker in markers for edge in marker), len(text)]
    words = list(markers)
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        words += [(start + first, start + last) for first, last in split_words(text[start:end])]
    hidden = set(markers)
    passages = []
    for part in split_long(text, sorted(words) or [(0, len(text))], window):
        forms = zip(part, _forms(text, part), strict=True)
        passages.append(Passage(part, tuple(_MARKER_FORM if word in hidden else form for word, form in forms)))
    return passages


def passage_index(passages: Sequence[Passage], span: Span) -> int:
    """The passage in which a span begins."""
    return min(bisect_right(passages, span[0], key=lambda passage: passage.words[-1][1]), len(passages) - 1)


def _join_straddled(sentences: Iterable[Sequence[Span]], spans: Sequence[Span]) -> Iterator[list[Span]]:
    waiting = sorted(spans, reverse=True)
    run: list[Span] = []
    reach = 0
    for sentence in sentences:
        if run and reach <= sentence[0][0]:
            yield run
            run = []
        run += sentence
        while waiting and waiting[-1][0] < run[-1][1]:
            reach = max(reach, waiting.pop()[1])
    if run:
        yield run


def _forms(text: str, words: Sequence[Span]) -> Forms:
    forms = []
    previous_end = -1
    for start, end in words:
        forms.append(text[start:end] if start == previous_end else " " + text[start:end])
        previous_end = end
    return tuple(forms)


def _start(span: Span) -> int:
    return span[0]


def _end(span: Span) -> int:
    return span[1]
