"""The ATP network: a sentence is encoded once, and each aspect then costs one attention step."""

import torch
from torch import Tensor, nn

from senttool.atp.bilstm import BiLstm
from senttool.atp.encoders import Encoder
from senttool.atp.settings import Settings

MAX_WORD_DISTANCE = 24
MAX_TREE_DISTANCE = 15
_NEVER = -1e4  # a score that softmax turns into zero, in half precision too


class Reader(nn.Module):
    """The part that does not depend on an aspect: a state per word, and whether the word is an aspect or an opinion."""

    def __init__(self, encoder: Encoder, settings: Settings) -> None:
        super().__init__()
        size = 2 * settings.lstm_size
        self.encoder = encoder
        self.dropout = nn.Dropout(settings.dropout)
        self.bilstm = BiLstm(encoder.size, settings.lstm_size, settings.recurrent_dropout)
        self.shortcut = nn.Linear(encoder.size, size) if settings.shortcuts else None
        self.tagger = nn.Linear(size, 6)
        self.joint_tagging = settings.joint_tagging

    def forward(self, read: Tensor, lengths: Tensor | None) -> tuple[Tensor, Tensor]:
        """From what the encoder read: states [sentences, words, size] and tag logits [sentences, words, 2, 3].

        The two tag rows are for aspects and opinions, and each scores outside, first word and further word.
        """
        vectors = self.dropout(self.encoder.mix(read))
        states = self.bilstm(vectors, lengths)
        if self.shortcut is not None:
            states = states + self.shortcut(vectors)
        tags = self.tagger(states if self.joint_tagging else states.detach())
        return states, tags.reshape(states.shape[0], -1, 2, 3)


class Judge(nn.Module):
    """Attention from an aspect over the states: `score = w · tanh(W [state; distance; aspect])`."""

    def __init__(self, settings: Settings, classes: int) -> None:
        super().__init__()
        size, inner = 2 * settings.lstm_size, settings.attention_size
        self.pool = nn.Linear(size, 1)
        self.from_state = nn.Linear(size, inner)
        self.from_aspect = nn.Linear(size, inner, bias=False)
        self.from_words = _distances(2 * MAX_WORD_DISTANCE + 1, settings) if settings.uses_word_distance else None
        self.from_tree = _distances(MAX_TREE_DISTANCE + 1, settings) if settings.uses_tree else None
        self.score = nn.Linear(inner, 1, bias=False)
        self.link = nn.Sequential(nn.Linear(inner, 32), nn.ReLU(), nn.Linear(32, 1))
        self.dropout = nn.Dropout(settings.dropout)
        self.merge = nn.Sequential(nn.Linear(2 * size, inner), nn.GELU()) if settings.shortcuts else None
        self.classifier = nn.Linear(inner if settings.shortcuts else size, classes)
        self.joint_tagging = settings.joint_tagging

    def forward(
        self, states: Tensor, bounds: Tensor, tree: Tensor | None = None, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Class logits, attention per word, and per word the logit that it is an opinion on this aspect.

        `bounds` [aspects, 2] are word indices. `states` has a row per aspect, or one row for all.
        """
        places = torch.arange(states.shape[1], device=states.device)
        offsets = (places - bounds[:, :1]).clamp(max=0) + (places + 1 - bounds[:, 1:]).clamp(min=0)
        word_weights = torch.where(offsets == 0, self.pool(states)[..., 0], _NEVER).softmax(-1)
        aspect = word_weights[:, None] @ states
        hidden = self.from_state(states) + self.from_aspect(aspect)
        if self.from_words is not None:
            hidden = hidden + self.from_words(offsets.clamp(-MAX_WORD_DISTANCE, MAX_WORD_DISTANCE) + MAX_WORD_DISTANCE)
        if self.from_tree is not None and tree is not None:
            hidden = hidden + self.from_tree(tree.clamp(max=MAX_TREE_DISTANCE))
        hidden = hidden.tanh()
        scores = self.score(hidden)[..., 0]
        if lengths is not None:
            scores = scores.masked_fill(places >= lengths[:, None], _NEVER)
        attention = scores.softmax(-1)
        context = self.dropout(attention[:, None] @ states)
        if self.merge is not None:
            context = self.merge(torch.cat([context, self.dropout(aspect)], -1))
        links = self.link(hidden if self.joint_tagging else hidden.detach())[..., 0]
        return self.classifier(context)[:, 0], attention, links


class Network(nn.Module):
    def __init__(self, encoder: Encoder, settings: Settings, classes: int) -> None:
        super().__init__()
        self.reader = Reader(encoder, settings)
        self.judge = Judge(settings, classes)

    @property
    def device(self) -> torch.device:
        return self.judge.score.weight.device


def _distances(count: int, settings: Settings) -> nn.Module:
    """A learned vector per distance, and its share of `W`."""
    return nn.Sequential(
        nn.Embedding(count, settings.position_size),
        nn.Linear(settings.position_size, settings.attention_size, bias=False),
    )
