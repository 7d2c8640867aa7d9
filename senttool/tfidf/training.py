"""The trainer that `train citation` uses for the scikit-learn classifiers."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from senttool.tfidf.settings import Settings
from senttool.training.examples import Example


@dataclass(frozen=True)
class TfidfTrainer:
    """Fits the first of `candidates` or, given a number of `folds`, the one that cross-validates best.

    Cross-validation also gives the calibration, from several times the rows that the held-out part has.
    """

    candidates: Sequence[Settings]
    seed: int
    notify: Callable[[str], None]
    folds: int | None = None
    jobs: int = 1

    def __call__(self, train: list[Example], held_out: list[Example], folder: Path) -> dict[str, Any]:
        # scikit-learn takes a second to import: a fault in the data is reported first.
        from senttool.tfidf.compare import compare
        from senttool.tfidf.fitting import fit_model, vectorize

        settings, extra = self.candidates[0], {}
        if self.folds:
            rows, settings, calibration = compare(
                train, self.candidates, folds=self.folds, jobs=self.jobs, seed=self.seed, notify=self.notify
            )
            extra = {"calibration": calibration, "comparison": {"folds": self.folds, "rows": rows}}
        model = fit_model(vectorize(train, settings), settings, self.seed, self.notify)
        model.save(folder)
        return {"backend": "tfidf", "labels": model.labels, "settings": asdict(settings), **extra}
