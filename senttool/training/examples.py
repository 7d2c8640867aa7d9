"""What a trainer is given."""

from dataclasses import dataclass
from typing import NamedTuple

from senttool.records import Span


class Target(NamedTuple):
    """A labelled span. `span` is None for an opinion without an aspect, or a citation without a marker."""

    span: Span | None
    label: str | None
    opinions: tuple[Span, ...] | None = None
    scores: dict[str, float] | None = None


@dataclass(slots=True)
class Example:
    """A text with its labels.

    `complete` says that the targets are all of the text's aspects, so that every other word is known to be none.
    Examples that share a `group` (the citing paper) stay on one side of a split.
    """

    text: str
    targets: list[Target]
    complete: bool = False
    group: str | None = None
