"""What the two runtimes of the network have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from senttool.atp.passages import Bounds, Forms


class Encoded(NamedTuple):
    """A sentence's states, in the engine's own type, and its tag probabilities [words, 2, 3]."""

    states: Any
    tags: np.ndarray


class Question(NamedTuple):
    """Spans of an encoded sentence, with their tree distances [spans, words] if the network uses them."""

    states: Any
    bounds: Sequence[Bounds]
    tree: np.ndarray | None


class Answer(NamedTuple):
    """A row per span: class logits, attention per word, and the logit that a word is an opinion on the span."""

    logits: np.ndarray
    attention: np.ndarray
    links: np.ndarray


class Engine(Protocol):
    sentences_at_once: int

    def encode(self, sentences: Sequence[Forms]) -> list[Encoded]: ...

    def answer(self, questions: Sequence[Question]) -> list[Answer]: ...
