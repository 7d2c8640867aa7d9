"""What training minimises, and the held-out score that picks the epoch."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from senttool.atp.batches import sorted_batches
from senttool.atp.decoding import ASPECT, tagged_spans
from senttool.atp.devices import mixed_precision
from senttool.atp.engine import Question
from senttool.atp.lessons import UNKNOWN, Lesson
from senttool.atp.network import Network
from senttool.atp.passages import Forms
from senttool.atp.torch_engine import judge_batch
from senttool.records import LABELS, Task
from senttool.scoring.metrics import classification_scores, span_scores

Read = Callable[[Sequence[Forms]], Tensor]

# A word's tag and link errors count for this much of a span's class error.
_TAG_WEIGHTS = (0.25, 0.1)  # aspects, opinions
_LINK_WEIGHT = 0.05


class Outputs(NamedTuple):
    tags: Tensor
    logits: Tensor | None = None
    links: Tensor | None = None


def run_batch(network: Network, read: Read, batch: Sequence[Lesson]) -> Outputs:
    lengths = torch.tensor([len(lesson.forms) for lesson in batch], device=network.device)
    with mixed_precision(network.device):
        states, tags = network.reader(read([lesson.forms for lesson in batch]), lengths)
        if not any(lesson.bounds for lesson in batch):
            return Outputs(tags.float())
        questions = [Question(None, lesson.bounds, lesson.tree) for lesson in batch]
        logits, _, links = judge_batch(network, states, lengths, questions)
    return Outputs(tags.float(), logits.float(), links.float())


def summed_loss(outputs: Outputs, batch: Sequence[Lesson]) -> Tensor:
    """Cross-entropy of the classes, tags and links, wherever the lessons know them."""
    device = outputs.tags.device
    tags = pad_sequence([torch.from_numpy(lesson.tags) for lesson in batch], batch_first=True).to(device)
    loss = -(tags * outputs.tags.log_softmax(-1)).sum((0, 1, 3)) @ torch.tensor(_TAG_WEIGHTS, device=device)
    if outputs.logits is None or outputs.links is None:
        return loss
    classes = torch.tensor([classes for lesson in batch for classes in lesson.classes], device=device)
    rows = [torch.from_numpy(links) for lesson in batch for links in lesson.links]
    links = pad_sequence(rows, batch_first=True, padding_value=UNKNOWN).to(device)
    known = links != UNKNOWN
    link_loss = functional.binary_cross_entropy_with_logits(
        outputs.links[:, : links.shape[1]][known], links[known].float(), reduction="sum"
    )
    return loss + functional.cross_entropy(outputs.logits, classes, reduction="sum") + _LINK_WEIGHT * link_loss


@torch.no_grad()
def held_out_scores(network: Network, read: Read, lessons: Sequence[Lesson], task: Task) -> dict[str, float]:
    """Accuracy and, where all aspects are marked, the F1 of finding them. For citations, macro-F1."""
    network.eval()
    labels = LABELS[task]
    gold, predicted, counts = [], [], np.zeros(3, int)
    for batch in sorted_batches(lessons, 128):
        outputs = run_batch(network, read, batch)
        if outputs.logits is not None:
            gold += [labels[np.argmax(classes)] for lesson in batch for classes in lesson.classes]
            predicted += [labels[index] for index in outputs.logits.argmax(-1).tolist()]
        for lesson, tags in zip(batch, outputs.tags[:, :, ASPECT].softmax(-1).cpu().numpy(), strict=True):
            if lesson.tags[:, ASPECT].any(-1).all():
                found = tagged_spans(tags[: len(lesson.forms)], lesson.forms).keys()
                marked = tagged_spans(lesson.tags[:, ASPECT], lesson.forms).keys()
                counts += len(found & marked), len(found), len(marked)
    name = "accuracy" if task == "absa" else "macro_f1"
    scores = {name: classification_scores(gold, predicted, labels)[name]} if gold else {}
    if counts[2] and network.reader.joint_tagging:
        scores["found_f1"] = span_scores(*counts.tolist())["f1"]
    return scores
