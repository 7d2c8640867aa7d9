"""A fitted TF-IDF model, and its two files: JSON for the words, and NumPy arrays for the numbers."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from senttool.bundle import Bundle
from senttool.tfidf.features import Analyzer, Tokens, Vectorizer
from senttool.tfidf.scorers import SCORERS, Scorer
from senttool.tfidf.settings import MAX_NGRAM

WORDS_FILE = "tfidf.json"
ARRAYS_FILE = "tfidf.npz"
_BATCH = 512


@dataclass(frozen=True)
class Model:
    labels: list[str]
    vectorizer: Vectorizer
    scorer: Scorer

    def logits(self, documents: Iterable[Tokens]) -> np.ndarray:
        """A row of raw class scores for each document."""
        remaining = iter(documents)
        batches = [np.empty((0, len(self.labels)))]
        while batch := list(islice(remaining, _BATCH)):
            batches.append(self.scorer.logits(self.vectorizer.transform(batch)))
        return np.concatenate(batches)

    def save(self, folder: Path) -> None:
        words = {
            "scorer": next(name for name, kind in SCORERS.items() if type(self.scorer) is kind),
            "ngrams": self.vectorizer.analyzer.ngrams,
            "cues": self.vectorizer.analyzer.cues,
            "vocabulary": self.vectorizer.vocabulary,
        }
        (folder / WORDS_FILE).write_text(json.dumps(words, separators=(",", ":")) + "\n", encoding="ascii")
        np.savez_compressed(folder / ARRAYS_FILE, allow_pickle=False, idf=self.vectorizer.idf, **vars(self.scorer))

    @classmethod
    def load(cls, bundle: Bundle) -> "Model":
        words = json.loads(bundle.file(WORDS_FILE).read_bytes())
        with np.load(bundle.file(ARRAYS_FILE), allow_pickle=False) as saved:
            arrays = dict(saved)
        if not all(type(size) is int and 1 <= size <= MAX_NGRAM for size in words["ngrams"]):
            raise ValueError(f"n-gram sizes must be 1 to {MAX_NGRAM}")
        vectorizer = Vectorizer(Analyzer(words["ngrams"], words["cues"]), words["vocabulary"], arrays.pop("idf"))
        scorer = SCORERS[words["scorer"]](**arrays)
        scorer.check(len(bundle.labels), len(vectorizer.vocabulary))
        return cls(bundle.labels, vectorizer, scorer)
