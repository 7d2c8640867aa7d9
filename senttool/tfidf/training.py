"""The trainer that `train citation` uses for the scikit-learn classifiers."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from senttool.tfidf.settings import Settings
from senttool.training.examples import Example


@dataclass(frozen=True)
class TfidfTrainer:
    """Fits the first of `candidates` or, given a number of `folds`, the one that cross-validates best."""

    candidates: Sequence[Settings]
    seed: int
    notify: Callable[[str], None]
    folds: int | None = None
    jobs: int = 1

    def __call__(self, train: list[Example], held_out: list[Example], folder: Path) -> dict[str, Any]:
        # scikit-learn takes a second to import: a fault in the data is reported first.
        from senttool.tfidf.compare import BASELINE, compare
        from senttool.tfidf.fitting import fit_model, vectorize

        settings, extra = self.candidates[0], {}
        if self.folds:
            rows = compare(train, self.candidates, folds=self.folds, jobs=self.jobs, seed=self.seed, notify=self.notify)
            best = next(row for row in rows if row["classifier"] != BASELINE)
            settings = replace(settings, classifier=best["classifier"], sampling=best["sampling"])
            extra = {"comparison": {"folds": self.folds, "rows": rows}}
        model = fit_model(vectorize(train, settings), settings, self.seed, self.notify)
        model.save(folder)
        return {"backend": "tfidf", "labels": model.labels, "settings": asdict(settings), **extra}
