"""Evens out the classes of a training part."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler

from senttool.errors import InputError
from senttool.tfidf.settings import Sampling

_NEIGHBOURS = 5


def resample(
    sampling: Sampling,
    vectors: Any,
    classes: np.ndarray,
    labels: Sequence[str],
    seed: int,
    notify: Callable[[str], None],
) -> tuple[Any, np.ndarray]:
    """The vectors and class indices to fit. `labels` name the classes in messages."""
    if sampling == "none":
        return vectors, classes
    counts = np.bincount(classes)
    fewest = int(counts.min())
    smallest = f"the class {labels[int(counts.argmin())]} has only {fewest} training example(s)"
    if sampling == "undersample":
        if fewest <= _NEIGHBOURS:
            notify(f"{smallest}, and undersampling keeps only as many of each other class")
        return RandomUnderSampler(random_state=seed).fit_resample(vectors, classes)
    if fewest < 2:
        raise InputError(f"{smallest}, and SMOTE needs two to blend. Label more, or use --sampling none.")
    if fewest <= _NEIGHBOURS:
        notify(f"{smallest}, so SMOTE blends with {fewest - 1} neighbour(s) instead of {_NEIGHBOURS}")
    return SMOTE(k_neighbors=min(_NEIGHBOURS, fewest - 1), random_state=seed).fit_resample(vectors, classes)
