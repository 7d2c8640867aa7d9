"""`senttool eval`."""

import json
from typing import Annotated, Any, BinaryIO, Literal, cast

import typer

from senttool.cli import options
from senttool.cli.messages import Tally, note, with_progress
from senttool.cli.options import option
from senttool.cli.output import Format, check_output, choose_format, open_output
from senttool.cli.predict import Language
from senttool.errors import UsageError
from senttool.records import LABELS, PREDICTION_KEY, Task

TaskAndFiles = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[absa|citation] [FILE]...",
        description="The task, which the records usually tell, then the input files. None, or -, is stdin.",
    ),
]
Classes = Annotated[
    Literal["3", "4"] | None,
    option("--classes", None, "With 3, leave out gold conflict aspects and take the best of the other three scores."),
]
By = Annotated[str | None, option("--by", "FIELD", "Also score each value of this field.")]
Errors = Annotated[int, option("--errors", "N", "List the N most confident mistakes.", ge=0, show_default=False)]
Against = Annotated[
    str | None, option("--against", "FILE", "Compare with another run on the same records, in a paired test.")
]
FailUnder = Annotated[
    list[str] | None,
    option(
        "--fail-under",
        "[METRIC=]X",
        "Exit 1 if macro_f1, or the named accuracy, span_f1 or polarity_f1, is under X (0 to 1). May be repeated.",
    ),
]
Seed = Annotated[int, option("--seed", "N", "Seed of the intervals and the paired test.", ge=0)]


def evaluate(
    arguments: TaskAndFiles = None,
    model: options.Model = None,
    prediction: options.Prediction = PREDICTION_KEY,
    classes: Classes = None,
    by: By = None,
    errors: Errors = 0,
    against: Against = None,
    fail_under: FailUnder = None,
    seed: Seed = 0,
    text: options.TextFields = None,
    label_field: options.LabelField = None,
    aspect_field: options.AspectField = None,
    labels: options.Labels = None,
    cited: options.Cited = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
    language: Language = "en",
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
) -> None:
    """Score predictions against gold labels.

    Scores the predictions that the records carry. If they carry none, runs a model, with aspects both given and found.

    \b
    Example:
      senttool predict absa --aspect labelled.jsonl | senttool eval
      senttool eval labelled.csv --model ./absa-model --errors 10 --output report.html
    """
    from senttool.scoring import evaluation
    from senttool.scoring.scorer import headline
    from senttool.scoring.thresholds import parse_thresholds, shortfalls

    files = list(arguments or ())
    task = cast(Task, files.pop(0)) if files and files[0] in LABELS else None
    inputs = [*(files or ["-"]), *([against] if against else [])]
    if against == "-" and inputs.count("-") > 1:
        raise UsageError("stdin can be read only once. Name a file for the input or for --against.")
    thresholds, format = parse_thresholds(fail_under or ()), choose_format(format, output)
    check_output(output, force, inputs)

    reading: dict[str, Any] = {"text": text, "cited": cited, "labels": labels}
    reading |= {"label_field": label_field, "aspect_field": aspect_field}
    records, fields = options.open_input(files, format=from_, encoding=encoding, **reading)
    rival = (against, options.open_input([against], **reading)) if against else None
    settings = evaluation.Options(
        task=task,
        key=prediction,
        model=model,
        classes=int(classes) if classes else None,
        by=by,
        mistakes=errors,
        seed=seed,
        check_language=language != "any",
        jobs=jobs,
        device=device,
        maps_labels=labels is not None,
    )
    tally = Tally()
    report = evaluation.evaluate((with_progress(records), fields), settings, tally.count, rival)

    with open_output(output, force, inputs) as stream:
        _write(report, format, stream)
    if format != "table" or output:
        for remark in report["notes"]:
            note(f"note: {remark}.")
    failures = list(shortfalls(thresholds, headline(report)))
    for failure in failures:
        note(failure)
    tally.finish()
    if failures:
        raise typer.Exit(1)


def _write(report: dict[str, Any], format: Format, stream: BinaryIO) -> None:
    if format == "jsonl":
        stream.write(json.dumps(report, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
    elif format == "csv":
        from senttool.render.report_csv import write_report_csv

        write_report_csv(stream, report)
    elif format == "html":
        from senttool.render.report_html import write_report_page

        write_report_page(stream, report)
    else:
        from senttool.render.console import open_console
        from senttool.render.report import draw_report

        draw_report(open_console(stream), report)
