"""Which words moved a citation's answer, in the same way for every classifier: leave each one out."""

from collections.abc import Sequence

import numpy as np


def leave_out_weights(
    passage_logits: np.ndarray, shortened: np.ndarray, passage_of_word: Sequence[int], bias: Sequence[float]
) -> list[float]:
    """Weigh each word by how much of the answer's lead is lost without it. The weights sum to 1, or are all 0.

    A text's logits are the mean of its `passage_logits`. `shortened` has, per word, the logits of that word's passage
    without it, so the time is linear in the length of the text. `bias` is the calibration's, which decides the answer.
    """
    whole = passage_logits.mean(axis=0) + bias
    without = whole + (shortened - passage_logits[list(passage_of_word)]) / len(passage_logits)
    answer = int(whole.argmax())
    losses = np.maximum(_lead(whole[np.newaxis], answer) - _lead(without, answer), 0)
    return list((losses / (losses.sum() or 1)).tolist())


def _lead(logits: np.ndarray, answer: int) -> np.ndarray:
    """How far the class `answer` is ahead of the best other one, in each row."""
    return logits[:, answer] - np.delete(logits, answer, axis=1).max(axis=1)
