"""Fits the temperature and class biases of `softmax((logits + bias) / temperature)` on held-out answers."""

from itertools import product
from typing import Any

import numpy as np

_LOG_TEMPERATURES = np.linspace(-5, 5, 201)
_TEMPERATURE_PRIOR = 2.0
"""The pull of the temperature towards 1, in nats: it decides on a handful of rows and vanishes on hundreds."""

_BIAS_STEPS = np.linspace(-3, 3, 31)
"""The biases tried for each class, in calibrated log-odds."""
_MIN_ROWS_FOR_BIAS = 5
_BIAS_PRIOR = 0.05
_DECISION_SOFTNESS = 0.3
_ACCURACY_WEIGHT = 0.5
"""Macro-F1 is flat near its best. This picks the accurate end of that plateau."""


def fit_calibration(logits: np.ndarray, labels: np.ndarray, *, tune_bias: bool) -> dict[str, Any]:
    """The calibration for `logits` (rows by classes) whose true classes have the indices `labels`."""
    logits, labels = np.asarray(logits, dtype=np.float64), np.asarray(labels, dtype=np.intp)
    bias = np.zeros(logits.shape[1])
    temperature = _fit_temperature(logits, labels)
    if tune_bias and len(labels):
        bias = temperature * _fit_bias(logits / temperature, labels)
        temperature = _fit_temperature(logits + bias, labels)
    return {"temperature": round(temperature, 6), "bias": bias.round(6).tolist()}


def probabilities(logits: np.ndarray, calibration: dict[str, Any]) -> np.ndarray:
    """The calibrated probabilities of each row."""
    return np.exp(_log_softmax((logits + calibration["bias"]) / calibration["temperature"]))


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def _fit_temperature(logits: np.ndarray, labels: np.ndarray) -> float:
    rows = np.arange(len(labels))
    losses = [
        _TEMPERATURE_PRIOR * step**2 - _log_softmax(logits / np.exp(step))[rows, labels].sum()
        for step in _LOG_TEMPERATURES
    ]
    return float(np.exp(_LOG_TEMPERATURES[np.argmin(losses)]))


def _fit_bias(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The biases with the best soft macro-F1, among those as accurate as always giving the commonest class.

    A row near a boundary counts partly for each side, so no single row moves the choice. The commonest class, and
    any class with too few rows to tell, keep a bias of 0.
    """
    truth = np.eye(logits.shape[1])[labels]
    counts = truth.sum(axis=0)
    tuned = (counts >= _MIN_ROWS_FOR_BIAS) & (np.arange(len(counts)) != counts.argmax())
    present = counts > 0

    def merit(bias: np.ndarray) -> tuple[float, float]:
        correct = np.count_nonzero((logits + bias).argmax(axis=1) == labels)
        decisions = np.exp(_log_softmax((logits + bias) / _DECISION_SOFTNESS))
        hits = (decisions * truth).sum(axis=0)
        macro_f1 = np.mean(2 * hits[present] / (decisions.sum(axis=0) + counts)[present])
        penalty = _BIAS_PRIOR * np.sum(bias[present] ** 2 / counts[present])
        return float(min(correct, counts.max())), macro_f1 + _ACCURACY_WEIGHT * hits.sum() / len(labels) - penalty

    return max(map(np.array, product(*(_BIAS_STEPS if free else [0.0] for free in tuned))), key=merit)
