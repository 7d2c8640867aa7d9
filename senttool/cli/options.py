"""The options that several commands share, declared once."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from senttool.cli.output import Format, note
from senttool.errors import UsageError
from senttool.records import Record

if TYPE_CHECKING:
    from senttool.fields import Fields


def option(name: str, metavar: str | None, description: str, **details: Any) -> Any:
    return typer.Option(name, metavar=metavar, description=description, **details)


Files = Annotated[list[str] | None, typer.Argument(metavar="FILE", description="Input files. None, or -, is stdin.")]
From = Annotated[
    str | None,
    option("--from", "FORMAT", "Input format, such as jsonl, csv, tsv or text. By default the extension decides."),
]
Encoding = Annotated[str | None, option("--encoding", "NAME", "Encoding of the input, such as cp1252.")]
TextFields = Annotated[
    list[str] | None, option("--text", "FIELD", "Key or dotted path that holds the text. May be repeated.")
]
LabelField = Annotated[str | None, option("--label-field", "FIELD", "Field that holds the gold label.")]
AspectField = Annotated[str | None, option("--aspect-field", "FIELD", "Field that names the aspect or aspects.")]
Labels = Annotated[
    str | None, option("--labels", "MAP", "What the labels mean, such as 0=negative,1=neutral,2=positive.")
]
Cited = Annotated[str | None, option("--cited", "DOI|TITLE", "Keep only the citations of this work.")]
Aspect = Annotated[
    list[str] | None,
    option(
        "--aspect",
        "[TERM]",
        "Alone: use the aspects that each record names. With TERM: use that term in every record; may be repeated.",
    ),
]
OutputFormat = Annotated[
    Format | None,
    option("--format", None, "Output format. By default a table on a terminal, JSONL into a pipe, else by extension."),
]
Output = Annotated[Path | None, option("--output", "FILE", "Write to this file instead of stdout.")]
Force = Annotated[bool, option("--force", None, "Replace --output if it exists.")]
Into = Annotated[str, option("--into", "KEY", "Key to add to each record.")]
Prediction = Annotated[str, option("--prediction", "KEY", "Key that holds the predictions.")]
Model = Annotated[str | None, option("--model", "NAME|DIR", "A model folder, or the name of a shipped model.")]
Jobs = Annotated[int | None, option("--jobs", "N", "Worker processes. By default one per usable core.", ge=1)]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], option("--device", None, "Where to compute. auto takes a GPU if there is one.")
]

_NO_TERM = "\0"
"""Stands for `--aspect` without a term. No real argument can hold this character."""
_DATA_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".xml", ".nxml", ".xlsx", ".xls", ".gz", ".seg")


class AspectCommand(TyperCommand):
    """A command whose `--aspect` may stand without a value, which Typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rewritten = list(args)
        for at, argument in enumerate(args):
            if argument == "--":
                break
            if argument == "--aspect" and not ctx.resilient_parsing and not _is_term(args[at + 1 : at + 2]):
                rewritten[at] = f"--aspect={_NO_TERM}"
        return super().parse_args(ctx, rewritten)


def split_aspects(aspect: Sequence[str] | None) -> tuple[bool, tuple[str, ...]]:
    """Whether `--aspect` stood alone, and the terms that it named."""
    terms = tuple(dict.fromkeys(term for term in aspect or () if term != _NO_TERM))
    if not all(term.strip() for term in terms):
        raise UsageError("--aspect was given an empty term. Name a term, or write --aspect alone.")
    return _NO_TERM in (aspect or ()), terms


def open_input(
    files: Sequence[str] | None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    text: Sequence[str] | None = None,
    cited: str | None = None,
    label_field: str | None = None,
    aspect_field: str | None = None,
    labels: str | None = None,
) -> "tuple[Iterator[Record], Fields]":
    """The records of the input, read lazily, and the fields to look for in them."""
    from senttool.fields import Fields
    from senttool.readers import ReadOptions, read_records

    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(
            "no input. Name a FILE or pipe records in; to type them, give - as FILE. See --help for usage."
        )
    names = tuple(dict.fromkeys(text or ()))
    fields = Fields(text=names, label=label_field, aspect=aspect_field, labels=labels, notify=note)
    options = ReadOptions(format=format, encoding=encoding, text=names, cited=cited, notify=note)
    return read_records(list(files or ()), options), fields


def _is_term(following: Sequence[str]) -> bool:
    """Whether the argument after `--aspect` is its term, and not an option or an input."""
    if not following or following[0].startswith("-"):
        return False
    word = following[0]
    if os.path.exists(word) and not os.path.isdir(word):  # noqa: PTH110, PTH112 (pathlib raises on very long names)
        return False
    if word.lower().endswith(_DATA_SUFFIXES) or word.startswith(("/", "./", "../", "~/")):
        raise UsageError(f"{word} looks like a file name, but there is no such file. For a term, write --aspect={word}")
    return True
