"""What a reader of a report must know before trusting its scores."""

from collections.abc import Iterator
from typing import Any

_LEFT_OUT = {
    "implicit": "opinions without an aspect",
    "not_aspects": "terms labelled none",
    "conflict": "conflict aspects",
}


def explain(report: dict[str, Any], is_task_guessed: bool) -> Iterator[str]:
    if is_task_guessed:
        yield "the records have labels but no aspects, so they were taken for citations; see --aspect-field"
    yield from _on_training_texts(report["seen"])
    yield from _on_records(report)
    if report.get("aspects") == "mixed":
        yield "some records had their aspects given and others found; the span scores cover only the found ones"
    if any(scores["precision"] is None for scores in report.get("found", {}).values()):
        yield "the gold names only some of each text's aspects, so what was found has a recall but no precision or F1"
    if against := report.get("against"):
        ours, theirs = "given" if report.get("aspects") == "both" else report.get("aspects"), against.get("aspects")
        if ours != theirs:
            yield f"accuracy and macro-F1 compare unlike runs: aspects were {ours} here, and {theirs} in the other"


def _on_training_texts(seen: dict[str, Any]) -> Iterator[str]:
    share = f"{seen['records']:,} of {seen['of']:,}"
    if seen["records"] and "model" in seen:
        yield (
            f"the shipped model `{seen['model']}` was trained on the texts of {share} records checked; "
            "if it made these predictions, having seen them flatters the scores"
        )
    elif seen["records"]:
        yield f"the model was trained on the texts of {share} records; having seen them flatters the scores"


def _on_records(report: dict[str, Any]) -> Iterator[str]:
    records = report["records"]
    if records["unlabelled"]:
        yield f"records without a gold label, left out: {records['unlabelled']:,}"
    if records["bad"]:
        yield f"bad records, whose gold counts as missed where it can be read: {records['bad']:,}"
    if records["skipped"]:
        yield f"records skipped as not English, whose gold counts as missed: {records['skipped']:,}"
    if absent := report.get("absent_terms"):
        yield f"gold terms that do not occur in their text, counted as missed: {absent:,}"
    if left_out := report.get("left_out"):
        listed = ", ".join(f"{_LEFT_OUT[reason]}: {count:,}" for reason, count in left_out.items())
        yield f"left out of accuracy and macro-F1: {listed}"
