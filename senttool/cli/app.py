"""The tree of commands."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from senttool.cli import evaluate, parse, predict, show, summarize, train_absa, train_citation
from senttool.cli.options import AspectCommand, option
from senttool.version import VERSION


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """Typer lists groups last, and ours hold the main commands."""
        return sorted(self.commands, key=lambda name: not isinstance(self.commands[name], TyperGroup))


app = typer.Typer(
    name="senttool",
    cls=_Commands,
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help needs no import of rich
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"senttool {VERSION}")
        raise typer.Exit


@app.callback()
def senttool(
    version: Annotated[
        bool, option("--version", None, "Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Say how a text feels about each thing it mentions: the aspects of a review, or the works a paper cites.

    \b
    Example:
      cat reviews.jsonl | senttool predict absa --aspect
    """


def _group(name: str, summary: str, example: str) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True, description=f"{summary}\n\n\b\nExample:\n  {example}")
    app.add_typer(group, name=name)
    return group


def _add(group: typer.Typer, name: str, command: Callable[..., None], **details: Any) -> None:
    """Register a command, with its first sentence as a summary that lists wrap and do not cut."""
    summary = (inspect.getdoc(command) or "").split("\n\n")[0].split(". ")[0].rstrip(".") + "."
    group.command(name, summary=summary, **details)(command)


_predict = _group("predict", "Add a prediction to each record.", "senttool predict absa reviews.csv")
_add(_predict, "absa", predict.absa, cls=AspectCommand)
_add(_predict, "citation", predict.citation)

_train = _group("train", "Train a model on labelled records.", "senttool train absa labelled.csv")
_add(_train, "absa", train_absa.absa)
_add(_train, "citation", train_citation.citation)
_add(app, "eval", evaluate.evaluate)
_add(app, "parse", parse.parse, cls=AspectCommand)
_add(app, "show", show.show)
_add(app, "summarize", summarize.summarize)
