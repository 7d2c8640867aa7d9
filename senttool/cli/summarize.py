"""`senttool summarize`."""

from pathlib import Path
from typing import Annotated, Literal

from senttool.cli import options
from senttool.cli.messages import Tally, note
from senttool.cli.options import option
from senttool.cli.output import choose_format, open_output
from senttool.records import PREDICTION_KEY

Per = Annotated[
    Literal["aspect", "cited", "citing"] | None,
    option("--per", None, "What a row is. By default an aspect, or a cited work if the records are citations."),
]
Topics = Annotated[
    Path | None, option("--groups", "FILE", "Merge terms into topics, from lines such as `service: waiter, staff`.")
]
By = Annotated[
    str | None,
    option("--by", "FIELD[:UNIT]", "Split by a field, or by a date's year, quarter, month, week or day."),
]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None, option("--date-order", None, "How to read 03/04/2024, if no other date tells.")
]
Sort = Annotated[
    Literal["mentions", "negative", "positive", "name"], option("--sort", None, "What to rank the rows by.")
]
Top = Annotated[
    int | None,
    option("--top", "N", "Rows in each group. By default, JSONL and CSV hold all.", ge=1),
]
Quotes = Annotated[
    int | None,
    option("--quotes", "N", "Quotes for each row and polarity. By default 1 in a table, else 2.", ge=0, le=100),
]


def summarize(
    files: options.Files = None,
    per: Per = None,
    groups: Topics = None,
    by: By = None,
    date_order: DateOrder = None,
    sort: Sort = "mentions",
    top: Top = None,
    quotes: Quotes = None,
    cited: options.Cited = None,
    prediction: options.Prediction = PREDICTION_KEY,
    text: options.TextFields = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
) -> None:
    """Count predicted records by aspect or cited work, with example sentences.

    \b
    Example:
      senttool predict absa reviews.csv | senttool summarize --output report.html
      senttool summarize predicted.jsonl --by date:month --sort negative --top 5
      senttool summarize citations.jsonl --per citing --sort negative
    """
    from senttool.predicted_input import predicted_records
    from senttool.render.summary import write_summary
    from senttool.summary.counting import Settings, summarize_records
    from senttool.summary.topics import read_topics

    format = choose_format(format, output)
    if quotes is None:
        quotes = 2 if format != "table" else 0 if by else 1
    settings = Settings(prediction, per, by, date_order, read_topics(groups) if groups else {}, quotes)
    records, fields = options.open_input(files, format=from_, encoding=encoding, text=text, cited=cited)
    tally = Tally()
    with open_output(output, force, files) as stream:
        summary = summarize_records(tally.watch(predicted_records(records, fields, prediction)), fields, settings)
        write_summary(summary, format, stream, sort, top)
    if format != "table" or output is not None:
        note(summary.describe_records())
    tally.finish()
