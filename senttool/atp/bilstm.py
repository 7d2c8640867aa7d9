"""A bidirectional LSTM over padded sentences, with recurrent dropout while training."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class BiLstm(nn.Module):
    def __init__(self, input_size: int, size: int, recurrent_dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(input_size, size, batch_first=True, bidirectional=True)
        self.recurrent_dropout = recurrent_dropout

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        if self.training and (self.recurrent_dropout or vectors.is_cpu):  # torch's packed CPU LSTM is slow to train
            return self.step_through(vectors, lengths)
        with torch.autocast(vectors.device.type, enabled=False):
            packed = pack_padded_sequence(vectors.float(), lengths.cpu(), batch_first=True, enforce_sorted=False)
            return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]

    def step_through(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Run `self.lstm`'s weights a word at a time, dropping the same state units at every step of a sentence."""
        size = self.lstm.hidden_size
        steps = torch.arange(vectors.shape[1], device=vectors.device)
        mirror = (lengths[:, None] - 1 - steps).remainder(len(steps))[..., None]  # padding stays at the end

        def mirrored(values: Tensor) -> Tensor:
            return values.gather(1, mirror.expand_as(values))

        ahead, back = self.lstm.all_weights  # each: input weights, state weights, and their biases
        inputs = torch.stack(
            [
                functional.linear(vectors, ahead[0], ahead[2] + ahead[3]),
                functional.linear(mirrored(vectors), back[0], back[2] + back[3]),
            ]
        )
        recurrent = torch.stack([ahead[1].T, back[1].T]).to(inputs.dtype)
        state = cell = torch.zeros(2, len(vectors), size, device=vectors.device)
        keep = functional.dropout(torch.ones_like(state), self.recurrent_dropout)
        states = []
        for step_inputs in inputs.unbind(2):
            enter, forget, candidate, leave = torch.baddbmm(step_inputs, state * keep, recurrent).float().chunk(4, -1)
            cell = forget.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
            state = leave.sigmoid() * cell.tanh()
            states.append(state)
        forward, backward = torch.stack(states, 2)
        return torch.cat([forward, mirrored(backward)], -1) * (steps < lengths[:, None])[..., None]
