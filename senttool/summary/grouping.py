"""`--by`: sorting records into groups by a field, or by the period of a date."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import orjson

from senttool.errors import UsageError
from senttool.fields import lookup
from senttool.records import Record
from senttool.render.safe import one_line
from senttool.summary.dates import ORDERS, PERIODS, Periods, find_periods
from senttool.summary.rows import Group

Groups = dict[str | None, Group]


class Grouping:
    """All records in one group."""

    def __init__(self) -> None:
        self._whole = [Group()]

    def place(self, record: Record) -> Sequence[Group]:
        """The group to count a record in: one for each way of reading the input that is still possible."""
        return self._whole

    def groups(self) -> list[Group]:
        """The groups in the order in which they are shown, once every record is placed."""
        return self._whole


class ByField(Grouping):
    """A group for each value: numbers in their order, anything else the largest group first."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._groups: Groups = {}
        self._found = False
        self._other_names: list[str] | None = None

    def place(self, record: Record) -> Sequence[Group]:
        value, key = self._read(record)
        return (self._groups.get(key) or self._groups.setdefault(key, Group(value)),)

    def groups(self) -> list[Group]:
        self._check_found()
        named = [group for key, group in self._groups.items() if key is not None]
        try:
            named.sort(key=lambda group: float(group.value))
        except (TypeError, ValueError):
            named.sort(key=lambda group: (-group.records, str(group.value)))
        return [*named, *filter(None, [self._groups.get(None)])]

    def _read(self, record: Record) -> tuple[Any, str | None]:
        """The field's value, and its spelling. Both are None where it is missing or blank."""
        try:
            value = lookup(record.fields, self._field)
        except KeyError:
            self._other_names = self._other_names or list(record.fields)
            return None, None
        self._found = True
        if isinstance(value, str):
            value = value.strip() or None
        return value, value if value is None or isinstance(value, str) else orjson.dumps(value).decode()

    def _check_found(self) -> None:
        if self._other_names and not self._found:
            raise UsageError(
                f"--by: no record has the field '{self._field}'. They have: {', '.join(self._other_names[:30])}. "
                f"For dates, write FIELD:UNIT, with one of {', '.join(PERIODS)}."
            )


class ByDate(ByField):
    """A group for each period.

    Whether 03/04/2024 has its day first may show only in a later record, so both readings are counted until then.
    """

    def __init__(self, field: str, unit: str, order: str | None) -> None:
        super().__init__(field)
        self._unit = unit
        self._readings: dict[str, Groups] = dict.fromkeys([order] if order else ORDERS, self._groups)
        self._settled_by = f"--date-order says {order}"
        self._ambiguous = ""

    def place(self, record: Record) -> Sequence[Group]:
        _, written = self._read(record)
        periods = Periods(None, None) if written is None else find_periods(written, self._unit)
        if periods.dmy != periods.mdy:
            self._weigh(periods, f"{record.file}:{record.line}", written or "")
        places = []
        for order, groups in self._readings.items():
            period = getattr(periods, order)
            places.append(groups.get(period) or groups.setdefault(period, Group(period)))
        return places if self._ambiguous else places[:1]

    def groups(self) -> list[Group]:
        self._check_found()
        if len(self._readings) > 1 and self._ambiguous:
            raise UsageError(
                f"{self._ambiguous} may have its day or its month first, and no other date in '{self._field}' "
                "tells which. Add --date-order dmy or --date-order mdy."
            )
        groups = next(iter(self._readings.values()))
        return [groups[period] for period in sorted(groups, key=lambda period: (period is None, period))]

    def _weigh(self, periods: Periods, place: str, written: str) -> None:
        """Keep apart, or drop, the readings on which a date bears."""
        possible = [order for order in self._readings if getattr(periods, order)]
        if not possible:
            raise UsageError(
                f"{place}: '{one_line(written, 40)}' has its day and month in the other order: {self._settled_by}. "
                f"Write the dates in '{self._field}' in one way."
            )
        if len(possible) < len(self._readings):
            self._readings = {possible[0]: self._readings[possible[0]]}
            self._settled_by = f"{place} has '{one_line(written, 40)}'"
        elif len(possible) > 1 and not self._ambiguous:
            self._ambiguous = f"{place}: '{one_line(written, 40)}'"
            self._readings[possible[1]] = deepcopy(self._groups)


def choose_grouping(by: str | None, date_order: str | None) -> Grouping:
    field, _, unit = (by or "").rpartition(":")
    if field and unit.lower() in PERIODS:
        return ByDate(field, unit.lower(), date_order)
    if date_order:
        raise UsageError("--date-order goes with a --by that names a period, such as --by date:month.")
    return Grouping() if by is None else ByField(by)
