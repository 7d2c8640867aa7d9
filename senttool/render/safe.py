"""Users' text as it may be shown: nothing in it can steer a terminal or reorder what stands around it."""

import re

# Control codes but tab and line feed, the bidirectional overrides and isolates, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n?|[\u2028\u2029]")


def printable(text: str) -> str:
    r"""The text with its control codes spelt out, as in `\x1b`. Line breaks and tabs stay."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], _LINE_BREAK.sub("\n", text))


def one_line(text: str, limit: int | None = None) -> str:
    """`printable` on a single line, ending in an ellipsis if it has more than `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"
