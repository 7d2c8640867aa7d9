"""The formulas behind every score. They work on counts, so memory does not grow with the data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Confusion = Mapping[tuple[str | None, str | None], int]
"""How often each (gold, predicted) pair of labels occurs. None is no label, or no answer."""

NULL = "null"
"""What a report calls the label None."""

BINS = 10


def span_scores(matched: int, predicted: int, gold: int) -> dict[str, float]:
    """Precision, recall and F1 from counts. A ratio of nothing is 0."""
    return {
        "precision": _ratio(matched, predicted),
        "recall": _ratio(matched, gold),
        "f1": _ratio(2 * matched, predicted + gold),
    }


def classification_scores(
    gold: Sequence[str | None], predicted: Sequence[str | None], labels: Sequence[str]
) -> dict[str, Any]:
    """`confusion_scores` of two parallel lists of labels."""
    return confusion_scores(Counter(zip(gold, predicted, strict=True)), labels)


def confusion_scores(confusion: Confusion, labels: Sequence[str]) -> dict[str, Any]:
    """`n`, `accuracy`, `macro_f1`, `per_class` and `confusion` (gold label, then predicted label, then count).

    No answer is wrong unless the gold is None too. Macro-F1 averages the classes that occur in the gold, so that one
    stray answer of another class costs one mistake, and any two runs on the same data average the same classes.
    """
    support: Counter[str | None] = Counter()
    answered: Counter[str | None] = Counter()
    for (gold, predicted), count in confusion.items():
        support[gold] += count
        answered[predicted] += count
    occurring = [label for label in (*labels, None) if support[label] or answered[label]]
    per_class = {
        label: {
            **span_scores(confusion.get((label, label), 0), answered[label], support[label]),
            "support": support[label],
        }
        for label in occurring
        if label is not None
    }
    gold_f1 = [scores["f1"] for scores in per_class.values() if scores["support"]]
    return {
        "n": support.total(),
        "accuracy": _ratio(sum(confusion.get((label, label), 0) for label in support), support.total()),
        "macro_f1": _ratio(sum(gold_f1), len(gold_f1)),
        "per_class": per_class,
        "confusion": {
            gold or NULL: {predicted or NULL: confusion.get((gold, predicted), 0) for predicted in occurring}
            for gold in occurring
            if support[gold]
        },
    }


def majority_baseline(confusion: Confusion, labels: Sequence[str]) -> dict[str, Any]:
    """The scores of always answering the commonest gold label."""
    support: Counter[str | None] = Counter()
    for (gold, _), count in confusion.items():
        support[gold] += count
    majority = max(labels, key=support.__getitem__)
    scores = confusion_scores({(gold, majority): count for gold, count in support.items()}, labels)
    return {"label": majority, "accuracy": scores["accuracy"], "macro_f1": scores["macro_f1"]}


class Reliability:
    """Answers in `BINS` equal bins of confidence. A bin includes its upper edge."""

    def __init__(self) -> None:
        self._answers = [0] * BINS
        self._correct = [0] * BINS
        self._confidence = [0.0] * BINS

    def add(self, confidence: float, correct: bool) -> None:
        index = int(confidence * BINS - 1e-9)
        self._answers[index] += 1
        if correct:
            self._correct[index] += 1
        self._confidence[index] += confidence

    def scores(self) -> dict[str, Any]:
        """`n`, the expected calibration error `ece`, and the `bins` that hold answers."""
        n = sum(self._answers)
        gaps = (abs(correct - claimed) for correct, claimed in zip(self._correct, self._confidence, strict=True))
        bins = [
            {
                "from": index / BINS,
                "to": (index + 1) / BINS,
                "n": answers,
                "confidence": self._confidence[index] / answers,
                "accuracy": self._correct[index] / answers,
            }
            for index, answers in enumerate(self._answers)
            if answers
        ]
        return {"n": n, "ece": _ratio(sum(gaps), n), "bins": bins}


def calibration_error(confidences: Iterable[float], correct: Iterable[bool]) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy over the bins, by their size."""
    reliability = Reliability()
    for confidence, is_correct in zip(confidences, correct, strict=True):
        reliability.add(float(confidence), bool(is_correct))
    return float(reliability.scores()["ece"])


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
