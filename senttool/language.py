"""Tells text that is clearly not English. In doubt, a text is English: better an odd score than a lost review."""

import re
import string
import unicodedata

from senttool.language_words import ENGLISH, FOREIGN, LINKS, SHARED

_ANY_FOREIGN = frozenset().union(*FOREIGN.values())
_ANY_FOREIGN_BYTES = frozenset(word.encode() for word in _ANY_FOREIGN)
_PUNCTUATION = string.punctuation.replace("'", "").encode()
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_GLANCE = 200
_SAMPLE = 600

_LATIN = "a-z\u00df-\u00f6\u00f8-\u02af\u1e00-\u1eff"
_NO_LANGUAGE = re.compile(r"(?:https?://|www\.|@)\S+|(?:\b\w{1,20} )?\bet\.? al\b")
_LATIN_WORD = re.compile(rf"[{_LATIN}]+(?:'[{_LATIN}]+)?")
_RARE_LATIN = re.compile("[\u0100-\u024f\u1e00-\u1eff]")
# A word of another script has two letters or more: lone ones are symbols in formulas, and parts of faces.
_OTHER_WORD = re.compile("[\u0370-\u0dff\u10a0-\u10ff\u1200-\u137f\u1f00-\u1fff\uac00-\ud7af]{2,}")
_UNSPACED_WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e00-\u109f\u1780-\u17ff]{3,5}")


def is_foreign(text: str) -> bool:
    """Whether the text is clearly in another language."""
    start = text[:_GLANCE]
    if start.isascii() and _ANY_FOREIGN_BYTES.isdisjoint(start.encode().lower().translate(_TO_SPACES).split()):
        return False
    if len(text) > 3 * _SAMPLE:
        text = " ".join((text[:_SAMPLE], text[len(text) // 2 :][:_SAMPLE], text[-_SAMPLE:]))
    text = _NO_LANGUAGE.sub(" ", unicodedata.normalize("NFKC", text).lower().replace("’", "'"))
    words = _LATIN_WORD.findall(text)
    english = sum(1 / 3 if word in SHARED else 1 for word in words if word in ENGLISH)
    other_script = len(_OTHER_WORD.findall(text)) + len(_UNSPACED_WORD.findall(text))
    if other_script > len(words) / 2 + 2 * english:
        return True
    return _has_foreign_words(words, english)


def _has_foreign_words(words: list[str], english: float) -> bool:
    """The common words of one language must outweigh the English ones well, and be a fair share of the text."""
    if 3 * english > len(words):
        return False
    telling = _ANY_FOREIGN.intersection(words)
    language = max(FOREIGN.values(), key=lambda language: len(language & telling))
    own = sum(word in language for word in words)
    hints = sum(word in LINKS or not word.isascii() for word in words if word not in language)
    evidence = own + min(hints / 2, 2 * own)
    if evidence >= 2 and len(language & telling) + hints >= 2 and evidence > 2 * english and evidence >= len(words) / 6:
        return True
    # A language without a list here still shows in its letters, though so does a short list of its dishes or names.
    return len(words) >= 12 and english < 1 and 3 * sum(map(bool, map(_RARE_LATIN.search, words))) >= len(words)
