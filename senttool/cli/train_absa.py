"""`senttool train absa`."""

from pathlib import Path
from typing import Annotated

from senttool.atp.settings import Optimizer, Position, Recipe, Sampling
from senttool.cli import network_options as network
from senttool.cli import options, train
from senttool.cli.options import option
from senttool.errors import BadRecord, InputError


def absa(
    files: options.Files = None,
    output: train.ModelOutput = Path("absa-model"),
    force: train.ReplaceModel = False,
    validation: train.Validation = None,
    seed: train.Seed = 0,
    init: network.Init = None,
    recipe: Annotated[Recipe | None, option("--recipe", None, "paper sets all of the ATP paper's choices.")] = None,
    encoder: network.Encoder = None,
    elmo_options: Annotated[Path | None, option("--elmo-options", "FILE", "ELMo's options.json.")] = None,
    elmo_weights: Annotated[Path | None, option("--elmo-weights", "FILE", "ELMo's HDF5 weights.")] = None,
    position: Annotated[Position | None, option("--position", None, "The distances that attention sees.")] = None,
    lstm_size: Annotated[int | None, option("--lstm-size", "N", "BiLSTM units each way.", ge=1, le=4096)] = None,
    shortcuts: Annotated[
        bool | None,
        option("--shortcuts/--no-shortcuts", None, "Pass the encoder's and the aspect's vectors on to later layers."),
    ] = None,
    freeze_encoder: Annotated[
        bool | None, option("--freeze-encoder/--tune-encoder", None, "Keep the encoder fixed, or fine-tune it.")
    ] = None,
    frozen_layers: network.FrozenLayers = None,
    epochs: network.Epochs = None,
    batch_size: network.BatchSize = None,
    optimizer: Annotated[Optimizer | None, option("--optimizer", None, "Each comes with a decaying rate.")] = None,
    learning_rate: network.LearningRate = None,
    encoder_learning_rate: network.EncoderLearningRate = None,
    dropout: Annotated[float | None, option("--dropout", "X", "Dropout above the encoder.", ge=0, lt=1)] = None,
    recurrent_dropout: Annotated[
        float | None, option("--recurrent-dropout", "X", "Dropout of the BiLSTM's state.", ge=0, lt=1)
    ] = None,
    sampling: Annotated[
        Sampling | None, option("--sampling", None, "Repeat the rarest class, or thin out the commonest.")
    ] = None,
    joint_tagging: Annotated[
        bool | None,
        option(
            "--joint-tagging/--no-joint-tagging", None, "Let finding aspects train the whole network, or one layer."
        ),
    ] = None,
    rehearsal: Annotated[
        str | None,
        option("--rehearsal", "FILE", "Texts to store in the model. Training from it later keeps its answers on them."),
    ] = None,
    prune_vocabulary: network.PruneVocabulary = False,
    export: network.Export = None,
    checkpoint: network.Checkpoint = None,
    device: options.Device = "auto",
    language: train.ModelLanguage = None,
    input_format: options.From = None,
    encoding: options.Encoding = None,
    text: options.TextFields = None,
    label_field: options.LabelField = None,
    aspect_field: options.AspectField = None,
    labels: options.Labels = None,
    format: train.ReportFormat = None,
) -> None:
    """Train an aspect model, by default by adapting the shipped one. A few dozen rows of text, aspect and label do.

    \b
    Example:
      senttool train absa labelled.csv --output my-model
    """
    from senttool.atp.plan import Plan

    overrides = {
        "encoder": encoder,
        "position": position,
        "lstm_size": lstm_size,
        "shortcuts": shortcuts,
        "freeze_encoder": freeze_encoder,
        "frozen_layers": frozen_layers,
        "epochs": epochs,
        "batch_size": batch_size,
        "optimizer": optimizer,
        "learning_rate": learning_rate,
        "encoder_learning_rate": encoder_learning_rate,
        "dropout": dropout,
        "recurrent_dropout": recurrent_dropout,
        "sampling": sampling,
        "joint_tagging": joint_tagging,
        "prune_vocabulary": prune_vocabulary,
        "export": export,
    }
    texts = _read_texts(rehearsal) if rehearsal else None
    plan = Plan("absa", overrides, recipe, init, (elmo_options, elmo_weights), texts, checkpoint, device, seed)
    reading = {
        "format": input_format,
        "encoding": encoding,
        "text": text,
        "label_field": label_field,
        "aspect_field": aspect_field,
        "labels": labels,
    }
    train.train_and_report(
        "absa",
        network.network_trainer(plan),
        files,
        validation,
        reading,
        output=output,
        force=force,
        seed=seed,
        language=language,
        format=format,
        initial=plan.initial,
    )


def _read_texts(file: str) -> list[str]:
    records, fields = options.open_input([file])
    texts = []
    for record in records:
        try:
            texts += [" ".join(text.text.split()) for text in fields.texts(record)]
        except BadRecord as error:
            raise InputError(f"{record.file}:{record.line}: {error}. Fix or remove that record.") from error
    return [text for text in texts if text]
