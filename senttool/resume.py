"""Going on with an output file that a run left unfinished.

While a run writes FILE, FILE.resume says what it was started with. The whole lines of FILE say how far it got.
"""

import json
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from senttool.bundle import Bundle, checksum
from senttool.errors import UsageError
from senttool.records import Record
from senttool.version import VERSION


def state_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


def start_of_line(record: Record, into: str) -> bytes:
    """How a record's output line will begin. For a bad record, that is all of it."""
    line = record.to_json()
    return line + b"\n" if record.error is not None else b"".join((line[:-1], b",", orjson.dumps(into), b":"))


class Checkpoint:
    """What one run into `output` depends on."""

    def __init__(self, output: Path, bundle: Bundle, options: dict[str, Any], inputs: Sequence[str]) -> None:
        self.output = output
        self._state = {
            "senttool version": VERSION,
            "model": bundle.fingerprint,
            "options": json.loads(json.dumps(options)),
            "input": [checksum(Path(name)) if name != "-" and Path(name).is_file() else None for name in inputs],
        }

    def save(self) -> None:
        with suppress(OSError):  # without the file, resuming is only slower
            state_path(self.output).write_text(json.dumps(self._state) + "\n", encoding="utf-8")

    def remove(self) -> None:
        with suppress(OSError):
            state_path(self.output).unlink()

    def confirm_saved(self) -> bool:
        """Refuse if the earlier run had another input, model or options. False if it left no word of them."""
        try:
            saved = json.loads(state_path(self.output).read_bytes())
            changed = [name for name, value in self._state.items() if saved[name] != value]
        except (OSError, ValueError, KeyError, TypeError):
            return False
        if changed:
            raise self._refuse(f"the {' and the '.join(changed)} changed since it was begun")
        return True

    def finished_bytes(self) -> int:
        """The length of the output's whole lines."""
        with self.output.open("rb") as lines:
            return sum(len(line) for line in lines if line.endswith(b"\n"))

    def skip_finished(
        self, records: Iterable[Record], expect: Callable[[Record], bytes], on_finished: Callable[[Record], None]
    ) -> Generator[Record, None, None]:
        """Yield the records that the output lacks. Refuse unless each line begins as `expect` says of its record."""
        remaining = iter(records)
        with self.output.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                record = next(remaining, None)
                if record is None:
                    raise self._refuse("it has more lines than the input has records, so the input changed")
                expected = expect(record)
                if not (line.startswith(expected) or expected.startswith(line)):
                    raise self._refuse(f"line {number} differs, so the input, the model or the options changed")
                if not line.endswith(b"\n"):  # cut short by the kill
                    yield record
                    break
                on_finished(record)
        yield from remaining

    def _refuse(self, cause: str) -> UsageError:
        return UsageError(f"cannot resume {self.output}: {cause}. To start again, use --force instead of --resume.")
