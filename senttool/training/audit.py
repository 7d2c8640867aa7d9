"""Checks of the training and held-out parts, made before anything is fitted."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from senttool.records import LABELS, Task
from senttool.training.examples import Example
from senttool.training.held_out import scored_targets

FEW_HELD_OUT = 50
"""With fewer held-out items than this, one answer moves the accuracy by more than two points."""


def describe(examples: Sequence[Example], task: Task) -> dict[str, Any]:
    """The size, class counts and hash of a part."""
    counts = Counter(target.label for example in examples for target in example.targets)
    digest = hashlib.sha256()
    for example in examples:
        digest.update(ascii((example.text, [tuple(target) for target in example.targets], example.complete)).encode())
    classes = {label: counts[label] for label in LABELS[task]}
    return {"examples": len(examples), "classes": classes, "sha256": digest.hexdigest()}


def audit(train: Sequence[Example], held_out: Sequence[Example], task: Task) -> Iterator[str]:
    """What limits the model or the meaning of its scores."""
    taught = Counter(target.label for example in train for target in example.targets)
    tested = Counter(target.label for example in held_out for target in scored_targets(example, task))
    for label in LABELS[task]:
        if tested[label] and not taught[label]:
            yield f"the class {label} has no example in the training part, so this data does not teach it"
        elif taught[label] and not tested[label]:
            yield f"the class {label} ({taught[label]:,} training example(s)) has none held out, so it is not scored"
    if tested.total() < FEW_HELD_OUT:
        yield f"only {tested.total()} labelled item(s) are held out, so the scores are rough"
    shared = {example.group for example in train} & {example.group for example in held_out} - {None}
    if shared:
        yield f"{len(shared):,} citing paper(s) have sentences in both parts, which may flatter the scores"
