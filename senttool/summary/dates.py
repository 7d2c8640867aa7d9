"""Dates as people and programs write them, and the periods they fall in. A time and its zone are ignored."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from senttool.errors import BadRecord
from senttool.render.safe import one_line

ORDERS = ("dmy", "mdy")
PERIODS: dict[str, Callable[[date], str]] = {
    "year": lambda day: f"{day.year}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "month": lambda day: f"{day.year}-{day.month:02}",
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "day": date.isoformat,
}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"'?(?P<year>(?:19|20)?\d\d)"
_GAP = r"[-/., ]{1,3}"
_TIME = re.compile(r"(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?(?: ?(?:[a-z]{1,4}\b|[-+]\d\d:?\d\d))*")
_SHAPES = [
    re.compile(rf"(?<!\d){shape}(?!\d)")
    for shape in (
        rf"{_YEAR}(?:{_GAP}|年)(?P<month>\d\d?)(?:{_GAP}|月){_DAY}",
        rf"{_YEAR}{_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:{_GAP})?{_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_YEAR}",
        rf"(?P<first>\d\d?){_GAP}(?P<second>\d\d?){_GAP}{_ANY_YEAR}",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{{2,6}})?",
        rf"^{_YEAR}(?:[-/.]?(?P<month>\d\d?))?$",
        rf"^(?P<month>\d\d?)[-/.]{_YEAR}$",
    )
]
_COUNT = re.compile(r"([2-6]\d{4}|1?\d{9}|1\d{12})(?:\.\d+)?")
_LONGEST = 200


class Periods(NamedTuple):
    """The period of a date if its day comes first, and if its month does. None where that gives no date."""

    dmy: str | None
    mdy: str | None


def find_periods(written: str, unit: str) -> Periods:
    """Raises BadRecord unless some reading of `written` is a date that is precise enough for `unit`."""
    text = written[:_LONGEST].strip().lower()
    if count := _COUNT.fullmatch(text):
        periods = Periods(*[PERIODS[unit](_counted_day(count[1]))] * 2)
    else:  # ISO's first ten characters say it all, and dropping the time lets the cache answer.
        periods = _periods(text[:10] if text[10:11] == "t" and text[4] == "-" else _TIME.sub("", text), unit)
    if not any(periods):
        raise BadRecord(f"cannot tell the {unit} of '{one_line(written, 40)}': write dates as in 2024-03-25")
    return periods


def _counted_day(digits: str) -> date:
    """A spreadsheet's day number, or Unix time in seconds or milliseconds (taken in UTC)."""
    if len(digits) == 5:
        return date(1899, 12, 30) + timedelta(days=int(digits))
    return date(1970, 1, 1) + timedelta(seconds=int(digits) // (1000 if len(digits) > 10 else 1))


@lru_cache(maxsize=16384)
def _periods(text: str, unit: str) -> Periods:
    text = " ".join(text.split())
    match = min(filter(None, (shape.search(text) for shape in _SHAPES)), key=re.Match.start, default=None)
    if match is None:
        return Periods(None, None)
    parts = match.groupdict()
    if "first" in parts:
        year, first, second = match.group("year", "first", "second")
        return Periods(_period(year, second, first, unit), _period(year, first, second, unit))
    return Periods(*[_period(parts["year"], parts["month"], parts.get("day"), unit)] * 2)


def _period(year: str, month: str | None, day: str | None, unit: str) -> str | None:
    if (month is None and unit != "year") or (day is None and unit in ("week", "day")):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    month_number = _MONTHS.index(month[:3]) + 1 if month and month.isalpha() else int(month or 1)
    with suppress(ValueError):
        return PERIODS[unit](date(century + int(year), month_number, int(day or 1)))
    return None
