"""Trains an ATP network for either task and saves it."""

import hashlib
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from senttool.atp import files
from senttool.atp.batches import REHEARSED_PER_NEW
from senttool.atp.devices import choose_device
from senttool.atp.encoders import ElmoEncoder, TransformerEncoder
from senttool.atp.fitting import Fitting
from senttool.atp.lessons import Lesson, make_lessons, marks_all_opinions
from senttool.atp.network import Network
from senttool.atp.pieces import PIECES_PER_WORD
from senttool.atp.plan import Plan
from senttool.atp.rehearsal import keep_known_tags, rehearsal_lessons
from senttool.atp.settings import ELMO, Settings
from senttool.atp.storage import load_network, save_network
from senttool.errors import InputError
from senttool.records import LABELS
from senttool.training.audit import describe
from senttool.training.examples import Example

_WIDE_ENCODER = 512
_WIDE_ENCODER_RATE = 3e-5  # the rate that suits a small transformer makes a base-sized one diverge


class AtpTrainer:
    """A `senttool.training.run.Trainer`."""

    def __init__(self, plan: Plan, notify: Callable[[str], None]) -> None:
        self._plan, self._notify = plan, notify
        self._device = choose_device(plan.device)

    def __call__(self, train: list[Example], held_out: list[Example], folder: Path) -> dict[str, Any]:
        plan = self._plan
        torch.manual_seed(plan.seed)
        network, settings = self._starting_network(plan.settings(len(train)))
        lessons = make_lessons(train, plan.task, settings)
        if not any(lesson.bounds for lesson in lessons):
            raise InputError("the training part has no aspect or citation with a polarity. Label more rows.")
        self._prepare_encoder(network.to(self._device), settings, lessons)
        texts = self._rehearsal_texts()
        rehearsal = self._anchor(network, settings, lessons, texts)
        settings = replace(
            settings,
            finds_aspects=settings.finds_aspects or any(example.complete for example in train),
            marks_opinions=settings.marks_opinions or any(map(marks_all_opinions, train)),
        )
        start = plan.initial and plan.initial.fingerprint
        run = (settings, plan.seed, start, describe(train, plan.task), describe(held_out, plan.task), texts)
        identity = hashlib.sha256(ascii(run).encode()).hexdigest()
        fitting = Fitting(network, plan.task, settings, plan.seed, self._notify, plan.checkpoint, identity)
        fitting.fit(lessons, make_lessons(held_out, plan.task, settings), rehearsal)
        meta = {"epochs": fitting.history, "best_epoch": fitting.best_epoch, "started_from": start}
        del fitting  # the optimiser's state would sit in memory beside the export
        settings = self._save(network, settings, folder)
        if texts:
            (folder / files.REHEARSAL).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
        return {"backend": "atp", "labels": list(LABELS[plan.task]), "settings": settings.to_json(), "training": meta}

    def _starting_network(self, settings: Settings) -> tuple[Network, Settings]:
        plan = self._plan
        classes = len(LABELS[plan.task])
        if plan.initial:
            return load_network(plan.initial, settings), settings
        if settings.encoder == ELMO:
            from senttool.atp.elmo_files import load_elmo

            options, weights = plan.elmo_files
            assert options and weights
            return Network(ElmoEncoder(load_elmo(options, weights)), settings, classes), settings
        encoder = TransformerEncoder.pretrained(settings.encoder)
        places = getattr(encoder.model.config, "max_position_embeddings", 512) - 4  # less special and offset ones
        settings = replace(settings, window=min(settings.window, places // PIECES_PER_WORD))
        if encoder.size > _WIDE_ENCODER and "encoder_learning_rate" not in plan.overrides:
            settings = replace(settings, encoder_learning_rate=_WIDE_ENCODER_RATE)
        return Network(encoder, settings, classes), settings

    def _prepare_encoder(self, network: Network, settings: Settings, lessons: Sequence[Lesson]) -> None:
        encoder = network.reader.encoder
        if isinstance(encoder, TransformerEncoder):
            if settings.prune_vocabulary:
                encoder.prune_vocabulary(lesson.forms for lesson in lessons)
            encoder.requires_grad_(not settings.freeze_encoder)
            encoder.prepare_fine_tuning(settings.frozen_layers)

    def _rehearsal_texts(self) -> list[str]:
        initial = self._plan.initial
        if self._plan.rehearsal is None and initial and initial.has(files.REHEARSAL):
            return initial.file(files.REHEARSAL).read_text(encoding="utf-8").splitlines()
        return self._plan.rehearsal or []

    def _anchor(self, network: Network, settings: Settings, lessons: list[Lesson], texts: list[str]) -> list[Lesson]:
        """Hold a trained network to what it knew, and return the lessons that it rehearses."""
        if not settings.finds_aspects:
            return []
        keep_known_tags(network, lessons)
        wanted = min(len(texts), REHEARSED_PER_NEW * len(lessons) * settings.epochs)
        inherited = self._plan.rehearsal is None
        return rehearsal_lessons(network, settings, random.Random(self._plan.seed).sample(texts, wanted * inherited))

    def _save(self, network: Network, settings: Settings, folder: Path) -> Settings:
        try:
            save_network(network, folder, settings.export)
        except (RuntimeError, TypeError, AttributeError) as error:
            if not settings.export:
                raise
            cause = str(error).partition("\n")[0]
            self._notify(f"this encoder does not export to int8 ({cause}), so the model will run in torch")
            return self._save(network, replace(settings, export=False), folder)
        return settings
