"""TF-IDF vectors of word n-grams and of cue kinds. Training and prediction both use this one definition."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from senttool.tfidf.tokens import OTHER_WORK, THIS_WORK

Tokens = Sequence[str]

_CUE_PREFIX = "<cue>"
_CUE_REACH = 9
"""A cue is paired with this many of the cues that follow it."""
_NEAR = 4
"""Cues within this many tokens also make a close pair: "outperforms [3]" is not "[3] outperforms"."""
_THIS_KIND, _CITE_KIND = _CUE_PREFIX + "this", _CUE_PREFIX + "cite"
_BLOCK_LENGTHS = np.array([1.0, 0.5])
"""The length that a vector's n-gram part and its cue part are each scaled to."""
_ROWS_TO_DROP_SINGLETONS = 1000


class Rows(NamedTuple):
    """A sparse matrix: the row, column and value of each entry, in that order."""

    shape: tuple[int, int]
    row: np.ndarray
    column: np.ndarray
    value: np.ndarray


@dataclass
class Analyzer:
    """Turns tokens into terms: n-grams of each size in `ngrams`, and the kinds of `cues`, alone and in pairs."""

    ngrams: Sequence[int]
    cues: Mapping[str, str]
    _kinds: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self._kinds = {word: _CUE_PREFIX + kind for word, kind in self.cues.items()}
        if self.cues:
            self._kinds |= {THIS_WORK: _THIS_KIND, OTHER_WORK: _CITE_KIND}

    def ngram_terms(self, tokens: Tokens) -> list[str]:
        terms: list[str] = []
        for size in self.ngrams:
            terms += tokens if size == 1 else map(" ".join, zip(*[tokens[at:] for at in range(size)], strict=False))
        return terms

    def cue_terms(self, tokens: Tokens) -> list[str]:
        places = [at for at, token in enumerate(tokens) if token in self._kinds]
        kinds = [self._kinds[tokens[at]] for at in places]
        terms = [f"{first} {second}" for at, first in enumerate(kinds, 1) for second in kinds[at : at + _CUE_REACH]]
        # Close pairs treat all markers alike, so that rows without offsets teach them too.
        alike = [_CITE_KIND if kind == _THIS_KIND else kind for kind in kinds]
        for first, place in enumerate(places):
            for second in range(first + 1, bisect_right(places, place + _NEAR)):
                terms.append(f"{alike[first]}+{alike[second]}")
        return kinds + terms

    def terms(self, tokens: Tokens) -> list[str]:
        return self.ngram_terms(tokens) + self.cue_terms(tokens)


class Vectorizer:
    """Sublinear TF-IDF over a fixed vocabulary. A row's values depend on nothing but its own tokens."""

    def __init__(self, analyzer: Analyzer, vocabulary: Sequence[str], idf: np.ndarray) -> None:
        if idf.shape != (len(vocabulary),) or not np.all((idf > 0) & np.isfinite(idf)):
            raise ValueError("the vocabulary and its weights do not match")
        self.analyzer, self.vocabulary, self.idf = analyzer, vocabulary, idf
        self._columns = {term: column for column, term in enumerate(vocabulary)}
        self._blocks = np.array([term.startswith(_CUE_PREFIX) for term in vocabulary], dtype=np.intp)

    @classmethod
    def fit(cls, analyzer: Analyzer, documents: Sequence[Tokens]) -> "Vectorizer":
        """Learn the vocabulary and scikit-learn's smoothed IDF. In a large corpus, a term must occur in two rows."""
        frequency: Counter[str] = Counter()
        for tokens in documents:
            frequency.update(set(analyzer.terms(tokens)))
        least = 2 if len(documents) >= _ROWS_TO_DROP_SINGLETONS else 1
        vocabulary = sorted(term for term, count in frequency.items() if count >= least)
        counts = np.array([frequency[term] for term in vocabulary])
        return cls(analyzer, vocabulary, (1 + np.log((1 + len(documents)) / (1 + counts))).astype(np.float32))

    def transform(self, documents: Sequence[Tokens]) -> Rows:
        found: list[int] = []
        lengths = []
        for tokens in documents:
            terms = self.analyzer.terms(tokens)
            found += map(self._columns.get, terms, repeat(-1))
            lengths.append(len(terms))
        width = len(self.vocabulary)
        columns = np.fromiter(found, np.int64, len(found))
        cells = np.repeat(np.arange(len(documents), dtype=np.int64) * width, lengths) + columns
        cells, counts = np.unique(cells[columns >= 0], return_counts=True)
        row, column = np.divmod(cells, width)
        value = (1 + np.log(counts)) * self.idf[column]
        block = self._blocks[column]
        part = row * len(_BLOCK_LENGTHS) + block
        value *= _BLOCK_LENGTHS[block] / np.sqrt(np.bincount(part, value * value))[part]
        # scikit-learn's trees compare in single precision.
        return Rows((len(documents), width), row, column, value.astype(np.float32))
