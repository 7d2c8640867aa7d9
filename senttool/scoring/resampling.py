"""Bootstrap intervals and the paired test, over blocks of records: a row of counts for each block."""

from collections.abc import Iterator, Sequence

import numpy as np

from senttool.scoring.counts import ANSWERS, F1_MEASURES, MEASURE

BOOTSTRAP_DRAWS = 1_000
RANDOMISATION_TRIALS = 10_000

_CHUNK = 250
_TIE = 1e-12

Blocks = Sequence[Sequence[int]]


def headline_scores(rows: np.ndarray) -> dict[str, np.ndarray]:
    """The scores that get intervals, for many rows of counts at once. One that a row has no gold for is NaN."""
    size = len(ANSWERS)
    matrix = rows[:, : size * size].reshape(-1, size, size)
    right, support, answered = matrix.diagonal(axis1=1, axis2=2), matrix.sum(axis=2), matrix.sum(axis=1)
    class_f1 = 2 * right / np.maximum(support + answered, 1)
    with np.errstate(invalid="ignore"):
        scores = {
            "accuracy": right.sum(axis=1) / support.sum(axis=1),
            "macro_f1": class_f1[:, :-1].sum(axis=1) / (support[:, :-1] > 0).sum(axis=1),
        }
        for metric, name in F1_MEASURES.items():
            matched, predicted, gold = rows[:, MEASURE[name, True]].T
            scores[metric] = 2 * matched / (predicted + gold)
    return scores


def intervals(blocks: Blocks, metrics: Sequence[str], seed: int) -> dict[str, list[float]]:
    """A 95% percentile interval for each metric."""
    (draws,) = _bootstrap(seed, np.array(blocks, dtype=np.float64))
    return {metric: _interval(draws[metric]) for metric in metrics}


def paired_test(ours: Blocks, theirs: Blocks, metrics: Sequence[str], seed: int) -> dict[str, dict[str, object]]:
    """For each metric: both scores, their difference with its interval, and a two-sided p-value that is never 0.

    The p-value comes from approximate randomisation: each trial swaps the two runs' answers in a random half of the
    blocks.
    """
    first, second = np.array(ours, dtype=np.float64), np.array(theirs, dtype=np.float64)
    totals = np.stack([first.sum(axis=0), second.sum(axis=0)])
    observed = headline_scores(totals)
    first_draws, second_draws = _bootstrap(seed, first, second)
    changes = (second - first)[(first != second).any(axis=1)]
    random = np.random.default_rng(seed)
    moved = np.concatenate(
        [random.integers(2, size=(n, len(changes))) @ changes for n in _chunks(RANDOMISATION_TRIALS)]
    )
    first_trials, second_trials = headline_scores(totals[0] + moved), headline_scores(totals[1] - moved)
    results: dict[str, dict[str, object]] = {}
    for metric in metrics:
        this, other = np.nan_to_num(observed[metric]).tolist()
        smaller = np.abs(first_trials[metric] - second_trials[metric]) < abs(this - other) - _TIE
        results[metric] = {
            "this": this,
            "other": other,
            "difference": this - other,
            "interval": _interval(first_draws[metric] - second_draws[metric]),
            "p": (RANDOMISATION_TRIALS - int(smaller.sum()) + 1) / (RANDOMISATION_TRIALS + 1),
        }
    return results


def _bootstrap(seed: int, *runs: np.ndarray) -> list[dict[str, np.ndarray]]:
    """Each run's scores on the same draws of blocks."""
    random, size = np.random.default_rng(seed), len(runs[0])
    sums: list[list[np.ndarray]] = [[] for _ in runs]
    for draws in _chunks(BOOTSTRAP_DRAWS):
        picks = random.integers(size, size=(draws, size))
        weights = np.array([np.bincount(pick, minlength=size) for pick in picks], dtype=np.float64)
        for parts, run in zip(sums, runs, strict=True):
            parts.append(weights @ run)
    return [headline_scores(np.concatenate(parts)) for parts in sums]


def _chunks(total: int) -> Iterator[int]:
    return (min(_CHUNK, total - start) for start in range(0, total, _CHUNK))


def _interval(draws: np.ndarray) -> list[float]:
    defined = np.sort(draws[~np.isnan(draws)])
    if not len(defined):
        return [0.0, 0.0]
    tail = len(defined) // 40
    return [float(defined[tail]), float(defined[-1 - tail])]
