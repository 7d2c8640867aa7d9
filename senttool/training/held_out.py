"""A saved model's answers on held-out examples, and their scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from senttool.backend import Backend, Judgement, Request
from senttool.records import LABELS, NOT_AN_ASPECT, Task
from senttool.scoring.metrics import calibration_error, classification_scores, majority_baseline, span_scores
from senttool.training.calibration import fit_calibration, probabilities
from senttool.training.examples import Example, Target

_BATCH = 256


def scored_targets(example: Example, task: Task) -> list[Target]:
    """The targets that have a polarity and can be put to a model as given."""
    return [t for t in example.targets if t.label in LABELS[task] and (t.span is not None or task == "citation")]


@dataclass(frozen=True)
class Answers:
    """Raw `logits`, with a column for each of the model's `labels` and a row for each `gold` label."""

    task: Task
    labels: Sequence[str]
    gold: list[str]
    logits: np.ndarray

    def fit_calibration(self) -> dict[str, Any]:
        known = [row for row, label in enumerate(self.gold) if label in self.labels]
        indices = np.array([self.labels.index(self.gold[row]) for row in known])
        return fit_calibration(self.logits[known], indices, tune_bias=self.task == "citation")

    def scores(self, calibration: dict[str, Any]) -> dict[str, Any]:
        chances = probabilities(self.logits, calibration)
        predicted = [self.labels[index] for index in chances.argmax(axis=1)]
        pairs = list(zip(self.gold, predicted, strict=True))
        return {
            **classification_scores(self.gold, predicted, LABELS[self.task]),
            "baseline": majority_baseline(Counter(pairs), LABELS[self.task]),
            "calibration_error": calibration_error(chances.max(axis=1), [gold == answer for gold, answer in pairs]),
        }


def answer_given(backend: Backend, labels: Sequence[str], examples: Sequence[Example], task: Task) -> Answers:
    """Put each labelled span to the model."""
    asked = [(example.text, targets) for example in examples if (targets := scored_targets(example, task))]
    requests = [Request(text, [target.span for target in targets]) for text, targets in asked]
    logits = [judgement.logits for judgements in _judge(backend, requests) for judgement in judgements]
    gold = [str(target.label) for _, targets in asked for target in targets]
    return Answers(task, labels, gold, np.array(logits, dtype=np.float64).reshape(-1, len(labels)))


def score_found(
    backend: Backend, labels: Sequence[str], examples: Sequence[Example], calibration: dict[str, Any]
) -> dict[str, Any]:
    """Exact-span scores of the aspects that the model finds, alone and with polarity. `examples` must be complete."""
    gold_count = found_count = spans_right = polarities_right = 0
    answers = _judge(backend, [Request(example.text, None) for example in examples])
    for example, judgements in zip(examples, answers, strict=True):
        gold = {t.span: t.label for t in example.targets if t.span is not None and t.label != NOT_AN_ASPECT}
        found = {j.span: np.add(j.logits, calibration["bias"]).argmax() for j in judgements if j.span is not None}
        gold_count += len(gold)
        found_count += len(found)
        spans_right += len(gold.keys() & found.keys())
        polarities_right += sum(gold.get(span) == labels[index] for span, index in found.items())
    return {
        "n": gold_count,
        "spans": span_scores(spans_right, found_count, gold_count),
        "with_polarity": span_scores(polarities_right, found_count, gold_count),
    }


def _judge(backend: Backend, requests: Sequence[Request]) -> Iterator[list[Judgement]]:
    for start in range(0, len(requests), _BATCH):
        yield from backend.judge(requests[start : start + _BATCH])
