"""From records to the report that `senttool eval` prints."""

import json
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from senttool.bundle import Bundle, open_bundle
from senttool.errors import InputError, UsageError
from senttool.fields import Fields, lookup
from senttool.records import LABELS, PREDICTION_KEY, SKIPPED_KEY, Record, Task
from senttool.scoring import counts
from senttool.scoring.cases import Case, Cases
from senttool.scoring.notes import explain
from senttool.scoring.provenance import SAMPLE, Provenance
from senttool.scoring.rival import Rival
from senttool.scoring.run import Run
from senttool.scoring.scorer import headline
from senttool.scoring.shortcut import Shortcut
from senttool.version import VERSION

Source = tuple[Iterable[Record], Fields]


@dataclass(frozen=True)
class Options:
    """The options of `senttool eval`. `key` is --prediction, `mistakes` --errors, and `maps_labels` --labels."""

    task: Task | None = None
    key: str = PREDICTION_KEY
    model: str | None = None
    classes: int | None = None
    by: str | None = None
    mistakes: int = 0
    seed: int = 0
    check_language: bool = True
    jobs: int | None = 1
    device: str = "cpu"
    maps_labels: bool = False


def evaluate(
    source: Source, options: Options, on_record: Callable[[Record], None], against: tuple[str, Source] | None = None
) -> dict[str, Any]:
    """The report on `source`, compared with the named run `against` if given.

    `on_record` is called with each record of either input, once it is known whether the record is bad.
    """
    return _Evaluation(source, options, on_record, against).report()


class _Evaluation:
    def __init__(
        self, source: Source, options: Options, on_record: Callable[[Record], None], against: tuple[str, Source] | None
    ) -> None:
        self._options, self._on_record = options, on_record
        self._records = dict.fromkeys(("scored", "unlabelled", "bad", "skipped"), 0)
        self._cases = Cases(*source, options.task, options.key, self._count_unlabelled)
        self._bundle = self._choose_model()
        self._run = Run(self._cases, options.classes == 3, options.seed, options.mistakes)
        self._provenance = Provenance(self._bundle)
        self._rival = None
        if against:
            cases = Cases(*against[1], self._cases.task, options.key, on_record)
            self._rival = Rival(against[0], Run(cases, options.classes == 3, options.seed), on_record)
        self._has_groups = False

    def report(self) -> dict[str, Any]:
        from senttool.scoring.resampling import intervals

        if self._bundle:
            self._score_model(self._bundle)
        else:
            self._score_predictions()
        run, options, task = self._run, self._options, self._cases.task or "citation"
        scores = run.scorer.scores(run.finds) if run.scorer.blocks else {}
        self._check(scores, task)
        total = run.scorer.total()
        report = {
            "task": task,
            "model": self._bundle and (options.model or self._bundle.path.name),
            "aspects": run.aspects,
            **scores,
            "intervals": intervals(run.scorer.blocks, list(headline(scores)), options.seed),
            "records": self._records,
            "left_out": {reason: total[column] for reason, column in counts.LEFT_OUT.items() if total[column]} or None,
            "absent_terms": total[counts.ABSENT] or None,
            "seen": self._provenance.seen(task),
            "by": options.by and {"field": options.by, "groups": run.scorer.groups(run.finds)},
            "errors": run.scorer.mistakes() if options.mistakes else None,
            "against": self._rival and self._rival.compare(run, options.seed),
            "signature": self._signature(task, scores),
        }
        report = {key: value for key, value in report.items() if value is not None}
        return {**report, "notes": list(explain(report, self._cases.is_task_guessed and self._bundle is not None))}

    def _choose_model(self) -> Bundle | None:
        cases, options = self._cases, self._options
        if cases.predicted:
            if options.model is not None:
                raise UsageError(
                    f"the records already carry `{options.key}`, and --model would predict them again. "
                    "Leave out --model, or give the records without predictions."
                )
            return None
        if options.key != PREDICTION_KEY:
            raise UsageError(
                f"the records have no `{options.key}`. Check --prediction, or leave it out to run a model."
            )
        if options.model is None and cases.settle_task() is None:
            return None  # No record has a label.
        bundle = open_bundle(options.model, cases.task)
        if bundle.meta["task"] not in LABELS:
            raise UsageError(f"{options.model} does not judge sentiment. Name a model for absa or citation.")
        cases.task = bundle.meta["task"]
        return bundle

    def _score_model(self, bundle: Bundle) -> None:
        from senttool.scoring.model_run import run_model

        options = self._options
        with closing(run_model(self._cases, bundle, options.check_language, options.jobs, options.device)) as answered:
            self._score(answered)

    def _score_predictions(self) -> None:
        cases, options, fields = self._cases, self._options, self._cases.fields
        self._score(islice(cases, SAMPLE))  # The shortcut looks up no texts.
        needs_cases = options.by or options.mistakes or options.classes == 3 or self._rival
        if cases.task == "absa" and not (needs_cases or fields.aspect or options.maps_labels):
            shortcut = Shortcut(self._run, self._provenance, options.key)

            def take(record: Record) -> bool:
                if fields.text or not shortcut.add(record):
                    return False
                self._records["scored"] += 1
                self._on_record(record)
                return True

            cases.shortcut = take
        self._score(cases)

    def _score(self, cases: Iterable[Case]) -> None:
        run, by, rival, records = self._run, self._options.by, self._rival, self._records
        for case in cases:
            comparison, record = run.add(case), case.record
            if comparison is not None:
                self._provenance.add(case)
                if by:
                    run.scorer.add_to_group(self._group(record, by), comparison)
                if rival:
                    rival.add(case, comparison)
            state = "bad" if record.error is not None else "skipped" if record.fields.get(SKIPPED_KEY) else "scored"
            records[state] += 1
            self._on_record(record)

    def _count_unlabelled(self, record: Record) -> None:
        self._records["unlabelled"] += 1
        self._on_record(record)

    def _group(self, record: Record, field: str) -> str | None:
        try:
            value = lookup(record.fields, field)
        except KeyError:
            return None
        self._has_groups = True
        if value is None or isinstance(value, str):
            return (value or "").strip() or None
        return json.dumps(value, ensure_ascii=False)

    def _check(self, scores: dict[str, Any], task: Task) -> None:
        if not scores.get("n") and "found" not in scores:
            raise InputError(
                "there is no gold label to score. Labels stand in `aspects[].polarity`, or in `label` "
                "(beside `aspect`, or for a citation); --label-field names another field."
            )
        if self._options.by and not self._has_groups:
            raise UsageError(f"--by: no labelled record has the field {self._options.by!r}. Check its name.")
        if task == "citation" and self._options.classes == 4:
            raise UsageError("citations have three classes. Leave out --classes.")

    def _signature(self, task: Task, scores: dict[str, Any]) -> str:
        parts = {
            "task": task,
            "data": self._provenance.data_hash,
            "n": scores["n"],
            "classes": self._options.classes or len(LABELS[task]),
            "macro": "gold-classes",
            "aspects": self._run.aspects,
            "spans": "exact" if self._run.aspects else None,
            "model": self._bundle and self._bundle.fingerprint[:12],
            "language": "any" if self._bundle and not self._options.check_language else None,
            "seed": self._options.seed,
            "version": VERSION,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)
