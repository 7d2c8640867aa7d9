"""A sentence's dependency tree as lines of text: a word on each, in reading order, with its distances."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from senttool.render.console import COLOURS, MUTED
from senttool.render.safe import one_line
from senttool.trees import tree_distances

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = " │││─┘┐┤─└┌├─┴┬┼"
"""Indexed by the directions in which lines leave a cell."""
_LONGEST_WORD = 24
_LONGEST_TERM = 12
_ASPECT_STYLE = f"bold {COLOURS['neutral']}"


class Sentence(NamedTuple):
    """`heads` count from the sentence's first word. `distances` pairs each aspect's term with a number per word."""

    words: list[str]
    heads: list[int]
    deps: list[str]
    distances: list[tuple[str, list[int]]]


def branches(heads: Sequence[int], step: int = 2) -> list[str]:
    """For each word, the lines that lead to it. The root's starts at the left edge; a level is `step` cells wide."""
    root = next(word for word, head in enumerate(heads) if word == head)
    columns = [step * depth for depth in tree_distances(heads, range(root, root + 1))]
    width = max(columns) + 2
    cells = [[0] * width for _ in heads]
    for word, head in enumerate(heads):
        column = 0 if word == root else columns[head] + 1
        for at in range(column, width - 1):
            cells[word][at] |= _RIGHT
            cells[word][at + 1] |= _LEFT
        for row in range(min(word, head), max(word, head)):
            cells[row][column] |= _DOWN
            cells[row + 1][column] |= _UP
    return ["".join(_GLYPHS[cell] for cell in row) for row in cells]


def tree_lines(sentence: Sentence, width: int) -> Iterator[Text]:
    """The tree beside a column per aspect. It is drawn again for the aspects that do not fit in `width`."""
    words = [one_line(word, _LONGEST_WORD) for word in sentence.words]
    deps = [one_line(dep) for dep in sentence.deps]
    word_width, dep_width = max(map(cell_len, words)), max(map(cell_len, deps))
    lines = branches(sentence.heads)
    if len(lines[0]) > width // 3:
        lines = branches(sentence.heads, step=1)
    margin = len(lines[0]) + 1 + word_width + 2 + dep_width
    for aspects in _fitting(sentence.distances, width - margin):
        if aspects:
            yield Text.assemble(" " * margin, *((heading, _ASPECT_STYLE) for heading, _ in aspects))
        for row, (line, word, dep) in enumerate(zip(lines, words, deps, strict=True)):
            is_aspect = any(steps[row] == 0 for _, steps in aspects)
            text = Text.assemble((line, MUTED), " ", (word, _ASPECT_STYLE if is_aspect else ""))
            text.append(" " * (word_width - cell_len(word) + 2)).append(dep.ljust(dep_width if aspects else 0), MUTED)
            for heading, steps in aspects:
                text.append(str(steps[row]).rjust(cell_len(heading)), "" if steps[row] else _ASPECT_STYLE)
            yield text


def _fitting(distances: Sequence[tuple[str, list[int]]], room: int) -> Iterator[list[tuple[str, list[int]]]]:
    """The aspects under their column headings, in groups of at least one that fit in `room` cells."""
    group: list[tuple[str, list[int]]] = []
    for term, steps in distances:
        heading = f"  {one_line(term, _LONGEST_TERM):>2}"
        if group and sum(cell_len(other) for other, _ in group) + cell_len(heading) > room:
            yield group
            group = []
        group.append((heading, steps))
    yield group
