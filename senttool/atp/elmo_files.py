"""ELMo's published files: `options.json`, and the HDF5 weights, which pyfive reads without h5py."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyfive
import torch

from senttool.atp.elmo import Elmo
from senttool.atp.elmo_options import Shape, read_shape
from senttool.errors import ModelError

_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_MAX_OPTIONS_BYTES = 1 << 20
_CELL = "RNN_{}/RNN/MultiRNNCell/Cell{}/LSTMCell"
_DOWNLOAD = "Download the file again."
_SAME_MODEL = "Use the options and the weights of the same ELMo model."


def load_elmo(options_path: str | Path, weights_path: str | Path) -> Elmo:
    options = _read_options(Path(options_path))
    with torch.device("meta"):  # No memory is taken on the options' word alone.
        elmo = Elmo(options)
    mismatch = f"the ELMo weights {weights_path} do not fit the options {options_path}"
    expected, tensors = elmo.state_dict(), {}
    with _open_weights(Path(weights_path)) as stored:
        for name in (f"CNN_high_{elmo.shape.highways}", f"CNN/W_cnn_{len(elmo.shape.filters)}", _CELL.format(0, 2)):
            if _find(stored, name) is not None:
                raise ModelError(f"{mismatch}: they hold {name}, which the options do not ask for. {_SAME_MODEL}")
        for key, name in dataset_names(elmo.shape).items():
            dataset, shape = _find(stored, name), tuple(expected[key].shape)
            if not isinstance(dataset, pyfive.Dataset):
                raise ModelError(f"{mismatch}: they have no {name}. {_SAME_MODEL}")
            if dataset.shape != shape:
                raise ModelError(f"{mismatch}: {name} has the shape {dataset.shape}, not {shape}. {_SAME_MODEL}")
            array = np.array(dataset[...], dtype=np.float32)
            if not np.isfinite(array).all():
                raise ModelError(f"the ELMo weights {weights_path} are damaged: {name} is not all numbers. {_DOWNLOAD}")
            tensors[key] = torch.from_numpy(array)
    elmo.load_state_dict(tensors, assign=True)
    return elmo.eval()


def dataset_names(shape: Shape) -> dict[str, str]:
    """Where the file keeps each of the module's weights."""
    names = {"tokens.characters": "char_embed"}
    for key, letter in (("weight", "W"), ("bias", "b")):
        names[f"tokens.projection.{key}"] = f"CNN_proj/{letter}_proj"
        for index in range(len(shape.filters)):
            names[f"tokens.filters.{index}.{key}"] = f"CNN/{letter}_cnn_{index}"
        for index in range(shape.highways):
            names[f"tokens.gates.{index}.{key}"] = f"CNN_high_{index}/{letter}_carry"
            names[f"tokens.transforms.{index}.{key}"] = f"CNN_high_{index}/{letter}_transform"
    for direction, layer in np.ndindex(2, 2):
        for key, name in (("weight", "W_0"), ("bias", "B"), ("projection", "W_P_0")):
            names[f"stacks.{direction}.{layer}.{key}"] = f"{_CELL.format(direction, layer)}/{name}"
    return names


def _read_options(path: Path) -> dict[str, Any]:
    with _open(path, "options") as stream:
        content = stream.read(_MAX_OPTIONS_BYTES)
    if content.startswith(_HDF5_SIGNATURE):
        raise ModelError(f"{path} is an HDF5 file, not ELMo's options. Are --elmo-options and --elmo-weights swapped?")
    remedy = "Give --elmo-options the options.json that was published with the weights."
    try:
        options: dict[str, Any] = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ModelError(f"the ELMo options {path} are not valid JSON ({error}). {remedy}") from error
    try:
        read_shape(options)
    except ValueError as error:
        raise ModelError(f"the ELMo options {path} cannot be used: {error}. {remedy}") from error
    return options


@contextmanager
def _open_weights(path: Path) -> Iterator[Any]:
    with _open(path, "weights") as stream:
        if stream.read(len(_HDF5_SIGNATURE)) != _HDF5_SIGNATURE:
            raise ModelError(
                f"the ELMo weights {path} are not an HDF5 file ({path.stat().st_size:,} bytes). "
                "Give --elmo-weights the published .hdf5 file; a failed download may have saved a web page instead."
            )
        try:
            stream.seek(0)
            yield pyfive.File(stream)
        except ModelError:
            raise
        except Exception as error:  # pyfive has no error of its own for a broken file.
            raise ModelError(
                f"the ELMo weights {path} are truncated or damaged ({path.stat().st_size:,} bytes). {_DOWNLOAD}"
            ) from error


def _open(path: Path, part: str) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise ModelError(f"cannot read the ELMo {part} {path}: {error.strerror}. Check --elmo-{part}.") from error


def _find(stored: Any, name: str) -> Any:
    try:
        return stored[name]
    except KeyError:
        return None
