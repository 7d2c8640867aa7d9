"""`senttool train citation`."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from senttool.cli import network_options as network
from senttool.cli import options, train
from senttool.cli.messages import note
from senttool.cli.options import option
from senttool.cores import usable_cores
from senttool.errors import UsageError
from senttool.tfidf.settings import Classifier, ClassWeight, Sampling, Settings, parse_ngrams

if TYPE_CHECKING:
    from senttool.training.run import Trainer

_DEFAULT_FOLDS = 5

Classifiers = Annotated[
    list[Literal[Classifier, "atp"]] | None,
    option(
        "--classifier",
        "NAME",
        f"One of {', '.join(get_args(Classifier))}; or atp, the neural network. By default svm. "
        "With --compare, repeat it to compare only those.",
    ),
]
Samplings = Annotated[
    list[Sampling] | None,
    option("--sampling", "NAME", "none (the default), undersample or smote. With --compare, may be repeated."),
]
Weights = Annotated[
    ClassWeight | None, option("--class-weight", None, "By default balanced: each class counts equally in the fit.")
]
Ngrams = Annotated[str | None, option("--ngrams", "SIZES", "Word n-gram sizes: 1, 2 or, by default, 1,2.")]
NoCues = Annotated[bool, option("--no-cues", None, "Use n-grams only, without the built-in list of stance words.")]
Compare = Annotated[bool, option("--compare", None, "Cross-validate classifiers by samplers, and save the best.")]
Folds = Annotated[
    int | None,
    option(
        "--folds",
        "N",
        f"Cross-validate and calibrate in N folds. --compare uses {_DEFAULT_FOLDS} by default.",
        ge=2,
        le=20,
    ),
]
Refit = Annotated[bool, option("--refit", None, "After scoring, fit the model again with the held-out rows added.")]


def citation(
    files: options.Files = None,
    classifier: Classifiers = None,
    sampling: Samplings = None,
    class_weight: Weights = None,
    ngrams: Ngrams = None,
    no_cues: NoCues = False,
    compare: Compare = False,
    folds: Folds = None,
    refit: Refit = False,
    jobs: options.Jobs = None,
    init: network.Init = None,
    encoder: network.Encoder = None,
    frozen_layers: network.FrozenLayers = None,
    epochs: network.Epochs = None,
    batch_size: network.BatchSize = None,
    learning_rate: network.LearningRate = None,
    encoder_learning_rate: network.EncoderLearningRate = None,
    prune_vocabulary: network.PruneVocabulary = False,
    export: network.Export = None,
    checkpoint: network.Checkpoint = None,
    device: options.Device = "auto",
    validation: train.Validation = None,
    seed: train.Seed = 0,
    language: train.ModelLanguage = None,
    text: options.TextFields = None,
    label_field: options.LabelField = None,
    labels: options.Labels = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    output: train.ModelOutput = Path("citation-model"),
    force: train.ReplaceModel = False,
    format: train.ReportFormat = None,
) -> None:
    """Train a citation model on labelled sentences, and score it on a part that it held out.

    The split comes first, and keeps equal texts and the sentences of one citing paper on one side. Only the training
    part is resampled. The options from --init to --device are for --classifier atp.

    \b
    Example:
      senttool train citation --sampling smote --ngrams 1,2 < labelled.jsonl
      senttool train citation labelled.csv --compare --output best-model
    """
    overrides = {
        "encoder": encoder,
        "frozen_layers": frozen_layers,
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "encoder_learning_rate": encoder_learning_rate,
        "prune_vocabulary": prune_vocabulary or None,
        "export": export,
    }
    trainer: Trainer
    if "atp" in (classifier or ()):
        from senttool.atp.plan import Plan

        if len(set(classifier or ())) > 1 or compare:
            raise UsageError("atp cannot be compared in one run. Train it alone, then use `senttool eval --against`.")
        _refuse(
            "a TF-IDF classifier",
            sampling=sampling,
            class_weight=class_weight,
            ngrams=ngrams,
            no_cues=no_cues or None,
            folds=folds,
            refit=refit or None,
        )
        plan = Plan("citation", overrides, init=init, checkpoint=checkpoint, device=device, seed=seed)
        trainer, initial = network.network_trainer(plan), plan.initial
    else:
        from senttool.tfidf.training import TfidfTrainer

        _refuse("--classifier atp", **overrides, init=init, checkpoint=checkpoint, device=device == "cuda" or None)
        shared = (class_weight or Settings.class_weight, parse_ngrams(ngrams) if ngrams else Settings.ngrams)
        pairs = _pairs(classifier or [], sampling or [], compare)
        candidates = [Settings(name, sampler, *shared, cues=not no_cues) for name, sampler in pairs]
        folds = folds or (_DEFAULT_FOLDS if compare else None)
        trainer, initial = TfidfTrainer(candidates, seed, note, folds, jobs or usable_cores()), None
    reading = {"format": from_, "encoding": encoding, "text": text, "label_field": label_field, "labels": labels}
    train.train_and_report(
        "citation",
        trainer,
        files,
        validation,
        reading,
        output=output,
        force=force,
        seed=seed,
        language=language,
        format=format,
        initial=initial,
        refit=refit,
    )


def _pairs(classifiers: Sequence[Any], samplings: Sequence[Sampling], compare: bool) -> list[tuple[Any, Sampling]]:
    """The classifiers and samplers to try."""
    if compare:
        return list(dict.fromkeys(product(classifiers or get_args(Classifier), samplings or get_args(Sampling))))
    if len(set(classifiers)) > 1 or len(set(samplings)) > 1:
        raise UsageError("a model has one classifier and one sampler. Name one of each, or add --compare.")
    return list(product(classifiers[:1] or [Settings.classifier], samplings[:1] or [Settings.sampling]))


def _refuse(needed: str, **given: Any) -> None:
    """Refuse any of these options that was set, since it would have no effect."""
    for name, value in given.items():
        if value is not None:
            raise UsageError(f"--{name.replace('_', '-')} applies only with {needed}. Leave it out, or choose that.")
