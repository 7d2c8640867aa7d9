"""Everything that is counted, as one flat row of integers. Rows add up, so they can be grouped and resampled."""

from collections.abc import Sequence
from itertools import count, product
from typing import Any

from senttool.records import LABELS
from senttool.scoring.metrics import Confusion, span_scores

ANSWERS: tuple[str | None, ...] = (*LABELS["absa"], None)

_column = count()
CELL = {gold: {answer: next(_column) for answer in ANSWERS} for gold in ANSWERS}
"""`CELL[gold][answer]` is the column of that cell of the confusion matrix. These columns come first, row by row."""

LEFT_OUT = {reason: next(_column) for reason in ("implicit", "not_aspects", "conflict")}
"""Gold items that accuracy does not count."""
ABSENT = next(_column)
"""Gold items with a polarity whose term the text does not hold."""

FOUND_MEASURES = ("spans", "with_polarity", "opinions", "implicit")
MEASURE = {
    key: (next(_column), next(_column), next(_column))
    for key in product((*FOUND_MEASURES, "given_opinions"), (True, False))
}
"""`MEASURE[name, complete]` holds the columns of matched, predicted and gold. Records that label all their aspects are
complete, and are counted apart from the others, where an unmatched answer may well be right."""

F1_MEASURES = {"span_f1": "spans", "polarity_f1": "with_polarity"}
METRICS = ("accuracy", "macro_f1", *F1_MEASURES)
"""The headline scores: they get intervals, paired tests and thresholds."""

WIDTH = next(_column)


def confusion(row: Sequence[int]) -> Confusion:
    return {(gold, answer): row[column] for gold, cells in CELL.items() for answer, column in cells.items()}


def measure(row: Sequence[int], name: str) -> dict[str, Any] | None:
    """Scores over the complete records or, if they hold no gold, recall alone over the others. None without gold."""
    for complete in (True, False):
        matched, predicted, gold = (row[column] for column in MEASURE[name, complete])
        if gold:
            unknown = {} if complete else {"precision": None, "f1": None}
            counted = {"matched": matched, "predicted": predicted, "gold": gold}
            return {**span_scores(matched, predicted, gold), **unknown, **counted}
    return None
