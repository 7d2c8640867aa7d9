"""The names under which people keep texts, labels and aspects, and how a name is looked up."""

import re
from typing import Any

_SEPARATORS = re.compile(r"[\s_-]+")

OBVIOUS_TEXT_NAMES = frozenset({"text", "review", "body", "sentence", "comment", "reviewtext", "reviewbody"})
TEXT_NAMES = OBVIOUS_TEXT_NAMES | {"comments", "reviews", "content", "feedback", "message", "tweet", "fulltext"}
LABEL_NAMES = frozenset({"label", "polarity", "sentiment"})
ASPECT_NAMES = frozenset({"aspect", "aspects", "aspectterm", "aspectterms", "term", "target"})
PREDICTED_COLUMNS = frozenset({"prediction_term", "prediction_polarity"})
"""The columns that mark a table as written by `--format csv`."""


def fold(name: str) -> str:
    """`Review Text`, `review_text` and `reviewText` are one name."""
    return _SEPARATORS.sub("", name).casefold()


def find_key(fields: dict[str, Any], name: str) -> str | None:
    """The key that is `name`, exactly if there is one, else in another letter case or spacing."""
    if name in fields:
        return name
    folded = fold(name)
    return next((key for key in fields if isinstance(key, str) and fold(key) == folded), None)


def lookup(fields: dict[str, Any], path: str) -> Any:
    """The value of a key or a dotted path, in which a number picks from a list. Raises KeyError."""
    if (key := find_key(fields, path)) is not None:
        return fields[key]
    value: Any = fields
    for step in path.split("."):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, dict) and (key := find_key(value, step)) is not None:
            value = value[key]
        elif value is not None:
            raise KeyError(path)
    return value
