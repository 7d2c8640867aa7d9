"""ELMo (Peters et al. 2018), frozen. Matrices are input x output, as the published files store them."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from senttool.atp.elmo_options import Shape, read_shape

State = Tensor
"""What the LSTMs remember, [direction, layer, sentence, h and c side by side]."""

_SENTENCE_START, _SENTENCE_END = "<S>", "</S>"
_BOUNDARY_IDS = {_SENTENCE_START: 256, _SENTENCE_END: 257}
_WORD_START, _WORD_END, _PAD = 258, 259, 260
_CACHED_WORDS = 32_768
_WORDS_AT_ONCE = 2048
"""Bounds the LSTM gates held in memory: 134 MB in the largest published model."""


def character_ids(word: str, slots: int) -> list[int]:
    """Rows of the stored character table. AllenNLP adds 1 to each, for a padding row that is never needed here."""
    spelling = [_BOUNDARY_IDS[word]] if word in _BOUNDARY_IDS else list(word.encode("utf-8", "ignore")[: slots - 2])
    return [_WORD_START, *spelling, _WORD_END] + [_PAD] * (slots - 2 - len(spelling))


class Elmo(nn.Module):
    """The shape comes from `options`; the weights are zero until they are loaded."""

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self.options = options
        self.shape = shape = read_shape(options)
        self.size = 2 * shape.projection
        self.tokens = _TokenEncoder(shape)
        self.stacks: Any = nn.ModuleList(nn.ModuleList(_Lstm(shape) for _layer in range(2)) for _direction in range(2))
        self._cache: dict[str, Tensor] = {}
        self.register_load_state_dict_post_hook(_forget_words)

    def layers(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        """Each sentence's three layers, [words, 3, size], from a zero state: no call affects a later one."""
        found: dict[int, Tensor] = {}
        for batch in _batches([len(words) for words in sentences]):
            found.update(zip(batch, self([sentences[at] for at in batch])[0], strict=True))
        return [found[at] for at in range(len(sentences))]

    @torch.no_grad()
    def forward(self, sentences: Sequence[Sequence[str]], state: State | None = None) -> tuple[list[Tensor], State]:
        """The layers and the final state of one batch. AllenNLP passes that state on to the next batch."""
        device = self.tokens.characters.device
        if state is None:
            state = torch.zeros(2, 2, len(sentences), self.shape.projection + self.shape.cells, device=device)
        state = state.clone()
        with torch.autocast(device.type, enabled=False):
            tokens = [self.token_vectors([_SENTENCE_START, *words, _SENTENCE_END]) for words in sentences]
            ahead = _run_stack(self.stacks[0], tokens, state[0])
            back = _run_stack(self.stacks[1], [vectors.flip(0) for vectors in tokens], state[1])
        return [torch.cat((one, other.flip(0)), -1)[1:-1] for one, other in zip(ahead, back, strict=True)], state

    @torch.no_grad()
    def token_vectors(self, words: Sequence[str]) -> Tensor:
        """[words, size / 2]. A new word is encoded alone, so its bits do not depend on which others were cached."""
        vectors = []
        for word in words:
            vector = self._cache.pop(word, None)
            self._cache[word] = vector = self.tokens(word).cpu() if vector is None else vector
            vectors.append(vector)
            if len(self._cache) > _CACHED_WORDS:
                del self._cache[next(iter(self._cache))]
        return torch.stack(vectors).to(self.tokens.characters.device)


class ScalarMix(nn.Module):
    """A learned weighted mean of the layers, times a learned scale: [..., layers, size] to [..., size]."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(()))

    def forward(self, layers: Tensor) -> Tensor:
        return ((self.gamma * self.weights.softmax(0))[:, None] * layers).sum(-2)


class _Affine(nn.Module):
    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.weight, self.bias = _frozen(*shape), _frozen(shape[-1])

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.bias, inputs, self.weight.flatten(end_dim=-2))


class _TokenEncoder(nn.Module):
    """A word's vector without context: character convolutions, highways, a projection."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self._shape = shape
        features = sum(count for _, count in shape.filters)
        self.characters = _frozen(_PAD + 1, shape.character_size)
        self.filters = nn.ModuleList(_Affine(1, width, shape.character_size, count) for width, count in shape.filters)
        self.gates = nn.ModuleList(_Affine(features, features) for _ in range(shape.highways))
        self.transforms = nn.ModuleList(_Affine(features, features) for _ in range(shape.highways))
        self.projection = _Affine(features, shape.projection)

    def forward(self, word: str) -> Tensor:
        characters = self.characters[character_ids(word, self._shape.characters)]
        pooled = [
            convolve(characters.unfold(0, width, 1).transpose(1, 2).flatten(1)).amax(0, keepdim=True)
            for convolve, (width, _) in zip(self.filters, self._shape.filters, strict=True)
        ]
        features = torch.cat(pooled, 1)
        features = features.relu() if self._shape.activation == "relu" else features.tanh()
        for gate, transform in zip(self.gates, self.transforms, strict=True):
            features = torch.lerp(features, transform(features).relu(), gate(features).sigmoid())
        return self.projection(features)[0]


class _Lstm(nn.Module):
    """One direction of one layer. Unlike `nn.LSTM` it clips its cell and its projected output."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self._shape = shape
        self.weight, self.bias = _frozen(2 * shape.projection, 4 * shape.cells), _frozen(4 * shape.cells)
        self.projection = _frozen(shape.cells, shape.projection)

    def forward(self, inputs: Tensor, rows_per_step: list[int], state: Tensor) -> Tensor:
        """Run over packed `inputs`, and update `state` in place."""
        shape = self._shape
        from_input, from_output = self.weight.chunk(2)
        outputs = []
        for gates in torch.addmm(self.bias, inputs, from_input).split(rows_per_step):
            output, cell = state[: len(gates)].split((shape.projection, shape.cells), 1)
            admit, candidate, forget, emit = torch.addmm(gates, output, from_output).chunk(4, 1)
            new_cell = (forget + 1).sigmoid() * cell + admit.sigmoid() * candidate.tanh()
            cell.copy_(new_cell.clamp(-shape.cell_clip, shape.cell_clip))
            new_output = (emit.sigmoid() * cell.tanh()) @ self.projection
            outputs.append(new_output.clamp(-shape.projection_clip, shape.projection_clip))
            output.copy_(outputs[-1])
        return torch.cat(outputs)


def _run_stack(stack: Sequence[_Lstm], tokens: list[Tensor], state: Tensor) -> list[Tensor]:
    """One direction's three layers per sentence. The upper LSTM has a skip connection. Updates `state` in place."""
    packed = pack_sequence(tokens, enforce_sorted=False)
    steps, ordered = packed.batch_sizes.tolist(), state[:, packed.sorted_indices]
    lower = stack[0](packed.data, steps, ordered[0])
    upper = stack[1](lower, steps, ordered[1]) + lower
    state.copy_(ordered[:, packed.unsorted_indices])
    return unpack_sequence(packed._replace(data=torch.stack((packed.data, lower, upper), 1)))


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Sentences of similar length, about `_WORDS_AT_ONCE` words at a time."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * (lengths[at] + 2) > _WORDS_AT_ONCE:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def _frozen(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(shape), requires_grad=False)


def _forget_words(elmo: Elmo, _incompatible_keys: object) -> None:
    elmo._cache.clear()
