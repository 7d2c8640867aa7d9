"""The Python interface: the same code as `senttool predict`, over texts or dicts."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from senttool.annotator import Settings
from senttool.bundle import Bundle, open_bundle
from senttool.errors import BadRecord, ModelError, UsageError
from senttool.fields import Fields
from senttool.items import Item
from senttool.loading import choose_device, load_backend
from senttool.predictor import predict_records
from senttool.records import ERROR_KEY, LABELS, PREDICTION_KEY, Record, Task

Device = Literal["auto", "cpu", "cuda"]


def load(model: str | PathLike[str] = "absa", *, device: Device = "cpu") -> "Model":
    """Load a shipped model (`absa`, `citation` or `tfidf`), or a folder that `senttool train` wrote."""
    return Model(open_bundle(model if isinstance(model, str) else Path(model)), device)


class Model:
    """A loaded model. Get one from `senttool.load`."""

    def __init__(self, bundle: Bundle, device: Device = "cpu") -> None:
        if bundle.meta["task"] not in LABELS:
            raise ModelError(f"{bundle.path} is not a sentiment model. Load absa, citation or a trained folder.")
        self.task: Task = bundle.meta["task"]
        self.labels = tuple(bundle.labels)
        self._bundle = bundle
        self._device = choose_device(bundle, device)
        self._backend = load_backend(bundle, self._device)

    def __repr__(self) -> str:
        return f"<senttool.Model for {self.task} from {self._bundle.path}>"

    def predict(self, text: str, aspects: str | Sequence[str] | None = None, *, explain: bool = False) -> list[Item]:
        """The items of one text: those for `aspects`, or with None those that the model finds."""
        fields: dict[str, Any] = {"text": text} if aspects is None else {"text": text, "aspects": [*_names(aspects)]}
        [record] = self.annotate([fields], given=aspects is not None, explain=explain)
        if ERROR_KEY in record:
            raise BadRecord(record[ERROR_KEY]["cause"])
        return list(record[PREDICTION_KEY])

    def annotate(
        self,
        inputs: Iterable[str | Mapping[str, Any] | None],
        *,
        given: bool = False,
        terms: str | Sequence[str] = (),
        text: str | Sequence[str] = (),
        aspect_field: str | None = None,
        into: str = PREDICTION_KEY,
        explain: bool = False,
        min_confidence: float = 0.0,
        aspect_threshold: float | None = None,
        language: Literal["en", "any"] = "en",
        jobs: int = 1,
        cluster: str | None = None,
    ) -> Iterator[dict[str, Any]]:
        """Lazily yield a new dict for each text or record, in order, with its prediction or its `senttool_error`.

        `given` is a bare `--aspect`, and `terms` are `--aspect TERM`. The rest are the options of `senttool predict`.
        `inputs` is read in the calling thread, a bounded way ahead.
        """
        if isinstance(inputs, str | bytes | Mapping) or hasattr(inputs, "columns"):
            raise TypeError(
                "annotate takes an iterable of texts or dicts. Put a single one in a list; "
                'of a data frame, pass a column or `.to_dict("records")`.'
            )
        given = given or aspect_field is not None
        if self.task == "citation" and (given or terms):
            raise UsageError("a citation model judges no aspects. Give the marker's `start` and `end` in the record.")
        if jobs < 1:
            raise UsageError(f"jobs must be 1 or more, not {jobs}.")
        settings = Settings(given, _names(terms), explain, min_confidence, aspect_threshold, language != "any", into)
        predicted = predict_records(
            (Record(_as_fields(value), line=number) for number, value in enumerate(inputs, 1)),
            self._bundle,
            Fields(text=_names(text), aspect=aspect_field),
            settings,
            jobs=jobs,
            device=self._device,
            cluster=cluster,
            backend=self._backend,
            prompt=False,
        )
        return (record.fields for record in predicted)


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _as_fields(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    is_missing = isinstance(value, float) and math.isnan(value)  # how pandas spells an empty cell
    return {"text": None if is_missing else value}
