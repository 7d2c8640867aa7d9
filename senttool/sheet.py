"""The predicted CSV: its columns, and how a cell's text survives a spreadsheet."""

import re

from senttool.records import Span

PREFIX = "prediction_"
LABEL_COLUMN = "label"
OPINION_SEPARATOR = " | "

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d++(?:[eE][-+]?\d+)?%?")
_FORMULA = re.compile(r"\s*+[-=+@]|[\t\r]")
_LOSES_DIGITS = re.compile(r"0\d+|-?\d{16,}|\+\d{7,}|\d+[eE]\d{3,}")  # 007, long ids, phone numbers, hashes
_VALUE_LIKE = re.compile(r"[-+($€£.]*\d[-+\d .,:/%eE)]*|(?i:true|false)")
_GUARDED = re.compile(r"'++(?:\s*+[-=+@]|[\t\r]|[($€£.][-+($€£.]*\d|\d|(?i:true|false)$)")


def guard_cell(text: str, *, verbatim: bool = False) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula, or would drop digits from.

    Numbers stay numbers, unless the cell must come back `verbatim`: 4.50 would be saved as 4.5.
    """
    at_risk = (
        (_FORMULA.match(text) and not _NUMBER.fullmatch(text))
        or _LOSES_DIGITS.fullmatch(text)
        or _GUARDED.match(text)
        or (verbatim and _VALUE_LIKE.fullmatch(text))
    )
    return f"'{text}" if at_risk else text


def unguard_cell(cell: str) -> str:
    """The text that `guard_cell` was given."""
    return cell[1:] if _GUARDED.match(cell) else cell


def refit_span(text: str, term: str, span: Span) -> Span:
    """Where a term stands after a spreadsheet saved each CR LF of its text as LF. Any other misfit is left as it is."""
    start, end = span
    if text[start:end] == term:
        return span
    found = text.rfind(term, max(0, start - text.count("\n", 0, start)), start + len(term))
    return span if found < 0 else (found, found + len(term))
