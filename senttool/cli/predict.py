"""`senttool predict`."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from senttool.cli import options
from senttool.cli.messages import Tally, count_of, note, with_progress
from senttool.cli.options import option
from senttool.cli.output import Format, check_output, choose_format, is_stdout, open_output, write_predicted
from senttool.errors import UsageError
from senttool.records import PREDICTION_KEY, SKIPPED_KEY, Record, Task

if TYPE_CHECKING:
    from senttool.annotator import Settings

Into = Annotated[str, option("--into", "KEY", "Key to add to each record.")]
Explain = Annotated[bool, option("--explain", None, "Add `attention`: each word's weight in the decision.")]
MinConfidence = Annotated[
    float, option("--min-confidence", "X", "Give a null polarity where confidence is below X.", show_default=False)
]
AspectThreshold = Annotated[
    float | None,
    option("--aspect-threshold", "X", "Keep found aspects whose aspect_confidence is X or more. Lower finds more."),
]
Language = Annotated[
    Literal["en", "any"], option("--language", None, "With en, text that is clearly not English is left unjudged.")
]
Resume = Annotated[bool, option("--resume", None, "Go on with an --output file that an earlier run left unfinished.")]
Cluster = Annotated[str | None, option("--cluster", "ADDRESS", "Use the workers of this Dask scheduler.")]


def absa(
    files: options.Files = None,
    aspect: options.Aspect = None,
    model: options.Model = None,
    text: options.TextFields = None,
    aspect_field: options.AspectField = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    explain: Explain = False,
    min_confidence: MinConfidence = 0.0,
    aspect_threshold: AspectThreshold = None,
    language: Language = "en",
    into: Into = PREDICTION_KEY,
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
    resume: Resume = False,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    cluster: Cluster = None,
) -> None:
    """Judge how each review feels about each of its aspects.

    Without --aspect, the model finds the aspects.

    \b
    Example:
      cat reviews.jsonl | senttool predict absa --aspect
      senttool predict absa reviews.csv --aspect battery --aspect screen
    """
    from senttool.annotator import Settings

    given, terms = options.split_aspects(aspect)
    given = given or aspect_field is not None
    settings = Settings(given, terms, explain, min_confidence, aspect_threshold, language != "any", into)
    source = {"format": from_, "encoding": encoding, "text": text, "aspect_field": aspect_field}
    _Run("absa", files, source, model, settings, format, output, force, resume, jobs, device, cluster).start()


def citation(
    files: options.Files = None,
    cited: options.Cited = None,
    model: options.Model = None,
    text: options.TextFields = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    explain: Explain = False,
    min_confidence: MinConfidence = 0.0,
    language: Language = "en",
    into: Into = PREDICTION_KEY,
    format: options.OutputFormat = None,
    output: options.Output = None,
    force: options.Force = False,
    resume: Resume = False,
    jobs: options.Jobs = None,
    device: options.Device = "cpu",
    cluster: Cluster = None,
) -> None:
    """Judge how each sentence feels about the work it cites.

    \b
    Example:
      senttool predict citation paper.nxml
      senttool predict citation sentences.csv --model tfidf
    """
    from senttool.annotator import Settings

    settings = Settings(explain=explain, min_confidence=min_confidence, check_language=language != "any", into=into)
    source = {"format": from_, "encoding": encoding, "text": text, "cited": cited}
    _Run("citation", files, source, model, settings, format, output, force, resume, jobs, device, cluster).start()


@dataclass
class _Run:
    task: Task
    files: list[str] | None
    source: dict
    model: str | None
    settings: "Settings"
    format: Format | None
    output: Path | None
    force: bool
    resume: bool
    jobs: int | None
    device: str
    cluster: str | None

    def start(self) -> None:
        from senttool.bundle import open_bundle
        from senttool.predictor import predict_records

        format = choose_format(self.format, self.output)
        records, fields = options.open_input(self.files, **self.source)
        bundle = open_bundle(self.model, self.task)
        tally = Tally()
        predicted = predict_records(records, bundle, fields, self.settings, jobs=self.jobs, device=self.device)
        with closing(predicted), open_output(self.output, self.force, self.files) as stream:
            write_predicted(tally.watch(predicted), format, stream, fields, self.settings.into)
        tally.finish()
