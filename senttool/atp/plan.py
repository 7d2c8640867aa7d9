"""What a user asked `train` for, resolved into a starting point and settings."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from senttool.atp.settings import ADAPTING, CITATION, ELMO, NETWORK_SHAPE, PAPER, Recipe, Settings
from senttool.bundle import Bundle, open_bundle
from senttool.errors import ModelError, UsageError
from senttool.records import Task

SHIPPED, NOTHING = "shipped", "none"
_ADAPTING_SIGHTINGS = 1000  # a small set is passed over more often, until about this many texts were seen


@dataclass
class Plan:
    """`overrides` are the `Settings` that the user set. `init` is shipped, none, a folder, or None for the default."""

    task: Task
    overrides: dict[str, Any] = field(default_factory=dict)
    recipe: Recipe | None = None
    init: str | None = None
    elmo_files: tuple[Path | None, Path | None] = (None, None)
    rehearsal: list[str] | None = None
    checkpoint: Path | None = None
    device: str = "auto"
    seed: int = 0
    initial: Bundle | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.overrides = {name: value for name, value in self.overrides.items() if value is not None}
        init = self.init or (NOTHING if self.recipe or self.overrides.keys() & NETWORK_SHAPE else SHIPPED)
        if init != NOTHING:
            self.initial = open_bundle(None if init == SHIPPED else init, self.task)
            self._check_initial(self.initial)
        uses_elmo = self.initial is None and self.settings(0).encoder == ELMO
        if uses_elmo and not all(self.elmo_files):
            raise UsageError("ELMo needs --elmo-options FILE and --elmo-weights FILE. Or name another --encoder.")
        if not uses_elmo and any(self.elmo_files):
            raise UsageError("--elmo-options and --elmo-weights go with --encoder elmo.")
        if self.settings(0).encoder == ELMO and self.overrides.get("freeze_encoder") is False:
            raise UsageError("ELMo is always frozen. Leave out --tune-encoder, or name another --encoder.")

    def settings(self, texts: int) -> Settings:
        """The settings for training on so many texts."""
        if self.initial:
            inherited = Settings.from_json(self.initial.meta["settings"])
            epochs = min(8, max(3, round(_ADAPTING_SIGHTINGS / max(texts, 1))))
            settings = replace(inherited, **ADAPTING, epochs=epochs, frozen_layers=0, prune_vocabulary=False)
        else:
            settings = Settings(**(PAPER if self.recipe == "paper" else CITATION if self.task == "citation" else {}))
        settings = replace(settings, **self.overrides)
        return replace(settings, freeze_encoder=True, export=False) if settings.encoder == ELMO else settings

    def _check_initial(self, initial: Bundle) -> None:
        if initial.meta["backend"] != "atp":
            raise ModelError(f"{initial.path} is not an ATP model, so training cannot start from it. Use --init none.")
        changed = [n for n in NETWORK_SHAPE if n in self.overrides and self.overrides[n] != initial.meta["settings"][n]]
        if changed or self.recipe:
            option = changed[0].replace("_", "-") if changed else "recipe"
            raise UsageError(f"--{option} asks for a new network, and --init for an existing one. Leave one out.")
