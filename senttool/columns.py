"""Which of a record's keys hold its text, label, aspects and offsets."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from senttool.names import ASPECT_NAMES, LABEL_NAMES, OBVIOUS_TEXT_NAMES, PREDICTED_COLUMNS, TEXT_NAMES, fold

_LISTED_KEYS = 30


class Columns(NamedTuple):
    """The keys that may hold each thing. One is the answer, and several are for the user to choose from."""

    text: tuple[str, ...]
    label: tuple[str, ...]
    aspect: tuple[str, ...]
    offsets: tuple[str, str] | None
    is_predicted: bool


def find_columns(keys: Sequence[str]) -> Columns:
    """The contract's own name wins, in any letter case. Without it, the other usual names are candidates."""
    folded = {key: fold(key) for key in keys if isinstance(key, str)}

    def candidates(own: Sequence[str], usual: Collection[str] = ()) -> tuple[str, ...]:
        exact = [name for name in own if name in folded]
        named = exact or [key for name in own for key in folded if folded[key] == name]
        return tuple(named[:1] or (key for key in folded if folded[key] in usual))

    pairs = (candidates([start]) + candidates([end]) for start, end in (("start", "end"), ("from", "to")))
    return Columns(
        text=candidates(["text"], OBVIOUS_TEXT_NAMES) or candidates([], TEXT_NAMES),
        label=candidates(["label"], LABEL_NAMES),
        aspect=candidates(["aspects", "aspect"], ASPECT_NAMES),
        offsets=next(((pair[0], pair[1]) for pair in pairs if len(pair) == 2), None),
        is_predicted=PREDICTED_COLUMNS.issubset(folded),
    )


def list_keys(keys: Collection[str]) -> str:
    """Field names for a message."""
    listed = [f"{key!r:.40}" for key in list(keys)[:_LISTED_KEYS]]
    return ", ".join(listed + ["…"] * (len(keys) > _LISTED_KEYS)) or "none"
