"""What both `predict` commands do once their options are read."""

import logging
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from senttool.annotator import Settings, ask
from senttool.bundle import open_bundle
from senttool.cli.messages import Tally, count_of, note, with_progress
from senttool.cli.options import open_input
from senttool.cli.output import Format, check_output, choose_format, is_stdout, open_output, write_predicted
from senttool.errors import UsageError
from senttool.predictor import predict_records
from senttool.records import SKIPPED_KEY, Record, Task
from senttool.resume import Checkpoint, start_of_line, state_path

_Stream = Generator[Record, None, None]


class Destination(NamedTuple):
    format: Format | None
    output: Path | None
    force: bool
    resume: bool


class PredictRun:
    """`reading` holds the options of `open_input`, and `computing` those of `predict_records`."""

    def __init__(
        self,
        task: Task,
        model: str | None,
        settings: Settings,
        files: list[str] | None,
        reading: dict[str, Any],
        **computing: Any,
    ) -> None:
        self._task, self._settings, self._files = task, settings, files
        self._reading, self._computing = reading, computing
        records, self._fields = open_input(files, **reading)
        self._records = self._fields.require(records)
        self._bundle = open_bundle(model, task)
        self._tally = Tally()
        self._unnamed = 0
        if computing["cluster"]:
            logging.disable()  # Dask logs a traceback for each fault; the stream reports those that matter

    def write(self, destination: Destination) -> None:
        format = choose_format(destination.format, destination.output)
        checkpoint = self._checkpoint(destination, format)
        if checkpoint and destination.resume and checkpoint.output.exists():
            predicted, keep_bytes = self._resume(checkpoint), checkpoint.finished_bytes()
        else:
            predicted, keep_bytes = self._predict(self._records), 0
        opened = open_output(
            destination.output,
            destination.force or destination.resume,
            self._files,
            keep_bytes=keep_bytes,
            on_open=checkpoint.save if checkpoint else lambda: None,
        )
        with closing(predicted), opened as stream:
            watched = self._tally.watch(predicted if stream.isatty() else with_progress(predicted))
            write_predicted(watched, format, stream, self._fields, self._settings.into)
        if checkpoint:
            checkpoint.remove()
        self._report()

    def _predict(self, records: Iterable[Record]) -> _Stream:
        return predict_records(
            records, self._bundle, self._fields, self._settings, on_unnamed=self._count_unnamed, **self._computing
        )

    def _count_unnamed(self) -> None:
        self._unnamed += 1

    def _checkpoint(self, destination: Destination, format: Format) -> Checkpoint | None:
        """Check the destination. If it is a JSONL file, a later run can resume it."""
        _, output, force, resume = destination
        if resume and force:
            raise UsageError("--resume keeps the output and --force replaces it. Give one of them.")
        if output is None or is_stdout(output) or format != "jsonl" or (output.exists() and not output.is_file()):
            if resume:
                raise UsageError("--resume goes on with a JSONL file. Name it with --output FILE.")
            return None
        if not (force or resume) and output.exists() and state_path(output).exists():
            raise UsageError(f"{output} exists, unfinished. Add --resume to go on with it, or --force to replace it.")
        check_output(output, force or resume, self._files)
        return Checkpoint(output, self._bundle, {**self._reading, **asdict(self._settings)}, self._files or ["-"])

    def _resume(self, checkpoint: Checkpoint) -> _Stream:
        if checkpoint.confirm_saved():
            return self._predict(checkpoint.skip_finished(self._records, self._expect_line, self._tally.count))
        note(f"There is no {state_path(checkpoint.output)}, so the finished lines are checked by judging them again.")
        predicted = self._predict(self._records)
        return checkpoint.skip_finished(predicted, lambda record: record.to_json() + b"\n", self._tally.count)

    def _expect_line(self, record: Record) -> bytes:
        ask(record, self._task, self._fields, self._settings)  # marks a bad record, as the earlier run did
        return start_of_line(record, self._settings.into)

    def _report(self) -> None:
        if self._unnamed:
            note(f"{count_of(self._unnamed, 'record')} named no aspects, so the model found them.")
        if self._tally.skipped:
            note(
                f"Skipped {count_of(self._tally.skipped, 'record')} as not English (see {SKIPPED_KEY}). "
                "To judge every text, add --language any."
            )
        self._tally.finish()
