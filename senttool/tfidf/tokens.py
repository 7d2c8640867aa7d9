"""A text as lower-case tokens, with each citation marker masked so that no answer depends on who is cited."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from senttool.markers import find_markers
from senttool.records import Span
from senttool.words import split_long, split_sentences

THIS_WORK = "<this>"
OTHER_WORK = "<cite>"
MAX_PASSAGE_TOKENS = 150

# Saved vocabularies depend on this pattern, so it is kept apart from the rules in `words`.
_TOKEN = re.compile(r"\w+|[^\w\s]")


def tokenize(text: str, marker: Span | None) -> list[str]:
    """The tokens of a text in which the citation at `marker` is judged."""
    tokens: list[str] = []
    for start, end, mask in _stretches(text, marker):
        tokens += [mask] if mask else map(_fold, _TOKEN.findall(text, start, end))
    return tokens


def token_spans(text: str, marker: Span | None) -> list[Span]:
    """Where each token of `tokenize` stands."""
    spans: list[Span] = []
    for start, end, mask in _stretches(text, marker):
        spans += [(start, end)] if mask else [match.span() for match in _TOKEN.finditer(text, start, end)]
    return spans


def passages(text: str, marker: Span | None, tokens: Sequence[str]) -> list[slice]:
    """The runs of `tokens` to judge: all at once or, in a long text, the marker's sentence, else every sentence."""
    if len(tokens) <= MAX_PASSAGE_TOKENS:
        return [slice(0, len(tokens))]
    runs, start = [], 0
    for sentence in split_sentences(text, token_spans(text, marker)):
        for part in split_long(text, sentence, MAX_PASSAGE_TOKENS):
            runs.append(slice(start, start + len(part)))
            start += len(part)
    return [run for run in runs if THIS_WORK in tokens[run]] or runs


def _stretches(text: str, marker: Span | None) -> Iterator[tuple[int, int, str | None]]:
    """The text cut into markers, each with its mask, and what lies between them."""
    masks = []
    for start, end in find_markers(text):
        if marker and start < marker[1] and marker[0] < end:  # such as the 3 of [1, 3]
            marker = min(start, marker[0]), max(end, marker[1])
        else:
            masks.append((start, end, OTHER_WORK))
    if marker:
        masks = sorted([*masks, (*marker, THIS_WORK)])
    at = 0
    for start, end, mask in masks:
        yield at, start, None
        yield start, end, mask
        at = end
    yield at, len(text), None


@lru_cache(maxsize=1 << 16)
def _fold(token: str) -> str:
    return unicodedata.normalize("NFKC", token).lower()  # NFKC undoes a PDF's ligatures
