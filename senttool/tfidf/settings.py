"""The choices that make a TF-IDF model."""

from dataclasses import dataclass
from typing import Literal

from senttool.errors import UsageError

Classifier = Literal[
    "svm",
    "logistic-regression",
    "sgd",
    "naive-bayes",
    "voting",
    "decision-tree",
    "random-forest",
    "extra-trees",
    "adaboost",
    "gradient-boosting",
]
Sampling = Literal["none", "undersample", "smote"]
ClassWeight = Literal["balanced", "none"]

MAX_NGRAM = 3


@dataclass(frozen=True)
class Settings:
    classifier: Classifier = "svm"
    sampling: Sampling = "none"
    class_weight: ClassWeight = "balanced"
    ngrams: tuple[int, ...] = (1, 2)
    cues: bool = True


def parse_ngrams(value: str) -> tuple[int, ...]:
    """The n-gram sizes that `--ngrams` names: one size, or as in scikit-learn the least and the greatest."""
    ends = [part.strip() for part in value.strip("() ").replace("-", ",").split(",")]
    if not set(ends) <= {str(size) for size in range(1, MAX_NGRAM + 1)}:
        raise UsageError(f"--ngrams {value} is not a size or range within 1 to {MAX_NGRAM}. Write 1, 2 or 1,2.")
    return tuple(range(int(min(ends)), int(max(ends)) + 1))
