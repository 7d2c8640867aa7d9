"""Where a term occurs in a text: as whole words, in any letter case, with or without a plural ending."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from senttool.records import Query, Span, Text

_IN_WORD = "\u00ad\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff"
_TOKEN = re.compile(rf"[^\W_](?:[^\W_]|[{_IN_WORD}])*+|[^\s_\u200b-\u200f\u2060\ufeff\ufe0f-]")
_SAME = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "\u00ad": None})
_IRREGULAR = {
    **{"men": "man", "women": "woman", "children": "child", "feet": "foot", "teeth": "tooth", "mice": "mouse"},
    **{f"{stem}ves": f"{stem}f" for stem in ("shel", "loa", "hal", "lea", "scar", "cal")},
    **{f"{stem}ves": f"{stem}fe" for stem in ("kni", "wi")},
    **{f"{word}es": word for word in ("bus", "gas", "lens", "bonus", "status", "campus", "virus", "canvas")},
    **{f"{word}s": word for word in ("quiche", "cache", "headache", "niche", "brioche", "ganache", "mousse", "axe")},
    **{f"{word}s": word for word in ("shoe", "toe", "canoe", "aloe", "oboe", "pie", "tie", "lie")},
    "quizzes": "quiz",
}
_NOT_PLURAL = {"his", "its", "has", "was", "does", "this", "news", "ios", "gps", *_IRREGULAR.values()}
_PLURAL = re.compile(r"(?:(?<=ss|ch|sh|zz)|(?<=x)|(?<=..o))es$|(?<=.[^s])s$")


def find_term(text: str, term: str) -> list[Span]:
    """Each occurrence of `term`, without overlaps. A hyphen and a space between words are the same."""
    spans, keys, positions = _index(text)
    wanted = [_word_key(word) for word in _TOKEN.findall(term)]
    if len(wanted) == 1:
        return [spans[at] for at in positions.get(wanted[0], ())]
    return [(spans[at][0], spans[at + len(wanted) - 1][1]) for at in _runs(keys, positions, wanted)] if wanted else []


def locate(query: Query, texts: Sequence[Text]) -> list[tuple[Text, Span]]:
    """Where a named aspect stands: at its offsets if it has them, else wherever its term occurs."""
    named = [text for text in texts if text.field == query.field] if query.field else []
    if query.span is None:
        return [(text, span) for text in named or texts for span in find_term(text.text, query.term)]
    start, end = query.span
    return [(text, query.span) for text in named or texts if text.text[start:end] == query.term][:1]


@lru_cache(maxsize=1 << 14)
def term_key(term: str) -> str:
    """What the variants of a term have in common."""
    return " ".join(map(_word_key, _TOKEN.findall(term))) or term


@lru_cache(maxsize=1 << 14)
def _word_key(word: str) -> str:
    word = word.casefold()
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.translate(_SAME))
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in _NOT_PLURAL:
        return word
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word.removesuffix("s").removesuffix("ie") + "y"
    return _PLURAL.sub("", word) if word.endswith("s") else word


@lru_cache(maxsize=4)
def _index(text: str) -> tuple[list[Span], list[str], dict[str, list[int]]]:
    """Kept for the latest texts, so that a record's many aspects cost one pass over it."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    keys = [_word_key(text[start:end]) for start, end in spans]
    positions = defaultdict(list)
    for at, key in enumerate(keys):
        positions[key].append(at)
    return spans, keys, positions


def _runs(keys: list[str], positions: dict[str, list[int]], wanted: list[str]) -> Iterator[int]:
    """Where `wanted` starts in `keys`. Only the places of its rarest word are tried."""
    anchor = min(range(len(wanted)), key=lambda at: len(positions.get(wanted[at], ())))
    free = 0
    for at in positions.get(wanted[anchor], ()):
        if (start := at - anchor) >= free and keys[start : start + len(wanted)] == wanted:
            yield start
            free = start + len(wanted)
