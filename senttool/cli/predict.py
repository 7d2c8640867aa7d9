"""`senttool predict`."""

from typing import Annotated, Literal

from senttool.cli import options
from senttool.cli.options import option
from senttool.records import PREDICTION_KEY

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
    into: options.Into = PREDICTION_KEY,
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
    from senttool.cli.predict_run import Destination, PredictRun

    given, terms = options.split_aspects(aspect)
    given = given or aspect_field is not None
    settings = Settings(given, terms, explain, min_confidence, aspect_threshold, language != "any", into)
    reading = {"format": from_, "encoding": encoding, "text": text, "aspect_field": aspect_field}
    run = PredictRun("absa", model, settings, files, reading, jobs=jobs, device=device, cluster=cluster)
    run.write(Destination(format, output, force, resume))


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
    into: options.Into = PREDICTION_KEY,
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
    from senttool.cli.predict_run import Destination, PredictRun

    settings = Settings(explain=explain, min_confidence=min_confidence, check_language=language != "any", into=into)
    reading = {"format": from_, "encoding": encoding, "text": text, "cited": cited}
    run = PredictRun("citation", model, settings, files, reading, jobs=jobs, device=device, cluster=cluster)
    run.write(Destination(format, output, force, resume))
