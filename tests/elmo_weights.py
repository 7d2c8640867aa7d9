"""Random ELMo files in the published layout, written without the code under test."""

import json
from pathlib import Path

import h5py
import numpy as np


def elmo_options(cells=12, projection=6, character_size=4, filters=((1, 3), (2, 4), (3, 5)), highways=2):
    return {
        "lstm": {
            "dim": cells,
            "projection_dim": projection,
            "n_layers": 2,
            "cell_clip": 3,
            "proj_clip": 3,
            "use_skip_connections": True,
        },
        "char_cnn": {
            "embedding": {"dim": character_size},
            "filters": [list(pair) for pair in filters],
            "n_highway": highways,
            "activation": "relu",
            "max_characters_per_token": 50,
            "n_characters": 262,
        },
    }


def dataset_shapes(options):
    cnn, cells, projection = options["char_cnn"], options["lstm"]["dim"], options["lstm"]["projection_dim"]
    size, features = cnn["embedding"]["dim"], sum(count for _, count in cnn["filters"])
    shapes = {"char_embed": (261, size), "CNN_proj/W_proj": (features, projection), "CNN_proj/b_proj": (projection,)}
    for index, (width, count) in enumerate(cnn["filters"]):
        shapes |= {f"CNN/W_cnn_{index}": (1, width, size, count), f"CNN/b_cnn_{index}": (count,)}
    for index in range(cnn["n_highway"]):
        for part in ("carry", "transform"):
            shapes[f"CNN_high_{index}/W_{part}"] = (features, features)
            shapes[f"CNN_high_{index}/b_{part}"] = (features,)
    for direction, layer in np.ndindex(2, 2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes[f"{cell}/W_0"] = (2 * projection, 4 * cells)
        shapes[f"{cell}/B"] = (4 * cells,)
        shapes[f"{cell}/W_P_0"] = (cells, projection)
    return shapes


def write_elmo(folder: Path, options=None, scale=1.0) -> tuple[Path, Path]:
    """Write options.json and weights.hdf5, tiny unless `options` says otherwise, and return their paths."""
    options = options or elmo_options()
    folder.mkdir(parents=True, exist_ok=True)
    options_path, weights_path = folder / "options.json", folder / "weights.hdf5"
    options_path.write_text(json.dumps(options), encoding="utf-8")
    random = np.random.default_rng(0)
    with h5py.File(weights_path, "w") as weights:
        for name, shape in dataset_shapes(options).items():
            inputs = 1 if name == "char_embed" else shape[0] if len(shape) == 1 else np.prod(shape[:-1])
            weights[name] = random.standard_normal(shape, dtype=np.float32) * np.float32(scale / inputs**0.5)
    return options_path, weights_path
