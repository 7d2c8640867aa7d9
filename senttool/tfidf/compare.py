"""Ranks classifiers and samplers by cross-validation on the training part."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from senttool.errors import InputError
from senttool.records import LABELS
from senttool.scoring.metrics import classification_scores
from senttool.tfidf.fitting import TrainingSet, fit_model, vectorize
from senttool.tfidf.loading import TfidfBackend
from senttool.tfidf.settings import Settings
from senttool.training.examples import Example
from senttool.training.held_out import Answers, answer_given, scored_targets
from senttool.training.splits import partition


class Comparison(NamedTuple):
    """`rows` score each candidate and always answering neutral, best first. `calibration` is that of `best`."""

    rows: list[dict[str, Any]]
    best: Settings
    calibration: dict[str, Any]


def compare(
    examples: Sequence[Example],
    candidates: Sequence[Settings],
    *,
    folds: int,
    jobs: int,
    seed: int,
    notify: Callable[[str], None],
) -> Comparison:
    """Rank candidates that share their features by macro-F1. Each fold gets its own vocabulary and resampling."""
    tasks = (
        delayed(_try)(data, tested, settings, seed)
        for data, tested in _folds(examples, candidates[0], folds, seed)
        for settings in candidates
    )
    outcomes: dict[Settings, list[Answers]] = defaultdict(list)
    failures: dict[Settings, str] = {}
    results = Parallel(n_jobs=jobs, return_as="generator")(tasks)
    for settings, outcome in tqdm(results, total=folds * len(candidates), unit=" fits", leave=False, disable=None):
        if isinstance(outcome, Answers):
            outcomes[settings].append(outcome)
        else:
            failures[settings] = outcome
    complete = [settings for settings in candidates if settings not in failures]
    if not complete:
        raise InputError(f"in a fold, {failures[candidates[0]]}")
    for cause in dict.fromkeys(failures.values()):
        notify(f"left out of the comparison: in a fold, {cause}")
    calibrations = {one: _pooled(outcomes[one]).fit_calibration() for one in complete}
    rows = {
        one: _row(one.classifier, one.sampling, [answers.scores(calibrations[one]) for answers in outcomes[one]])
        for one in complete
    }
    best = min(complete, key=lambda one: _rank(rows[one]))
    golds = [answers.gold for answers in outcomes[complete[0]]]
    baseline = [classification_scores(gold, ["neutral"] * len(gold), LABELS["citation"]) for gold in golds]
    ranked = sorted([*rows.values(), _row("always-neutral", None, baseline)], key=_rank)
    return Comparison(ranked, best, calibrations[best])


def _folds(
    examples: Sequence[Example], settings: Settings, folds: int, seed: int
) -> list[tuple[TrainingSet, list[Example]]]:
    parts = partition(examples, [1 / folds] * folds, seed)
    labels = {target.label for example in examples for target in scored_targets(example, "citation")}
    prepared = []
    for fold in range(folds):
        train = [example for example, part in zip(examples, parts, strict=True) if part != fold]
        if missing := labels - {target.label for example in train for target in example.targets}:
            raise InputError(
                f"the class {min(map(str, missing))} is too small to cross-validate: all its training examples share "
                "a text or a citing paper. Label more, or leave out --compare and --folds."
            )
        tested = [example for example, part in zip(examples, parts, strict=True) if part == fold]
        prepared.append((vectorize(train, settings), tested))
    return prepared


def _try(data: TrainingSet, tested: list[Example], settings: Settings, seed: int) -> tuple[Settings, Answers | str]:
    """A candidate's answers on one fold, or why it cannot be fitted."""
    try:
        model = fit_model(data, settings, seed, notify=lambda _: None)
    except InputError as error:
        return settings, str(error)
    return settings, answer_given(TfidfBackend(model, [0.0] * len(data.labels)), data.labels, tested, "citation")


def _pooled(folds: list[Answers]) -> Answers:
    gold = [label for answers in folds for label in answers.gold]
    return Answers("citation", folds[0].labels, gold, np.concatenate([answers.logits for answers in folds]))


def _rank(row: dict[str, Any]) -> tuple[float, float]:
    return -row["macro_f1"], -row["accuracy"]


def _row(classifier: str, sampling: str | None, folds: list[dict[str, Any]]) -> dict[str, Any]:
    macro_f1 = [scores["macro_f1"] for scores in folds]
    return {
        "classifier": classifier,
        "sampling": sampling,
        "macro_f1": float(np.mean(macro_f1)),
        "macro_f1_sd": float(np.std(macro_f1, ddof=1)),
        "accuracy": float(np.mean([scores["accuracy"] for scores in folds])),
    }
