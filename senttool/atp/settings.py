"""The choices that define an ATP network and its training, and the named recipes."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

Position = Literal["dependency", "word", "both", "none"]
Sampling = Literal["none", "upsample", "undersample"]
Optimizer = Literal["adamw", "rmsprop"]
Recipe = Literal["default", "paper"]

ELMO = "elmo"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Settings:
    """Stored under `settings` in a model's `meta.json`."""

    # The network.
    encoder: str = MINILM
    position: Position = "word"
    lstm_size: int = 128
    attention_size: int = 128
    position_size: int = 32
    shortcuts: bool = True  # the encoder's vector joins each state, and the aspect's joins the classifier
    window: int = 96  # most words that are encoded together
    # What the data taught it.
    finds_aspects: bool = False
    marks_opinions: bool = False
    # Training.
    epochs: int = 4
    batch_size: int = 32  # labelled spans; a sentence without any counts as one
    optimizer: Optimizer = "adamw"
    learning_rate: float = 1e-3
    encoder_learning_rate: float = 1e-4
    freeze_encoder: bool = False
    frozen_layers: int = 0  # transformer layers, from the bottom, that stay as they are
    dropout: float = 0.1
    recurrent_dropout: float = 0.0
    sampling: Sampling = "none"
    joint_tagging: bool = True  # false: finding aspects trains its own head only, on sentences with aspects
    prune_vocabulary: bool = False
    export: bool = True

    @property
    def uses_tree(self) -> bool:
        return self.position in ("dependency", "both")

    @property
    def uses_word_distance(self) -> bool:
        return self.position in ("word", "both")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Settings":
        return cls(**{field.name: values[field.name] for field in fields(cls) if field.name in values})


NETWORK_SHAPE = ("encoder", "position", "lstm_size", "attention_size", "position_size", "shortcuts", "window")
"""What a model that starts from another takes over from it."""

PAPER: dict[str, Any] = {
    "encoder": ELMO,
    "freeze_encoder": True,
    "position": "dependency",
    "lstm_size": 150,
    "attention_size": 150,
    "position_size": 100,
    "shortcuts": False,
    "epochs": 20,
    "batch_size": 128,
    "optimizer": "rmsprop",
    "dropout": 0.5,
    "recurrent_dropout": 0.5,
    "sampling": "upsample",
    "joint_tagging": False,
}
ADAPTING: dict[str, Any] = {"batch_size": 16, "learning_rate": 2e-4, "encoder_learning_rate": 5e-5}
CITATION: dict[str, Any] = {"sampling": "undersample", "epochs": 5}
