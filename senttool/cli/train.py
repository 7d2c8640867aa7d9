"""What `train absa` and `train citation` share."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, Literal

import orjson

from senttool.bundle import Bundle, check_destination
from senttool.cli.options import open_input, option
from senttool.cli.output import choose_format, note, open_output
from senttool.errors import UsageError
from senttool.records import Task

if TYPE_CHECKING:
    from senttool.training.run import Trainer

ModelOutput = Annotated[Path, option("--output", "DIR", "The model folder to write.")]
ReplaceModel = Annotated[bool, option("--force", None, "Replace --output if it is a senttool model.")]
Seed = Annotated[int, option("--seed", "N", "Seed of the split and the training.", ge=0, le=2**32 - 1)]
Validation = Annotated[
    list[str] | None,
    option("--validation", "FILE", "Hold out this labelled file, not 15% of the input. May be repeated."),
]
ModelLanguage = Annotated[
    Literal["en", "any"] | None,
    option("--language", None, "With en, the model leaves other languages unjudged. By default as --init, else any."),
]
ReportFormat = Annotated[
    Literal["jsonl", "table"] | None,
    option("--format", None, "Format of the report. By default a table on a terminal, and JSON into a pipe."),
]


def train_and_report(
    task: Task,
    trainer: "Trainer",
    files: Sequence[str] | None,
    validation: Sequence[str] | None,
    reading: Mapping[str, Any],
    *,
    output: Path,
    force: bool,
    seed: int,
    language: str | None = None,
    format: Literal["jsonl", "table"] | None = None,
    initial: Bundle | None = None,
    refit: bool = False,
) -> None:
    """Read the data, train, print the report, and end with the command that uses the model.

    `reading` holds the keyword arguments of `open_input`, which apply to the validation files too.
    """
    check_destination(output, force)
    inputs = [*(files or ["-"]), *(validation or ())]
    if inputs.count("-") > 1:
        raise UsageError("stdin can be read only once. Name a file for the training data or for --validation.")
    if output.is_dir() and any(Path(name).resolve().is_relative_to(output.resolve()) for name in ["", *inputs]):
        raise UsageError(
            f"{output} holds an input or the current folder, and would be replaced. Choose another --output."
        )
    sources = [open_input(names, **reading) for names in ([files, validation] if validation else [files])]

    from senttool.training.data import load_examples
    from senttool.training.run import train_model

    with open_output(inputs=inputs) as stream:
        examples, *held_out = (load_examples(records, fields, task, note) for records, fields in sources)
        report = train_model(
            task,
            examples,
            held_out[0] if held_out else None,
            trainer,
            output,
            force=force,
            seed=seed,
            notify=note,
            initial=initial,
            language=language,
            refit=refit,
        )
        if choose_format(format) == "table":
            _draw(report, stream)
        else:
            stream.write(orjson.dumps(report) + b"\n")
    # A bare name could be taken for a shipped model's.
    folder = str(output) if output.is_absolute() else f"./{output}"
    note(f"saved the model. Use it with: senttool predict {task} --model {shlex.quote(folder)} FILE")


def _draw(report: dict[str, Any], stream: BinaryIO) -> None:
    from senttool.render.comparison import draw_comparison
    from senttool.render.console import open_console
    from senttool.render.report import draw_report

    console = open_console(stream)
    if "comparison" in report:
        draw_comparison(console, report["comparison"])
    draw_report(console, report)
