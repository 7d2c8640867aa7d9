"""The two ways to give each word a contextual vector: a transformer and ELMo."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from senttool.atp.passages import Forms
from senttool.atp.pieces import Pieces
from senttool.atp.spelling import respell
from senttool.errors import ModelError


class Encoder(nn.Module):
    """`read` does the pretrained part, whose result a frozen encoder computes once; `mix` does the rest."""

    size: int
    mix: nn.Module

    def read(self, sentences: Sequence[Forms]) -> Tensor:
        """Padded vectors, [sentences, words, ...]."""
        raise NotImplementedError

    def description(self) -> dict[str, Any]:
        """What rebuilds the encoder without its weights."""
        raise NotImplementedError


class TransformerEncoder(Encoder):
    """A Hugging Face encoder. A word's vector is that of its first piece."""

    def __init__(self, model: Any, pieces: Pieces) -> None:
        super().__init__()
        if getattr(model, "pooler", None) is not None:
            model.pooler = None
        self.model, self.pieces = model, pieces
        self.size = model.config.hidden_size
        self.mix = nn.Identity()

    @classmethod
    def pretrained(cls, name: str) -> "TransformerEncoder":
        """Load from a local folder or the model hub."""
        transformers = _quiet_transformers()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
            return cls(model, Pieces(tokenizer.backend_tokenizer.to_str()))
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"cannot load the encoder {name}: {cause}\n"
                "Name a Hugging Face encoder (which needs the network the first time), a local folder, or elmo."
            ) from error

    @classmethod
    def described(cls, description: dict[str, Any], pieces: Pieces) -> "TransformerEncoder":
        transformers = _quiet_transformers()
        config = transformers.AutoConfig.for_model(**_without_code(description))
        return cls(transformers.AutoModel.from_config(config, trust_remote_code=False), pieces)

    def description(self) -> dict[str, Any]:
        return _without_code(self.model.config.to_dict())

    def read(self, sentences: Sequence[Forms]) -> Tensor:
        encoded = [self.pieces.encode(forms) for forms in sentences]
        ids = pad_sequence([torch.tensor(ids) for ids, _ in encoded], batch_first=True, padding_value=-1)
        firsts = pad_sequence([torch.tensor(firsts) for _, firsts in encoded], batch_first=True)
        ids, firsts = ids.to(self.model.device), firsts.to(self.model.device)
        return self(ids.masked_fill(ids < 0, self.model.config.pad_token_id or 0), firsts, ids >= 0)

    def forward(self, ids: Tensor, firsts: Tensor, present: Tensor | None = None) -> Tensor:
        vectors = self.model(input_ids=ids, attention_mask=present).last_hidden_state
        if present is None:  # a lone sentence
            return vectors.index_select(1, firsts[0])
        return vectors.gather(1, firsts[..., None].expand(-1, -1, self.size))

    def prepare_fine_tuning(self, frozen_layers: int) -> None:
        """Freeze the embeddings and the lowest layers, and choose the attention that trains fastest."""
        if self.model.device.type == "cpu":
            self.model.set_attn_implementation("eager")
        stacks = (module for module in self.model.modules() if isinstance(module, nn.ModuleList))
        embeddings = getattr(self.model, "embeddings", self.model.get_input_embeddings())
        for module in (embeddings, *next(stacks, nn.ModuleList())[:frozen_layers]):
            module.requires_grad_(False)
        for name, module in self.model.named_modules():
            if name.endswith("attention.self.dropout"):
                module.p = 0.0

    def prune_vocabulary(self, passages: Iterable[Forms]) -> None:
        self.pieces, kept = self.pieces.pruned(passages)
        self.model.set_input_embeddings(nn.Embedding.from_pretrained(self.model.get_input_embeddings().weight[kept]))
        self.model.config.vocab_size = len(kept)


class ElmoEncoder(Encoder):
    """Frozen ELMo under a learned mix of its layers."""

    def __init__(self, elmo: Any) -> None:
        from senttool.atp.elmo import ScalarMix

        super().__init__()
        self.elmo = elmo
        self.size = elmo.size
        self.mix = ScalarMix(3)

    def description(self) -> dict[str, Any]:
        return dict(self.elmo.options)

    def read(self, sentences: Sequence[Forms]) -> Tensor:
        words = [[respell(form).strip() for form in forms] for forms in sentences]
        return pad_sequence(self.elmo.layers(words), batch_first=True)


def _without_code(config: dict[str, Any]) -> dict[str, Any]:
    """Leave out local paths, and the keys that make transformers fetch and run code."""
    return {
        key: value
        for key, value in config.items()
        if not key.startswith("_") and not key.endswith(("_implementation", "auto_map", "_config"))
    }


def _quiet_transformers() -> Any:
    import huggingface_hub
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.logging.set_verbosity_error()
    return transformers
