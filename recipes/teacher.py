"""A large model's labels, as training data for a small one."""

from collections.abc import Sequence
from pathlib import Path

from corpora import Row, item

from senttool.backend import Judgement, Request
from senttool.bundle import open_bundle
from senttool.items import ItemBuilder
from senttool.loading import choose_device, load_backend


class Teacher:
    """A model run in batches, which on a CPU is twice as fast as `predict`'s sentence at a time."""

    def __init__(self, folder: Path) -> None:
        bundle = open_bundle(folder)
        self._backend = load_backend(bundle, choose_device(bundle, "auto"), batched=True)
        self._labels, self._items = bundle.labels, ItemBuilder(bundle)

    def label(self, rows: Sequence[Row]) -> list[Row]:
        """Records whose `aspects` are the teacher's answers at each row's `spans`, or else what it finds."""
        spans = [[span and tuple(span) for span in row["spans"]] if "spans" in row else None for row in rows]
        answers = self._backend.judge([Request(row["text"], own) for row, own in zip(rows, spans, strict=True)])
        return [
            {"text": row["text"], "aspects": [self._item(row["text"], judgement) for judgement in found]}
            for row, found in zip(rows, answers, strict=True)
        ]

    def _item(self, text: str, judgement: Judgement) -> Row:
        scores = dict(zip(self._labels, self._items.probabilities(judgement.logits), strict=True))
        return {**item(text, judgement.span, max(scores, key=scores.__getitem__), judgement.opinions), "scores": scores}
