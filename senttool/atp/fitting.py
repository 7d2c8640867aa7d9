"""The training loop: keeps the best epoch, and can go on from a checkpoint."""

import random
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from senttool.atp.batches import epoch_batches
from senttool.atp.frozen import FrozenReadings
from senttool.atp.lessons import Lesson
from senttool.atp.network import Network
from senttool.atp.objective import Read, held_out_scores, run_batch, summed_loss
from senttool.atp.settings import Settings
from senttool.errors import InputError, UsageError
from senttool.records import Task

CHECKPOINT_SECONDS = 180
_WARM_UP = 0.06  # share of the steps
_RMSPROP_DECAY = 0.9  # per epoch


@dataclass
class Fitting:
    """One run of training. `identity` names its data and settings, so that a checkpoint serves no other run."""

    network: Network
    task: Task
    settings: Settings
    seed: int
    notify: Callable[[str], None]
    checkpoint: Path | None = None
    identity: str = ""
    history: list[dict[str, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._weights = {name: weight for name, weight in self.network.named_parameters() if weight.requires_grad}
        self._optimizer = self._make_optimizer()
        self._best: dict[str, torch.Tensor] = {}
        self._steps_done = 0

    @property
    def best_epoch(self) -> int:
        """Of equally good epochs, the later."""
        return max(range(len(self.history)), key=lambda epoch: (sum(self.history[epoch].values()), epoch)) + 1

    def fit(self, lessons: Sequence[Lesson], held_out: Sequence[Lesson], rehearsal: Sequence[Lesson]) -> None:
        """Train, and leave the network at its best epoch."""
        rng = random.Random(self.seed)
        epochs = [epoch_batches(lessons, rehearsal, self.settings, rng) for _ in range(self.settings.epochs)]
        self._resume()
        if self.settings.freeze_encoder:
            with tempfile.TemporaryFile() as store:
                frozen = FrozenReadings(self.network.reader.encoder, self.network.device, store)
                sentences = dict.fromkeys(lesson.forms for lesson in (*lessons, *held_out, *rehearsal))
                with _progress("encoding", len(sentences), "sentence") as bar:
                    for count in frozen.fill(sentences):
                        bar.update(count)
                self._run(epochs, held_out, frozen.read)
        else:
            self._run(epochs, held_out, self.network.reader.encoder.read)
        self.network.load_state_dict(self._best, strict=False)
        self.network.eval()

    def _run(self, epochs: list[list[list[Lesson]]], held_out: Sequence[Lesson], read: Read) -> None:
        steps = [(epoch, batch) for epoch, batches in enumerate(epochs) for batch in batches]
        saved_at = time.monotonic()
        with _progress("training", len(steps), "batch", self._steps_done) as bar:
            for step in range(self._steps_done, len(steps)):
                epoch, batch = steps[step]
                self._learn(batch, read, self._rate_factor(step / len(steps), 1 / len(steps), epoch))
                self._steps_done = step + 1
                bar.update()
                if step + 1 == len(steps) or steps[step + 1][0] != epoch:
                    with bar.external_write_mode():
                        self._end_epoch(held_out, read)
                if self.checkpoint and time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    self._save(self.checkpoint)
                    saved_at = time.monotonic()

    def _learn(self, batch: Sequence[Lesson], read: Read, rate_factor: float) -> None:
        self.network.train()
        loss = summed_loss(run_batch(self.network, read, batch), batch) / self.settings.batch_size
        if not loss.isfinite():
            raise InputError("training diverged. Try a lower --learning-rate or --encoder-learning-rate.")
        loss.backward()
        norm = torch.nn.utils.get_total_norm([w.grad for w in self._weights.values() if w.grad is not None])
        torch.nn.utils.clip_grads_with_norm_(self._weights.values(), 2.0, norm)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak_rate"] * rate_factor
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _rate_factor(self, done: float, one_step: float, epoch: int) -> float:
        if self.settings.optimizer == "rmsprop":
            return _RMSPROP_DECAY**epoch
        return min((done + one_step) / _WARM_UP, (1 - done) / (1 - _WARM_UP), 1.0)

    def _end_epoch(self, held_out: Sequence[Lesson], read: Read) -> None:
        scores = held_out_scores(self.network, read, held_out, self.task)
        self.history.append(scores)
        shown = ", ".join(f"{name.replace('_f1', ' F1')} {value:.3f}" for name, value in scores.items())
        self.notify(f"epoch {len(self.history)} of {self.settings.epochs}: held-out {shown or 'not scored'}")
        if self.best_epoch == len(self.history):
            self._best = {name: weight.detach().to("cpu", copy=True) for name, weight in self._weights.items()}

    def _make_optimizer(self) -> torch.optim.Optimizer:
        pretrained = {name for name in self._weights if name.startswith("reader.encoder.model.")}
        groups = [
            {"params": [self._weights[name] for name in sorted(names)], "peak_rate": rate}
            for names, rate in (
                (pretrained, self.settings.encoder_learning_rate),
                (self._weights.keys() - pretrained, self.settings.learning_rate),
            )
        ]
        if self.settings.optimizer == "rmsprop":
            return torch.optim.RMSprop(groups, alpha=0.9, eps=1e-7)
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _save(self, path: Path) -> None:
        state = {
            "identity": self.identity,
            "steps": self._steps_done,
            "history": self.history,
            "weights": {name: weight.detach() for name, weight in self._weights.items()},
            "best": self._best,
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
        }
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as stream:
            torch.save(state, stream)
        partial.replace(path)

    def _resume(self) -> None:
        if not (self.checkpoint and self.checkpoint.exists()):
            return
        try:
            state = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
            is_ours = state["identity"] == self.identity
        except Exception:
            is_ours = False
        if not is_ours:
            raise UsageError(f"{self.checkpoint} is not a checkpoint of this data and these settings. Name another.")
        self.network.load_state_dict(state["weights"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        self._steps_done, self.history, self._best = state["steps"], state["history"], state["best"]
        torch.set_rng_state(state["random"])
        self.notify(f"going on from {self.checkpoint}, after {self._steps_done:,} batches")


def _progress(name: str, total: int, unit: str, initial: int = 0) -> Any:
    return tqdm(desc=name, total=total, unit=unit, initial=initial, disable=None, leave=False)
