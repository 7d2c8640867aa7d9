"""Tree distances for the network."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from senttool.atp.passages import Bounds, Forms
from senttool.trees import tree_distances


def parse_heads(sentences: Sequence[Forms]) -> list[list[int]]:
    """Each word's head, from the shipped parser."""
    return list(_parser().heads([[form.strip() or form for form in forms] for forms in sentences]))


def distance_rows(heads: Sequence[int], spans: Sequence[Bounds]) -> np.ndarray:
    """[spans, words]. A word with no path to the span is as far as can be."""
    rows = np.array([tree_distances(heads, range(*bounds)) for bounds in spans], np.int64).reshape(-1, len(heads))
    return np.where(rows < 0, len(heads), rows)


@cache
def _parser() -> Any:
    from senttool.syntax import Parser

    return Parser()
