"""The tree of commands."""

from typing import Annotated

import typer

from senttool.cli import evaluate, parse, predict, show, summarize, train_absa, train_citation
from senttool.cli.options import AspectCommand, option
from senttool.version import VERSION

app = typer.Typer(
    name="senttool",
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


_predict = _group("predict", "Add a prediction to each record.", "senttool predict absa reviews.csv")
_predict.command("absa", cls=AspectCommand)(predict.absa)
_predict.command("citation")(predict.citation)

_train = _group("train", "Train a model on labelled records.", "senttool train absa labelled.csv")
_train.command("absa")(train_absa.absa)
_train.command("citation")(train_citation.citation)
app.command("eval")(evaluate.evaluate)
app.command("parse", cls=AspectCommand)(parse.parse)
app.command("show")(show.show)
app.command("summarize")(summarize.summarize)
