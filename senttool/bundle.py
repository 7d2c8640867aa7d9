"""The model folder: plain data files described by `meta.json`."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from senttool.errors import ModelError, UsageError
from senttool.version import VERSION

FORMAT = "senttool-model"
FORMAT_VERSION = 1
META_FILE = "meta.json"
CARD_FILE = "README.md"
SHIPPED = {"absa": ("absa",), "citation": ("citation", "tfidf"), "parse": ("parser",)}
"""Each task's shipped models, the default first."""

_REQUIRED = {"task": str, "backend": str, "labels": list, "settings": dict, "files": dict}
_REMEDY = "Copy the folder again, or train it again."


@dataclass(frozen=True)
class Bundle:
    """A model folder whose files match its `meta.json`."""

    path: Path
    meta: dict[str, Any]

    @property
    def labels(self) -> list[str]:
        return list(self.meta["labels"])

    @property
    def fingerprint(self) -> str:
        """A hash that changes with anything in the model."""
        return hashlib.sha256(json.dumps(self.meta, sort_keys=True).encode()).hexdigest()

    def has(self, name: str) -> bool:
        return name in self.meta["files"]

    def file(self, name: str) -> Path:
        """The path of a checked file of the model."""
        if not self.has(name):
            raise self.damaged(f"{META_FILE} does not list {name}")
        return self.path / name

    def damaged(self, cause: str) -> ModelError:
        return ModelError(f"the model {self.path} is damaged: {cause}. {_REMEDY}")


def shipped_path(name: str) -> Path:
    return Path(str(files("senttool.models"))) / name


def open_bundle(model: str | Path | None, task: str | None = None) -> Bundle:
    """Open a shipped model by name, a folder by path, or with None the task's default."""
    names = SHIPPED[task] if task else tuple(name for group in SHIPPED.values() for name in group)
    model = names[0] if model is None else model
    path = shipped_path(model) if isinstance(model, str) and model in names else Path(model)
    if not (path / META_FILE).is_file():
        raise ModelError(
            f"{model} is not a model folder (it has no {META_FILE}). "
            f"Name a folder that `senttool train` wrote, or a shipped model: {', '.join(names)}."
        )
    meta = _read_meta(path)
    if task and meta["task"] != task:
        raise ModelError(f"{path} is a model for {meta['task']}, not {task}. Name another model, or the other task.")
    for name, expected in meta["files"].items():
        if Path(name).name != name or not (path / name).is_file():
            raise ModelError(f"the model {path} is damaged: {name} is missing. {_REMEDY}")
        if checksum(path / name) != expected:
            raise ModelError(f"the model {path} is damaged: {name} does not match its checksum. {_REMEDY}")
    return Bundle(path, meta)


def check_destination(destination: Path, force: bool) -> None:
    """Refuse a destination that holds anything, unless it is a senttool model and `force` is set."""
    if not destination.exists() or (destination.is_dir() and not any(destination.iterdir())):
        return
    try:
        is_model = json.loads((destination / META_FILE).read_bytes())["format"] == FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        is_model = False
    if not is_model:
        raise UsageError(f"{destination} exists and is not a senttool model. Choose another --output.")
    if not force:
        raise UsageError(f"{destination} already holds a model. Add --force to replace it, or choose another --output.")


@contextmanager
def staged_folder(destination: Path, force: bool = False) -> Iterator[Path]:
    """Yield an empty folder that becomes `destination` only if the block ends without an error."""
    check_destination(destination, force)
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{destination.name}.", dir=destination.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        check_destination(destination, force)
        try:
            if destination.exists():
                destination.rename(old)
            new.rename(destination)
        finally:
            if old.exists() and not destination.exists():
                shutil.move(old, destination)


def write_meta(folder: Path, meta: dict[str, Any]) -> Bundle:
    """Write `meta.json` for the files now in `folder`. Call it again to add scores."""
    checksums = {
        path.name: checksum(path) for path in sorted(folder.iterdir()) if path.name not in (META_FILE, CARD_FILE)
    }
    meta = {"format": FORMAT, "format_version": FORMAT_VERSION, "senttool_version": VERSION, **meta, "files": checksums}
    (folder / META_FILE).write_text(json.dumps(meta, indent=2) + "\n", encoding="utf-8")
    return Bundle(folder, meta)


def _read_meta(path: Path) -> dict[str, Any]:
    try:
        meta = json.loads((path / META_FILE).read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"the model {path} is damaged: cannot read {META_FILE} ({error}). {_REMEDY}") from error
    if not isinstance(meta, dict) or meta.get("format") != FORMAT or not isinstance(meta.get("format_version"), int):
        raise ModelError(f"{path} is not a senttool model. Name a folder that `senttool train` wrote.")
    if meta["format_version"] > FORMAT_VERSION:
        raise ModelError(
            f"the model {path} has format version {meta['format_version']}, which is newer than this senttool reads "
            f"({FORMAT_VERSION}). Upgrade senttool."
        )
    for key, kind in _REQUIRED.items():
        if not isinstance(meta.get(key), kind):
            raise ModelError(f"the model {path} is damaged: {META_FILE} has no valid `{key}`. {_REMEDY}")
    return meta


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
