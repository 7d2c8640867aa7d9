"""Where a command's output goes, and in which format."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, cast

from senttool.cli.line_writer import LineWriter
from senttool.cli.messages import Tally, note
from senttool.errors import UsageError
from senttool.records import Record

if TYPE_CHECKING:
    from senttool.fields import Fields

__all__ = ["Format", "Tally", "choose_format", "note", "open_output", "write_jsonl", "write_predicted"]

Format = Literal["jsonl", "csv", "table", "html"]
_FORMAT_OF_SUFFIX: dict[str, Format] = {".csv": "csv", ".html": "html", ".htm": "html"}
_UNWRITTEN_SUFFIXES = (".xlsx", ".xls", ".ods", ".tsv", ".gz", ".zip", ".xml", ".parquet", ".pdf")


class _Terminal(io.BufferedWriter):
    def write(self, lines: Any) -> int:
        written = super().write(lines)
        self.flush()
        return written


def is_stdout(output: Path | None) -> bool:
    return output is None or str(output) == "-"


def choose_format(requested: Format | None, output: Path | None = None) -> Format:
    """`--format`, else what the name of `--output` implies, else a table on a terminal and JSONL elsewhere."""
    if requested:
        return requested
    if output is None or is_stdout(output):
        return "table" if sys.stdout is not None and sys.stdout.isatty() else "jsonl"
    suffix = output.suffix.lower()
    if suffix in _UNWRITTEN_SUFFIXES:
        raise UsageError(f"senttool does not write {suffix} files. End --output in .jsonl, .csv or .html.")
    return _FORMAT_OF_SUFFIX.get(suffix, "jsonl")


def check_output(output: Path | None, force: bool, inputs: Sequence[str] | None) -> None:
    """Refuse a destination that is an input, cannot be written, or holds something while `force` is not set."""
    if output is None or is_stdout(output):
        if sys.stdout is None:
            raise UsageError("stdout is closed. Name a file with --output.")
        _refuse_input(os.fstat(sys.stdout.fileno()), "stdout", inputs)
    elif output.is_dir():
        raise UsageError(f"--output {output} is a folder. Name a file.")
    elif not output.parent.is_dir():
        raise UsageError(f"cannot write {output}: the folder {output.parent} does not exist. Create it first.")
    elif not os.access(output if output.exists() else output.parent, os.W_OK):
        raise UsageError(f"cannot write {output}: permission denied. Choose another --output.")
    elif output.is_file():
        _refuse_input(output.stat(), f"--output {output}", inputs)
        if not force:
            raise UsageError(f"{output} already exists. Add --force to replace it, or choose another --output.")


@contextmanager
def open_output(
    output: Path | None = None,
    force: bool = False,
    inputs: Sequence[str] | None = None,
    *,
    keep_bytes: int = 0,
    on_open: Callable[[], None] = lambda: None,
) -> Iterator[BinaryIO]:
    """Yield stdout or the file `output`. Give each `write` whole lines: they leave at once, and are never split.

    Only when there is something to write is a file cut to its first `keep_bytes`, and `on_open` called.
    """
    check_output(output, force, inputs)
    if output is not None and not is_stdout(output):
        writer = LineWriter(str(output), partial(_open_file, output, keep_bytes, on_open))
    elif sys.stdout.isatty():  # written in step with stderr, which shares the screen
        with _Terminal(io.FileIO(sys.stdout.fileno(), "w", closefd=False)) as terminal:
            yield terminal
        return
    else:
        writer = LineWriter("the output", partial(os.dup, sys.stdout.fileno()))
    try:
        yield cast(BinaryIO, writer)
        writer.finish()
    except Exception:
        writer.finish(even_if_empty=False)
        raise
    finally:
        writer.abandon()


def write_jsonl(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        stream.write(record.to_json() + b"\n")


def write_predicted(records: Iterable[Record], format: Format, stream: BinaryIO, fields: "Fields", key: str) -> None:
    """Write records that carry predictions under `key`, in any format."""
    if format == "jsonl":
        write_jsonl(records, stream)
    else:
        from senttool.render.writers import write_records

        write_records(records, format, stream, fields, key)


def _open_file(path: Path, keep_bytes: int, on_open: Callable[[], None]) -> int:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o666)
    if path.is_file():
        _lock(descriptor)
        os.ftruncate(descriptor, keep_bytes)
        on_open()
    return descriptor


def _lock(descriptor: int) -> None:
    """Refuse a file that another run is still writing, where the system can tell."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if isinstance(error, BlockingIOError):
                os.close(descriptor)
                raise OSError(error.errno, "another run is still writing it") from error


def _refuse_input(destination: os.stat_result, name: str, inputs: Sequence[str] | None) -> None:
    if not stat.S_ISREG(destination.st_mode):
        return
    for path in inputs or ["-"]:
        with suppress(OSError, AttributeError):  # the reader reports an input that it cannot open
            if os.path.samestat(destination, os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()):
                raise UsageError(f"{name} is also an input. Write to another file.")
