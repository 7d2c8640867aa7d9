"""`--fail-under`: the least that headline scores may be."""

from collections.abc import Iterable, Iterator, Mapping

from senttool.errors import UsageError
from senttool.scoring.counts import METRICS

DEFAULT_METRIC = "macro_f1"


def parse_thresholds(arguments: Iterable[str]) -> list[tuple[str, float]]:
    """Each `X` or `METRIC=X` as (metric, X)."""
    thresholds = []
    for argument in arguments:
        name, _, number = argument.rpartition("=")
        metric = name.strip().lower().replace("-", "_") or DEFAULT_METRIC
        if metric not in METRICS:
            raise UsageError(f"--fail-under: {name!r} is not a metric. Choose from {', '.join(METRICS)}.")
        try:
            least = float(number)
        except ValueError:
            least = -1.0
        if not 0 <= least <= 1:
            raise UsageError(f"--fail-under: scores run from 0 to 1. Write 0.8 or accuracy=0.8, not {argument!r}.")
        thresholds.append((metric, least))
    return thresholds


def shortfalls(thresholds: Iterable[tuple[str, float]], scores: Mapping[str, float]) -> Iterator[str]:
    """A sentence for each threshold that is not met."""
    for metric, least in thresholds:
        if metric not in scores:
            raise UsageError(f"--fail-under: this run has no {metric}. Choose from {', '.join(scores) or 'none'}.")
        if scores[metric] < least - 1e-12:  # a mean of fractions may fall a rounding error short
            yield f"{metric} is {scores[metric]:.6g}, which is under {least:g}."
