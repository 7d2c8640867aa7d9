"""The paper's ten classifiers: fitted by scikit-learn, then copied from its public attributes into plain arrays."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from senttool.errors import InputError
from senttool.tfidf.scorers import LEAF, Linear, Scorer, Trees, VotingTrees
from senttool.tfidf.settings import Classifier, ClassWeight

_LOGISTIC = partial(LogisticRegression, C=3.0, solver="newton-cg")
_SGD = partial(SGDClassifier, loss="modified_huber", alpha=3e-4)
_ESTIMATORS: dict[Classifier, Callable[[], Any]] = {
    "svm": partial(LinearSVC, C=0.3),
    "logistic-regression": _LOGISTIC,
    "sgd": _SGD,
    "naive-bayes": partial(MultinomialNB, alpha=0.1),
    "voting": lambda: VotingClassifier([("logistic", _LOGISTIC()), ("sgd", _SGD())]),
    "decision-tree": DecisionTreeClassifier,
    "random-forest": RandomForestClassifier,
    "extra-trees": ExtraTreesClassifier,
    "adaboost": partial(AdaBoostClassifier, n_estimators=100),
    "gradient-boosting": partial(GradientBoostingClassifier, init="zero", learning_rate=0.2, max_features=0.1),
}


def fit_estimator(name: Classifier, vectors: Any, classes: np.ndarray, class_weight: ClassWeight, seed: int) -> Any:
    """A scikit-learn estimator fitted to sparse `vectors` and their class indices."""
    estimator = _ESTIMATORS[name]()
    wanted = {"random_state": seed, "class_weight": None if class_weight == "none" else class_weight}
    settable = {key: wanted[own] for key in estimator.get_params() if (own := key.rpartition("__")[2]) in wanted}
    estimator.set_params(**settable)
    # Naive Bayes and the two boosters have no class weights, so their rows are weighted instead.
    weighs_rows = class_weight == "balanced" and class_weight not in settable.values()
    weights = compute_sample_weight("balanced", classes) if weighs_rows else None
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the held-out scores tell more
            return estimator.fit(vectors, classes, sample_weight=weights)
    except ValueError as error:
        raise InputError(f"{name} cannot learn from this data ({error}). Choose another --classifier.") from error


def to_scorer(estimator: Any) -> Scorer:
    """The arrays that give a fitted estimator's answers. The voting ensemble's members vote with their margins."""
    if isinstance(estimator, MultinomialNB):
        return _linear(estimator.feature_log_prob_, estimator.class_log_prior_)
    if isinstance(estimator, VotingClassifier):
        members = estimator.estimators_
        return _linear(np.mean([one.coef_ for one in members], 0), np.mean([one.intercept_ for one in members], 0))
    if hasattr(estimator, "coef_"):
        return _linear(estimator.coef_, estimator.intercept_)
    one_hot = np.eye(len(estimator.classes_))
    if isinstance(estimator, AdaBoostClassifier):
        weighted = zip(estimator.estimators_, estimator.estimator_weights_, strict=False)  # it may stop early
        return _join(Trees, [(tree, weight * one_hot[tree.tree_.value[:, 0].argmax(1)]) for tree, weight in weighted])
    if isinstance(estimator, GradientBoostingClassifier):
        # Each stage has a tree per class or, for two classes, one tree for the second.
        stages = [zip(stage, one_hot[-len(stage) :], strict=True) for stage in estimator.estimators_]
        rate = estimator.learning_rate
        return _join(Trees, [(tree, rate * tree.tree_.value[:, 0] * own) for stage in stages for tree, own in stage])
    trees = getattr(estimator, "estimators_", [estimator])
    return _join(VotingTrees, [(tree, tree.tree_.value[:, 0] / len(trees)) for tree in trees])


def _linear(weights: np.ndarray, intercept: np.ndarray) -> Linear:
    if len(weights) == 1:  # two classes share one row, which speaks for the second
        weights, intercept = np.vstack([np.zeros_like(weights), weights]), np.append(0, intercept)
    return Linear(np.ascontiguousarray(weights, dtype=np.float32), intercept.astype(np.float32))


def _join(kind: type[Trees], trees: Sequence[tuple[Any, np.ndarray]]) -> Trees:
    """One table for pairs of a fitted tree and the class values of its nodes."""
    tables = [tree.tree_ for tree, _ in trees]
    sizes = [table.node_count for table in tables]
    roots = np.cumsum([0, *sizes[:-1]])
    term, threshold, left, right = (
        np.concatenate([getattr(table, name) for table in tables])
        for name in ("feature", "threshold", "children_left", "children_right")
    )
    is_leaf = left < 0
    left, right = (np.where(is_leaf, LEAF, side + np.repeat(roots, sizes)).astype(np.int32) for side in (left, right))
    values = np.concatenate([values for _, values in trees]) * is_leaf[:, np.newaxis]
    return kind(roots, term.astype(np.int32), threshold, left, right, values.astype(np.float32))
