"""The formulas, against scikit-learn and SciPy."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from senttool.records import LABELS
from senttool.scoring import counts, metrics, resampling

CLASSES = LABELS["absa"]


def row_of(pairs):
    row = [0] * counts.WIDTH
    for gold, answer in pairs:
        row[counts.CELL[gold][answer]] += 1
    return row


def blocks_of(outcomes):
    return [row_of([("positive", "positive" if right else "negative")]) for right in outcomes]


@pytest.mark.parametrize("seed", range(12))
def test_classification_scores_equal_scikit_learns(seed):
    draw = random.Random(seed)
    gold = draw.choices(CLASSES[: draw.randint(2, 4)] + (None,) * (seed % 2), k=draw.randint(5, 80))
    predicted = [label if draw.random() < 0.6 else draw.choice((*CLASSES, None)) for label in gold]
    scores = metrics.classification_scores(gold, predicted, CLASSES)

    truth, answers = ([label or "null" for label in labels] for labels in (gold, predicted))
    macro = reference.f1_score(truth, answers, labels=list(set(gold) - {None}), average="macro", zero_division=0)
    assert (scores["n"], scores["macro_f1"]) == (len(gold), pytest.approx(macro))
    assert scores["accuracy"] == pytest.approx(reference.accuracy_score(truth, answers))
    listed = list(scores["per_class"])
    expected = reference.precision_recall_fscore_support(truth, answers, labels=listed, zero_division=0)
    assert np.allclose([list(scores["per_class"][label].values()) for label in listed], np.transpose(expected))
    every = [*CLASSES, "null"]
    matrix = [[scores["confusion"].get(one, {}).get(other, 0) for other in every] for one in every]
    assert matrix == reference.confusion_matrix(truth, answers, labels=every).tolist()

    at_once = resampling.headline_scores(np.array([row_of(zip(gold, predicted, strict=True))]))
    assert (at_once["accuracy"][0], at_once["macro_f1"][0]) == pytest.approx((scores["accuracy"], macro))


def test_a_stray_answer_does_not_add_a_class_to_the_average():
    scores = metrics.classification_scores(["positive"] * 50, ["positive"] * 49 + ["conflict"], CLASSES)
    assert scores["macro_f1"] == pytest.approx(98 / 99)
    assert scores["per_class"]["conflict"]["support"] == 0


def test_nothing_scores_zero():
    assert metrics.classification_scores([], [], CLASSES)["macro_f1"] == 0
    assert metrics.span_scores(0, 0, 0) == {"precision": 0, "recall": 0, "f1": 0}
    assert metrics.calibration_error([], []) == 0


def test_majority_baseline():
    confusion = Counter({("neutral", "positive"): 8, ("positive", "positive"): 1, ("negative", None): 1})
    assert metrics.majority_baseline(confusion, CLASSES) == {
        "label": "neutral",
        "accuracy": 0.8,
        "macro_f1": pytest.approx(16 / 18 / 3),
    }


def test_calibration_equals_scikit_learns_curve():
    draw = random.Random(1)
    confidences = [draw.random() for _ in range(500)] + [0.0, 0.1, 0.3, 0.5, 0.7, 1.0]
    correct = [draw.random() < confidence**2 for confidence in confidences]
    reliability = metrics.Reliability()
    for pair in zip(confidences, correct, strict=True):
        reliability.add(*pair)
    bins = reliability.scores()["bins"]

    accuracy, confidence = calibration_curve(correct, confidences, n_bins=10)
    assert [one["accuracy"] for one in bins] == pytest.approx(accuracy)
    assert [one["confidence"] for one in bins] == pytest.approx(confidence)
    expected = np.average(abs(accuracy - confidence), weights=[one["n"] for one in bins])
    assert metrics.calibration_error(confidences, correct) == pytest.approx(expected)


def test_the_interval_of_accuracy_is_the_binomial_one_and_follows_the_seed():
    blocks = blocks_of([True] * 640 + [False] * 160)
    first, again, other = (resampling.intervals(blocks, ["accuracy", "macro_f1"], seed) for seed in (0, 0, 1))
    assert first["accuracy"] == pytest.approx(stats.binomtest(640, 800).proportion_ci(), abs=0.005)
    assert first == again != other


@pytest.mark.parametrize(("only_ours", "only_theirs"), [(12, 4), (5, 9), (3, 3), (0, 0), (60, 0)])
def test_the_paired_test_of_accuracy_is_mcnemars(only_ours, only_theirs):
    ours = [True] * only_ours + [False] * only_theirs + [True, False] * 20
    theirs = [False] * only_ours + [True] * only_theirs + [True, False] * 20
    test = resampling.paired_test(blocks_of(ours), blocks_of(theirs), ["accuracy"], 0)["accuracy"]

    exact = stats.binomtest(only_ours, only_ours + only_theirs).pvalue if only_ours else 1
    assert test["p"] == pytest.approx(exact, abs=0.015) and test["p"] > 0
    assert test["difference"] == pytest.approx((only_ours - only_theirs) / len(ours))
    assert test["interval"][0] <= test["difference"] <= test["interval"][1]
