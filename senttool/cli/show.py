"""`senttool show`."""

from senttool.cli import options
from senttool.cli.messages import Tally
from senttool.cli.output import choose_format, open_output, write_predicted
from senttool.records import PREDICTION_KEY


def show(
    files: options.Files = None,
    prediction: options.Prediction = PREDICTION_KEY,
    text: options.TextFields = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
) -> None:
    """Draw predicted records: polarities, opinion words and attention.

    Attention is drawn for records that were predicted with --explain. For a pager, add --format table.

    \b
    Example:
      senttool show predicted.jsonl
      senttool show predicted.jsonl --output reviews.html
    """
    from senttool.predicted_input import predicted_records

    format = choose_format(format, output)
    records, fields = options.open_input(files, format=from_, encoding=encoding, text=text)
    tally = Tally()
    with open_output(output, force, files) as stream:
        write_predicted(tally.watch(predicted_records(records, fields, prediction)), format, stream, fields, prediction)
    tally.finish()
