"""The one last step: from a backend's raw scores to the items that users see."""

import math
from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from senttool.backend import Judgement
from senttool.bundle import Bundle
from senttool.records import Span, Text

_PLACES = 4


class Phrase(TypedDict):
    """Words of a text, such that `text[start:end] == term`."""

    term: str
    start: int
    end: int


class Item(TypedDict):
    """The answer about one aspect or citation."""

    term: str | None
    start: int | None
    end: int | None
    polarity: str | None
    confidence: float | None
    scores: dict[str, float] | None
    field: NotRequired[str | None]
    query: NotRequired[str]
    opinions: NotRequired[list[Phrase]]
    aspect_confidence: NotRequired[float]
    attention: NotRequired[list[list[float]]]


def unjudged_item(text: Text | None = None, span: Span | None = None) -> Item:
    """An item that says only where it stands, if anywhere."""
    item: Item = {"term": None, "start": None, "end": None, "polarity": None, "confidence": None, "scores": None}
    if text is not None:
        if span is not None:
            item["term"], item["start"], item["end"] = text.text[span[0] : span[1]], int(span[0]), int(span[1])
        if text.field is not None:
            item["field"] = text.field
    return item


class ItemBuilder:
    """Applies a model's stored calibration. Plain floats, so that no result depends on a batch."""

    def __init__(self, bundle: Bundle, min_confidence: float = 0.0) -> None:
        self._labels = bundle.labels
        self._min_confidence = min_confidence
        calibration: Any = bundle.meta.get("calibration") or {"temperature": 1, "bias": [0] * len(self._labels)}
        try:
            self._temperature = float(calibration["temperature"])
            self._bias = [float(bias) for bias in calibration["bias"]]
        except (KeyError, TypeError, ValueError) as error:
            raise bundle.damaged("its calibration cannot be read") from error
        if not (self._temperature > 0 and len(self._bias) == len(self._labels) and math.isfinite(sum(self._bias))):
            raise bundle.damaged("its calibration does not fit its labels")

    def probabilities(self, logits: Sequence[float]) -> list[float]:
        shifted = [float(logit) + bias for logit, bias in zip(logits, self._bias, strict=True)]
        top = max(shifted)
        weights = [math.exp((logit - top) / self._temperature) for logit in shifted]
        total = math.fsum(weights)
        return [weight / total for weight in weights]

    def build(self, text: Text, judgement: Judgement) -> Item:
        probabilities = self.probabilities(judgement.logits)
        best = self._labels[probabilities.index(max(probabilities))]
        scores = {label: round(value, _PLACES) for label, value in zip(self._labels, probabilities, strict=True)}
        item = unjudged_item(text, judgement.span)
        item["polarity"] = best if scores[best] >= self._min_confidence else None
        item["confidence"] = scores[best]
        item["scores"] = scores
        if judgement.opinions is not None:
            item["opinions"] = [
                {"term": text.text[start:end], "start": int(start), "end": int(end)}
                for start, end in judgement.opinions
            ]
        if judgement.aspect_confidence is not None:
            item["aspect_confidence"] = round(float(judgement.aspect_confidence), _PLACES)
        if judgement.attention is not None:
            item["attention"] = [
                [int(start), int(end), round(float(weight), _PLACES)] for start, end, weight in judgement.attention
            ]
        return item
