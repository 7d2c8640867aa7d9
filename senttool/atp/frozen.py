"""A frozen encoder's output, computed once per sentence and kept in a temporary file rather than in memory."""

from collections.abc import Iterable, Sequence
from typing import IO

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from senttool.atp.devices import mixed_precision
from senttool.atp.encoders import Encoder
from senttool.atp.passages import Forms

_BATCH_SIZE = 32


class FrozenReadings:
    def __init__(self, encoder: Encoder, device: torch.device, store: IO[bytes]) -> None:
        self._encoder, self._device, self._store = encoder, device, store
        self._places: dict[Forms, tuple[int, torch.Size]] = {}

    @torch.no_grad()
    def fill(self, sentences: Iterable[Forms]) -> Iterable[int]:
        """Encode the sentences, yielding how many each batch held."""
        waiting = sorted(dict.fromkeys(sentences), key=len)
        self._encoder.eval()
        for start in range(0, len(waiting), _BATCH_SIZE):
            batch = waiting[start : start + _BATCH_SIZE]
            with mixed_precision(self._device):
                vectors = self._encoder.read(batch).half().cpu()
            for forms, padded in zip(batch, vectors, strict=True):
                self._places[forms] = self._store.tell(), padded[: len(forms)].shape
                self._store.write(padded[: len(forms)].numpy().tobytes())
            yield len(batch)

    def read(self, sentences: Sequence[Forms]) -> Tensor:
        """What `Encoder.read` would give."""
        rows = []
        for forms in sentences:
            offset, shape = self._places[forms]
            self._store.seek(offset)
            rows.append(torch.frombuffer(bytearray(self._store.read(2 * shape.numel())), dtype=torch.half).view(shape))
        return pad_sequence(rows, batch_first=True).to(self._device).float()
