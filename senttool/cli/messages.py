"""What goes to stderr: notes, progress, and the count of bad records."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from senttool.records import ERROR_KEY, SKIPPED_KEY, Record

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ERRORS_ON_A_TERMINAL = 20


def note(message: str) -> None:
    """Tell the user something. Control characters, which may come from their data, are escaped."""
    line = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], message) + "\n"
    with suppress(OSError, AttributeError):  # a closed stderr must not cost the output
        sys.stderr.write(f"\r\x1b[K{line}" if _is_drawing_progress() else line)
        sys.stderr.flush()


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def stderr_is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def with_progress(records: Iterable[Record]) -> Iterable[Record]:
    """Count `records` on stderr as they pass, if it is a terminal."""
    if not stderr_is_terminal():
        return records
    import threading

    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # the default lock starts a helper process on some systems
    return tqdm(records, unit=" records", delay=1, leave=False, miniters=1, smoothing=0.05, file=sys.stderr)


def _is_drawing_progress() -> bool:
    return "tqdm" in sys.modules and stderr_is_terminal()


class Tally:
    """Reports each bad record as it passes, and sets the exit status."""

    def __init__(self) -> None:
        self.records = self.bad = self.skipped = self._reported = 0

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        """Count each record once its consumer, which may fail on it too, is done with it."""
        for record in records:
            yield record
            self.count(record)

    def count(self, record: Record) -> None:
        """Count a record. One that an earlier command failed on has been reported there."""
        self.records += 1
        if record.fields.get(ERROR_KEY) is not None:
            self.bad += 1
            if record.failed:
                self._report(record)
        elif record.fields.get(SKIPPED_KEY):
            self.skipped += 1

    def finish(self) -> None:
        """End the command with status 1 if any record was bad."""
        if self.bad:
            note(f"{self.bad:,} of {count_of(self.records, 'record')} could not be used (see {ERROR_KEY}).")
            raise SystemExit(1)

    def _report(self, record: Record) -> None:
        self._reported += 1
        if self._reported <= _ERRORS_ON_A_TERMINAL or not stderr_is_terminal():
            note(f"{record.file}:{record.line}: {record.error['cause']}".replace("\n", "\\n"))
        elif self._reported == _ERRORS_ON_A_TERMINAL + 1:
            note("More bad records follow. To list them all, add 2> FILE.")
