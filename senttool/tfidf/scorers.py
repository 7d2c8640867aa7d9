"""Fitted classifiers as plain arrays. Each of the ten is a linear map or a sum over trees."""

from dataclasses import dataclass

import numpy as np

from senttool.tfidf.features import Rows

LEAF = -1
_SMALLEST_SHARE = 0.01
"""Added to each class's share of the votes, so that no vote at all has a finite logarithm."""


@dataclass(frozen=True)
class Linear:
    """`weights` has a row for each class and a column for each term."""

    weights: np.ndarray
    intercept: np.ndarray

    def check(self, classes: int, terms: int) -> None:
        _check_array("weights", self.weights, np.floating, (classes, terms))
        _check_array("intercept", self.intercept, np.floating, (classes,))

    def logits(self, rows: Rows) -> np.ndarray:
        value = rows.value.astype(np.float64)
        # bincount adds in order, where a matrix product could round differently with the size of the batch.
        sums = [np.bincount(rows.row, value * weights[rows.column], rows.shape[0]) for weights in self.weights]
        return np.stack(sums, axis=1) + self.intercept


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees in one table. The `values` of the leaves that a row reaches add up to its logits.

    A row goes to `left` if its value for `term` is at most `threshold`. At a leaf, `left` is `LEAF`.
    """

    roots: np.ndarray
    term: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    values: np.ndarray

    def check(self, classes: int, terms: int) -> None:
        """Refuse indices that could read outside an array or walk in a circle."""
        nodes = self.left.size
        _check_array("roots", self.roots, np.signedinteger, (max(self.roots.size, 1),))
        for name in ("term", "left", "right"):
            _check_array(name, getattr(self, name), np.signedinteger, (nodes,))
        _check_array("threshold", self.threshold, np.floating, (nodes,))
        _check_array("values", self.values, np.floating, (nodes, classes))
        inner = np.flatnonzero(self.left != LEAF)
        for indices, least, limit in (
            (self.roots, 0, nodes),
            (self.term[inner], 0, terms),
            (self.left[inner], inner + 1, nodes),
            (self.right[inner], inner + 1, nodes),
        ):
            if np.any((indices < least) | (indices >= limit)):
                raise ValueError("a tree has an index out of range")

    def logits(self, rows: Rows) -> np.ndarray:
        count, width = rows.shape
        cells = np.append(rows.row * width + rows.column, count * width)  # the last keeps every search in range
        cell_values = np.append(rows.value, 0)
        # One walker for each row and tree; all take a step at once.
        row = np.repeat(np.arange(count, dtype=np.int64), len(self.roots))
        node = np.tile(self.roots.astype(np.int64), count)
        walking = np.flatnonzero(self.left[node] != LEAF)
        while walking.size:
            here = node[walking]
            wanted = row[walking] * width + self.term[here]
            at = np.searchsorted(cells, wanted)
            value = np.where(cells[at] == wanted, cell_values[at], 0)
            node[walking] = here = np.where(value <= self.threshold[here], self.left[here], self.right[here])
            walking = walking[self.left[here] != LEAF]
        return np.stack([np.bincount(row, values, count) for values in self.values[node].T], axis=1)


class VotingTrees(Trees):
    """Trees whose leaves add up to each class's share of the votes."""

    def check(self, classes: int, terms: int) -> None:
        super().check(classes, terms)
        if np.any(self.values < 0):
            raise ValueError("a tree has a negative vote")

    def logits(self, rows: Rows) -> np.ndarray:
        return np.log(super().logits(rows) + _SMALLEST_SHARE)


Scorer = Linear | Trees
SCORERS: dict[str, type[Scorer]] = {"linear": Linear, "trees": Trees, "voting-trees": VotingTrees}


def _check_array(name: str, array: np.ndarray, kind: type, shape: tuple[int, ...]) -> None:
    if not np.issubdtype(array.dtype, kind) or array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"the array `{name}` is not {shape} finite numbers of its type")
