"""Citation markers in a sentence: `[3, 5-7]`, `(12)`, `(Och and Ney, 2003; Koehn 2005)`, `Brown et al. (1993)`."""

import re

from senttool.records import Span

# Every repeat is bounded, so the search is linear in the text's length.
_GAP = r"\s{0,3}+"
_NUMBERS = rf"{_GAP}\d{{1,3}}(?:{_GAP}[-,;‐‑–—−]{{1,2}}{_GAP}\d{{1,3}}){{0,60}}+{_GAP}"
_NUMERIC = rf"\[{_NUMBERS}\](?:{_GAP}[-,–]?{_GAP}\[{_NUMBERS}\]){{0,60}}+|(?<!\w)\({_NUMBERS}\)"

_NAME = r"(?:(?:van|von|de|del|den|der|di|da) ){0,2}+[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}+"
_ET_AL = rf"{_GAP},?{_GAP}et\.?{_GAP}al{_GAP}\.?(?:['’]?s\b)?"
_COAUTHORS = rf"(?:{_ET_AL}|{_GAP}(?:and|&){_GAP}{_NAME})"
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_PAGES = rf"{_GAP}(?::|,{_GAP}pp?\.){_GAP}\d{{1,4}}(?:[-–]\d{{1,4}})?"
_YEARS = rf"{_YEAR}(?:{_GAP}[,;]{_GAP}(?:{_YEAR}|[a-z]\b(?!\.))){{0,9}}+(?:{_PAGES})?"
_WORK = rf"{_NAME}(?:,?{_GAP}{_NAME}){{0,6}}+(?:,?{_COAUTHORS})?{_GAP},?{_GAP}{_YEARS}"
_LEAD_IN = rf"(?:(?:[Ss]ee(?: also)?|e\.?g\.?|cf\.?){_GAP},?{_GAP}){{0,2}}+"
_BRACKETED = rf"[(\[]{_GAP}{_LEAD_IN}{_WORK}(?:{_GAP}[;,]{_GAP}{_LEAD_IN}{_WORK}){{0,40}}+{_GAP}[)\]]"
_NARRATIVE = (
    rf"\b{_NAME}(?:{_COAUTHORS}?{_GAP},?{_GAP}[(\[]{_GAP}{_YEARS}{_GAP}[)\]]"
    rf"|{_COAUTHORS}{_GAP},?{_GAP}{_YEARS}"
    rf"|{_GAP},{_GAP}{_YEARS}(?={_GAP}[;)\]]))"
)
_MARKER = re.compile(rf"(?=[(\[A-ZÀ-ÞĀ-Ždv])(?:{_NUMERIC}|{_BRACKETED}|{_NARRATIVE})")


def find_markers(text: str) -> list[Span]:
    """The text's markers in order. Works that share one pair of brackets are one marker."""
    return [match.span() for match in _MARKER.finditer(text)]
