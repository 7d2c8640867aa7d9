"""The one flow that trains, calibrates, scores and saves a model of either task."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from senttool.bundle import Bundle, staged_folder, write_meta
from senttool.errors import InputError
from senttool.loading import load_backend
from senttool.records import Task
from senttool.seen import count_seen, text_hash, write_seen
from senttool.training.audit import audit, describe
from senttool.training.examples import Example
from senttool.training.held_out import answer_given, score_found
from senttool.training.splits import split

Trainer = Callable[[list[Example], list[Example], Path], dict[str, Any]]
"""Takes the training part, the held-out part and a folder. Writes its files, and returns `backend`, `labels`,
`settings` and anything else for `meta.json`, such as a `calibration` if it has a better one than held-out rows give."""

_ITEMS_TO_RECALIBRATE = 200
"""An adapted model keeps its starting model's calibration below this: a few corrected mistakes would distort it."""
_CHOSEN_ON_HELD_OUT = (
    "the held-out part also chose {}, so these scores run a little high; `senttool eval` on other data does not"
)


def train_model(
    task: Task,
    examples: Sequence[Example],
    validation: Sequence[Example] | None,
    trainer: Trainer,
    output: Path,
    *,
    force: bool,
    seed: int,
    notify: Callable[[str], None],
    initial: Bundle | None = None,
    language: str | None = None,
    refit: bool = False,
) -> dict[str, Any]:
    """Write a model folder, whole or not at all, and return the report on it.

    `initial` is the model that the trainer starts from. With `language` "en", the model judges only English;
    with None, it does as `initial` does. `refit` runs the trainer a second time, on both parts and with none held out.
    """
    train, held_out = split(examples, seed) if validation is None else _without(examples, validation, notify)
    for finding in audit(train, held_out, task):
        notify(finding)
    data = {"train": describe(train, task), "held_out": describe(held_out, task)}
    before = _score(initial, held_out, task)[0] if initial else None
    with staged_folder(output, force) as folder:
        meta = {"task": task, **trainer(train, held_out, folder), "seed": seed, "data": data}
        if (language or (initial and initial.meta.get("language"))) == "en":
            meta["language"] = "en"
        is_fitted_here = "calibration" not in meta
        notes = [_CHOSEN_ON_HELD_OUT.format("the calibration and, for a network, the epoch")] if is_fitted_here else []
        meta.setdefault("calibration", {"temperature": 1.0, "bias": [0.0] * len(meta["labels"])})
        if initial and before and before["n"] < _ITEMS_TO_RECALIBRATE and initial.labels == list(meta["labels"]):
            meta["calibration"], is_fitted_here = initial.meta["calibration"], False
            notes = [_CHOSEN_ON_HELD_OUT.format("the epoch")]
        scores, meta["calibration"] = _score(write_meta(folder, meta), held_out, task, calibrate=is_fitted_here)
        if initial and before:
            notes += _progress_notes(before, scores, count_seen(initial, (example.text for example in held_out)))
            scores["before"] = before
        if refit:
            train += held_out
            meta = _refitted(meta, trainer(train, [], folder))
            notes.append("the saved model was then fitted again on both parts: these are the scores of the first fit")
        write_seen(folder, (example.text for example in train), initial)
        write_meta(folder, {**meta, "scores": scores})
    details: dict[str, Any] = {key: meta[key] for key in ("comparison", "settings", "seed", "data") if key in meta}
    return {"task": task, "model": str(output), **scores, **details, "notes": notes}


def _without(
    examples: Sequence[Example], validation: Sequence[Example], notify: Callable[[str], None]
) -> tuple[list[Example], list[Example]]:
    held_out = {text_hash(example.text) for example in validation}
    train = [example for example in examples if text_hash(example.text) not in held_out]
    if not train:
        raise InputError("every training text also stands in the --validation file. Name another, or leave it out.")
    if len(train) < len(examples):
        notify(f"left out {len(examples) - len(train):,} training example(s) whose text is in the validation data")
    return train, list(validation)


def _refitted(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """The second fit's meta, with the first's calibration unless it has its own. It may have gained a class."""
    bias = dict(zip(first["labels"], first["calibration"]["bias"], strict=True))
    calibration = {**first["calibration"], "bias": [bias.get(label, 0.0) for label in second["labels"]]}
    return {**first, "calibration": calibration, **second, "refit": True}


def _score(
    bundle: Bundle, held_out: Sequence[Example], task: Task, *, calibrate: bool = False
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A saved model's scores, and the calibration behind them: its own, or if asked a newly fitted one."""
    backend = load_backend(bundle, batched=True)
    answers = answer_given(backend, bundle.labels, held_out, task)
    calibration = answers.fit_calibration() if calibrate else bundle.meta["calibration"]
    scores = answers.scores(calibration)
    if task == "absa":
        scores["aspects"] = "given"
    complete = [example for example in held_out if example.complete]
    if complete and bundle.meta["settings"].get("finds_aspects") is not False:
        scores["found"] = score_found(backend, bundle.labels, complete, calibration)
    return scores, calibration


def _progress_notes(before: dict[str, Any], after: dict[str, Any], seen: int) -> Iterator[str]:
    if after["n"] and after["accuracy"] + after["macro_f1"] <= before["accuracy"] + before["macro_f1"]:
        yield (
            f"training did not help the held-out polarities: accuracy went from {before['accuracy']:.3f} to "
            f"{after['accuracy']:.3f}, and macro-F1 from {before['macro_f1']:.3f} to {after['macro_f1']:.3f}"
        )
    if seen:
        yield f"the starting model was trained on {seen:,} of the held-out texts, which flatters both scores"
