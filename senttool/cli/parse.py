"""`senttool parse`."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import count
from typing import Annotated, BinaryIO

from senttool.cli import options
from senttool.cli.messages import Tally, count_of, note, with_progress
from senttool.cli.options import option
from senttool.cli.output import Format, check_output, choose_format, open_output, write_jsonl
from senttool.errors import UsageError
from senttool.records import Record

NoSyntax = Annotated[bool, option("--no-syntax", None, "Only turn the input into records.")]
ParserName = Annotated[
    str | None,
    option("--parser", "NAME|DIR", "A spaCy pipeline to use instead of the shipped parser. It runs as code."),
]
Finder = Annotated[str | None, option("--model", "NAME|DIR", "The model that finds aspects where none are named.")]


def parse(
    files: options.Files = None,
    aspect: options.Aspect = None,
    no_syntax: NoSyntax = False,
    parser: ParserName = None,
    model: Finder = None,
    text: options.TextFields = None,
    aspect_field: options.AspectField = None,
    cited: options.Cited = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    into: options.Into = "syntax",
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
) -> None:
    """Turn any input into records, and add each text's dependency tree and its words' distances to each aspect.

    Without --aspect, the model finds the aspects.

    \b
    Example:
      echo "The price is fine but the service is poor" | senttool parse --aspect price
      senttool parse --no-syntax reviews.xlsx > reviews.jsonl
    """
    if no_syntax and (aspect or aspect_field or parser or model):
        raise UsageError("--aspect, --aspect-field, --parser and --model do not go with --no-syntax. Leave it out.")
    format = choose_format(format, output)
    check_output(output, force, files)
    records, fields = options.open_input(
        files, format=from_, encoding=encoding, text=text, cited=cited, aspect_field=aspect_field
    )
    if text or not no_syntax:  # Records without any text can still be converted.
        records = fields.require(records)
    tally, unnamed = Tally(), count()
    with ExitStack() as stack:
        if not no_syntax:
            from senttool.annotator import Settings
            from senttool.bundle import open_bundle
            from senttool.parsing import parse_records

            given, terms = options.split_aspects(aspect)
            settings = Settings(given or aspect_field is not None, terms, into=into)
            if model is not None:
                open_bundle(model, "absa")  # A wrong one is refused now, not at the first record that needs it.
            parsed = parse_records(
                records, fields, settings, parser=parser, model=model, jobs=jobs, on_unnamed=unnamed.__next__
            )
            records = stack.enter_context(closing(parsed))
        stream = stack.enter_context(open_output(output, force, files))
        watched = tally.watch(records if stream.isatty() else with_progress(records))
        _write(watched, format, stream, None if no_syntax else into)
    if found_for := next(unnamed):
        note(f"{count_of(found_for, 'record')} named no aspects, so the model found them.")
    tally.finish()


def _write(records: Iterable[Record], format: Format, stream: BinaryIO, key: str | None) -> None:
    if format == "jsonl":
        write_jsonl(records, stream)
    else:
        from senttool.render.parsed import write_parsed

        write_parsed(records, format, stream, key)
