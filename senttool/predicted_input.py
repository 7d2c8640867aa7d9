"""The input of the commands that read predictions: predicted records, or the rows of a predicted CSV."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from senttool.errors import BadRecord, InputError, UsageError
from senttool.fields import Fields
from senttool.predictions import text_of
from senttool.records import ERROR_KEY, SKIPPED_KEY, Record
from senttool.sheet import LABEL_COLUMN, OPINION_SEPARATOR, PREFIX, refit_span

_NUMBER = PREFIX + "record"


def predicted_records(records: Iterable[Record], fields: Fields, key: str) -> Iterator[Record]:
    """Pass records on, joining the rows of a predicted CSV. Refuses an input that does not begin with a prediction."""
    rows: list[Record] = []
    checked = False
    for record in records:
        is_row = _NUMBER in record.fields and key not in record.fields
        if rows and not (is_row and _continues(rows[-1], record)):
            yield _join(rows, fields, key)
            rows = []
        if is_row:
            rows.append(record)
            continue
        if not checked and record.error is None:
            checked = True
            if key not in record.fields and SKIPPED_KEY not in record.fields:
                raise UsageError(
                    f"{record.file}:{record.line}: the record has no '{key}'. Pipe the input through "
                    "`senttool predict absa` or `senttool predict citation` first, or name the key with --prediction."
                )
        yield record
    if rows:
        yield _join(rows, fields, key)


def _continues(last: Record, row: Record) -> bool:
    """Whether two rows are of one record. Rows out of order would count their record twice."""
    before, number = (str(record.fields[_NUMBER]) for record in (last, row))
    if last.file != row.file or row.line <= last.line:
        return False
    if before.isdecimal() and number.isdecimal() and int(number) < int(before):
        raise InputError(f"{row.file}:{row.line}: the rows are out of order. Sort them by {_NUMBER} and save again.")
    return before == number != ""


def _join(rows: list[Record], fields: Fields, key: str) -> Record:
    first = rows[0]
    own = {name: cell for name, cell in first.fields.items() if name != LABEL_COLUMN and not name.startswith(PREFIX)}
    record = Record(own, first.file, first.line)
    if cause := _cell(first, "error"):
        own[ERROR_KEY] = {"cause": cause, "file": first.file, "line": first.line}
    elif reason := _cell(first, "skipped"):
        own[SKIPPED_KEY] = reason
    else:
        filled = [row for row in rows if any(_cell(row, name) for name in ("term", "polarity", "confidence", "query"))]
        try:
            own[key] = [_item(row, fields) for row in filled]
        except BadRecord as error:
            record.fail(str(error))
        except ValueError:
            record.fail(f"{PREFIX}start, {PREFIX}end and {PREFIX}confidence must be numbers")
    return record


def _cell(row: Record, name: str) -> str | None:
    cell = row.fields.get(PREFIX + name)
    return None if cell in (None, "") else str(cell)


def _item(row: Record, fields: Fields) -> dict[str, Any]:
    term, start, end, confidence = (_cell(row, name) for name in ("term", "start", "end", "confidence"))
    text = text_of(row, fields, _cell(row, "field")) if term or confidence else ""
    span = refit_span(text, term, (int(float(start)), int(float(end)))) if term and start and end else (None, None)
    item: dict[str, Any] = {"term": term, "start": span[0], "end": span[1], "polarity": _cell(row, "polarity")}
    item["confidence"] = confidence and float(confidence.replace(",", "."))
    item |= {name: cell for name in ("field", "query") if (cell := _cell(row, name))}
    if opinions := _cell(row, "opinions"):
        item["opinions"] = list(_place(opinions.split(OPINION_SEPARATOR), text, span[0] or 0))
    return item


def _place(opinions: list[str], text: str, aspect_start: int) -> Iterator[dict[str, Any]]:
    """The CSV holds opinion words without offsets, so each is placed at its occurrence nearest to the aspect."""
    for words in opinions:
        found = (text.rfind(words, 0, aspect_start + len(words)), text.find(words, aspect_start))
        with suppress(ValueError):
            start = min((at for at in found if at >= 0), key=lambda at: abs(at - aspect_start))
            yield {"term": words, "start": start, "end": start + len(words)}
