"""What a record, a span and a label are."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import orjson

Task = Literal["absa", "citation"]
Span = tuple[int, int]
"""Start and end, in Unicode code points."""

LABELS: dict[Task, tuple[str, ...]] = {
    "absa": ("positive", "negative", "neutral", "conflict"),
    "citation": ("positive", "negative", "neutral"),
}
NOT_AN_ASPECT = "none"

PREDICTION_KEY = "prediction"
ERROR_KEY = "senttool_error"
SKIPPED_KEY = "senttool_skipped"

MAX_RECORD_BYTES = 16 * 1024 * 1024
MAX_TEXT_CHARACTERS = 1_000_000
MAX_JSON_DEPTH = 200


@dataclass(slots=True)
class Record:
    """One input row, and where it came from.

    `raw` holds the bytes of a JSON object as they were read. New keys are spliced into it, so that every input
    field keeps its spelling.
    """

    fields: dict[str, Any]
    file: str = "<input>"
    line: int = 0
    raw: bytes | None = None
    failed: bool = False
    """Whether this command, and not an earlier one, failed on the record."""

    @property
    def error(self) -> Any:
        """The `senttool_error` value if this command or an earlier one failed on the record, else None."""
        return self.fields.get(ERROR_KEY)

    def add(self, key: str, value: Any) -> None:
        """Add a key that the record does not have yet."""
        if self.raw is not None:
            self.raw = b"".join((self.raw[:-1], b"," if self.fields else b"", orjson.dumps({key: value})[1:]))
        self.fields[key] = value

    def fail(self, cause: str, **details: str) -> None:
        """Mark the record as bad, keeping its fields."""
        self.failed = True
        if ERROR_KEY in self.fields:
            self.raw = None
        self.add(ERROR_KEY, {"cause": cause, "file": self.file, "line": self.line, **details})

    def to_json(self) -> bytes:
        """The record as one JSON line, without the line break."""
        return self.raw if self.raw is not None else orjson.dumps(self.fields)


class Text(NamedTuple):
    """A text of a record. `field` is its key or dotted path, or None for the plain `text` key."""

    field: str | None
    text: str


class Query(NamedTuple):
    """An aspect that a record or the user names, with its offsets and text field where given."""

    term: str
    span: Span | None = None
    field: str | None = None


class Gold(NamedTuple):
    """A labelled item of a record.

    `term` is None for an opinion without an aspect, and for a citation without a marker. `label` is one of `LABELS`,
    `NOT_AN_ASPECT` or None. `opinions` is None where they were not marked. `scores` are a teacher's probabilities.
    """

    term: str | None
    span: Span | None
    label: str | None
    field: str | None = None
    opinions: tuple[Span, ...] | None = None
    scores: dict[str, float] | None = None


def ignore(message: str) -> None:
    """The `notify` of a caller that wants no remarks."""
