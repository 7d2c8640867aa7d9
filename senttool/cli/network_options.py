"""The options for training an ATP network, which both tasks offer."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from senttool.cli.messages import note
from senttool.cli.options import option
from senttool.errors import require_extra

if TYPE_CHECKING:
    from senttool.atp.plan import Plan
    from senttool.training.run import Trainer

Init = Annotated[
    str | None,
    option(
        "--init",
        "shipped|none|DIR",
        "The model to start from. By default the shipped one, or none if an option asks for a new network.",
    ),
]
Encoder = Annotated[
    str | None, option("--encoder", "NAME|DIR", "A Hugging Face encoder, a local one, or elmo. By default MiniLM-L6.")
]
Epochs = Annotated[int | None, option("--epochs", "N", "Passes over the data. The best one is kept.", ge=1)]
BatchSize = Annotated[int | None, option("--batch-size", "N", "Labelled spans in a batch.", ge=1)]
LearningRate = Annotated[float | None, option("--learning-rate", "X", "Rate above the encoder.", gt=0, le=1)]
EncoderLearningRate = Annotated[
    float | None, option("--encoder-learning-rate", "X", "Rate of the encoder.", gt=0, le=1)
]
FrozenLayers = Annotated[int | None, option("--frozen-layers", "N", "Keep the encoder's N lowest layers fixed.", ge=0)]
PruneVocabulary = Annotated[
    bool, option("--prune-vocabulary", None, "Drop the non-ASCII word pieces that the data lacks, for a smaller model.")
]
Export = Annotated[
    bool | None, option("--export/--no-export", None, "Save as int8 ONNX (the default), or as float32 for torch.")
]
Checkpoint = Annotated[
    Path | None, option("--checkpoint", "FILE", "Save progress here every few minutes, and go on from it if it exists.")
]


def network_trainer(plan: "Plan") -> "Trainer":
    require_extra("torch", "training a network", "torch", "transformers", "onnx")
    from senttool.atp.training import AtpTrainer

    return AtpTrainer(plan, note)
