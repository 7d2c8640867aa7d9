"""The torch runtime: for the GPU, and for models that have no export."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from senttool.atp.devices import mixed_precision, one_thread
from senttool.atp.engine import Answer, Encoded, Question
from senttool.atp.network import Network
from senttool.atp.passages import Forms


class TorchEngine:
    """With a `batch_size` of 1, runs in full precision on one thread, so that no answer depends on its neighbours.

    With a larger one, runs length-sorted batches in mixed precision.
    """

    def __init__(self, network: Network, batch_size: int) -> None:
        self._network = network.eval()
        self._batch_size = batch_size
        self.sentences_at_once = 16 * batch_size

    @torch.no_grad()
    def encode(self, sentences: Sequence[Forms]) -> list[Encoded]:
        reader = self._network.reader
        encoded = {}
        with one_thread() if self._batch_size == 1 else mixed_precision(self._network.device):
            for batch in self._batches([len(forms) for forms in sentences]):
                lengths = [len(sentences[at]) for at in batch]
                states, tags = reader(reader.encoder.read([sentences[at] for at in batch]), torch.tensor(lengths))
                probabilities = tags.float().softmax(-1).cpu().numpy()
                for row, (at, length) in enumerate(zip(batch, lengths, strict=True)):
                    encoded[at] = Encoded(states[row, :length].float(), probabilities[row, :length])
        return [encoded[at] for at in range(len(sentences))]

    @torch.no_grad()
    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        answers = {}
        with one_thread():
            for batch in self._batches([len(question.states) for question in questions]):
                asked = [questions[at] for at in batch]
                states = pad_sequence([question.states for question in asked], batch_first=True)
                lengths = torch.tensor([len(question.states) for question in asked], device=states.device)
                outputs = judge_batch(self._network, states, lengths, asked)
                ends = np.cumsum([len(question.bounds) for question in asked])[:-1]
                parts = zip(batch, *(np.split(output.cpu().numpy(), ends) for output in outputs), strict=True)
                for at, logits, attention, links in parts:
                    length = len(questions[at].states)
                    answers[at] = Answer(logits, attention[:, :length], links[:, :length])
        return [answers[at] for at in range(len(questions))]

    def _batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        order = sorted(range(len(lengths)), key=lengths.__getitem__)
        return (order[start : start + self._batch_size] for start in range(0, len(order), self._batch_size))


def judge_batch(network: Network, states: Tensor, lengths: Tensor, questions: Sequence[Question]) -> tuple[Tensor, ...]:
    """Judge the spans of a padded batch of sentences, a question per sentence."""
    rows = torch.tensor([row for row, question in enumerate(questions) for _ in question.bounds], device=states.device)
    bounds = torch.tensor([bounds for question in questions for bounds in question.bounds], device=states.device)
    trees = [np.pad(tree, ((0, 0), (0, states.shape[1] - tree.shape[1]))) for *_, tree in questions if tree is not None]
    tree = torch.from_numpy(np.concatenate(trees)).to(states.device) if trees else None
    return network.judge(states[rows], bounds, tree, lengths[rows])
