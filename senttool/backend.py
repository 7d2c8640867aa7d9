"""What every kind of model is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from senttool.records import Span


class Request(NamedTuple):
    """A text and the spans to judge in it. No list means "find them"; a None in the list means the whole text."""

    text: str
    spans: Sequence[Span | None] | None


@dataclass(slots=True)
class Judgement:
    """A backend's raw answer about one span.

    `span` is None for the whole text and for an opinion without an aspect. `logits` are uncalibrated, in the order
    of the model's labels. `opinions` is None if the model marks none at all.
    """

    span: Span | None
    logits: Sequence[float]
    attention: list[tuple[int, int, float]] | None = None
    opinions: list[Span] | None = None
    aspect_confidence: float | None = None


class Backend(Protocol):
    """A loaded model."""

    def judge(
        self, requests: Sequence[Request], *, explain: bool = False, aspect_threshold: float | None = None
    ) -> list[list[Judgement]]:
        """For each request, a judgement per given span in the given order, or per found item in text order."""
        ...
