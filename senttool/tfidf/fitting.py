"""From training examples to a model. Nothing here ever sees a held-out row."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from senttool.errors import InputError
from senttool.records import LABELS
from senttool.tfidf.classifiers import fit_estimator, to_scorer
from senttool.tfidf.cues import CUES
from senttool.tfidf.features import Analyzer, Rows, Vectorizer
from senttool.tfidf.model import Model
from senttool.tfidf.sampling import resample
from senttool.tfidf.settings import Settings
from senttool.tfidf.tokens import passages, tokenize
from senttool.training.examples import Example
from senttool.training.held_out import scored_targets


class TrainingSet(NamedTuple):
    """Vectorised examples. `classes` index `labels`, which are those that occur."""

    labels: list[str]
    vectorizer: Vectorizer
    vectors: Any
    classes: np.ndarray


def vectorize(examples: Sequence[Example], settings: Settings) -> TrainingSet:
    """Learn a vocabulary from the examples, and make a vector for each labelled citation."""
    documents, gold = [], []
    for example in examples:
        for target in scored_targets(example, "citation"):
            tokens = tokenize(example.text, target.span)
            documents.append([token for run in passages(example.text, target.span, tokens) for token in tokens[run]])
            gold.append(target.label)
    labels = [label for label in LABELS["citation"] if label in gold]
    if len(labels) < 2:
        found = f"only the class {labels[0]}" if labels else "no polarity"
        raise InputError(f"the training part has {found}. Label examples of at least two classes.")
    vectorizer = Vectorizer.fit(Analyzer(settings.ngrams, CUES if settings.cues else {}), documents)
    if not vectorizer.vocabulary:
        raise InputError("the training texts give no n-gram of that size to learn from. Try --ngrams 1.")
    classes = np.array([labels.index(str(label)) for label in gold])
    return TrainingSet(labels, vectorizer, to_sparse(vectorizer.transform(documents)), classes)


def fit_model(data: TrainingSet, settings: Settings, seed: int, notify: Callable[[str], None]) -> Model:
    vectors, classes = resample(settings.sampling, data.vectors, data.classes, data.labels, seed, notify)
    estimator = fit_estimator(settings.classifier, vectors, classes, settings.class_weight, seed)
    return Model(data.labels, data.vectorizer, to_scorer(estimator))


def to_sparse(rows: Rows) -> Any:
    """The rows as scikit-learn takes them, with the 32-bit indices that its solvers need."""
    indices = rows.row.astype(np.int32), rows.column.astype(np.int32)
    return csr_array((rows.value.astype(np.float64), indices), shape=rows.shape)
