"""Words and sentences as spans of the text, by rule: no model to load, and linear in the text's length."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from senttool.records import Span

_MARKS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = rf"[\w{_MARKS}]"
_BREAK_TAG = r"</?(?:br|p|div|li|ul|ol)\s?/?>"
_WORD = re.compile(
    rf"{_BREAK_TAG}|</?(?:b|i|u|em|strong|span)>|&nbsp;"
    rf"|(\w{_LETTER}{{0,39}}(?:\u00ad{_LETTER}{{1,20}}){{0,5}}(?:(?<=n)['’]t\b)?"
    rf"|(?<=\w)['’](?:s|re|ve|m|ll|d)\b"
    rf"|&(?:amp|quot|apos|lt|gt|#\d{{2,6}});"
    rf"|([^\w\s{_INVISIBLE}])(?:\2|[{_MARKS}\U0001f3fb-\U0001f3ff]){{0,39}})",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(
    rf"(?P<stop>[.!?…](?<![.!?…]{{2}})[.!?…]*+[\"'”’)\]]*+)(?:(?=\s)|"
    r"(?<=[A-Za-z]{2}[.!?])(?=[A-Z][A-Za-z' ])(?!COM|NET|ORG)|(?<=[!?])(?=\w))"
    rf"|\n[ \t\r]*+(?![a-z])|(?i:{_BREAK_TAG})"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[a-z]|mrs?|ms|dr|prof|st|ave|mt|vs|etc|approx|appt|esp|incl|oz|lbs?|ft|min|hrs?|fig|al|inc|jr)$",
    re.IGNORECASE,
)
_SHORT_QUESTION = 5
"""A question of up to this many words stays with its answer: "The battery? Terrible."."""


def split_words(text: str) -> list[Span]:
    """The words and punctuation of a text. HTML line breaks and invisible characters are not words."""
    return [match.span() for match in _WORD.finditer(text) if match.lastindex]


def split_sentences(text: str, words: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """Group a text's `words` into sentences."""
    first = last = 0
    for match in _SENTENCE_BREAK.finditer(text):
        stop, at = match["stop"], match.start()
        if stop == "." and _ABBREVIATION.search(text, max(0, at - 7), at):
            continue
        if stop and stop.startswith(("..", "…")) and not text[match.end() : match.end() + 2].strip().isupper():
            continue
        while last < len(words) and words[last][0] < match.end():
            last += 1
        if last > first and not (stop == "?" and last - first <= _SHORT_QUESTION):
            yield words[first:last]
            first = last
    if first < len(words):
        yield words[first:]


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence of a text starts and ends."""
    return [(sentence[0][0], sentence[-1][1]) for sentence in split_sentences(text, split_words(text))]


def split_long(text: str, words: Sequence[Span], limit: int) -> list[Sequence[Span]]:
    """Cut a run of words into parts of at most `limit`, after punctuation or before "but" where there is one."""
    cuts = [0]
    while len(words) - cuts[-1] > limit:
        latest = min(cuts[-1] + limit, len(words) - limit // 4)
        candidates = range(latest, cuts[-1] + limit // 2, -1)
        cuts.append(next((at for at in candidates if _is_pause(text, words[at - 1], words[at])), latest))
    return [words[start:end] for start, end in pairwise([*cuts, len(words)])]


def _is_pause(text: str, before: Span, after: Span) -> bool:
    return text[before[0]] in ".!?,;:" or text[after[0] : after[1]].lower() in ("but", "and", "however")
