"""A report of `eval` or `train` as titled tables, which the terminal and the page both draw."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from senttool.render.safe import one_line
from senttool.scoring.metrics import NULL

Report = dict[str, Any]

METRIC_NAMES = {"accuracy": "Accuracy", "macro_f1": "Macro-F1", "span_f1": "Span F1", "polarity_f1": "F1 with polarity"}
UNKNOWN = "–"

_MEASURE_NAMES = {
    "spans": "Aspect spans",
    "with_polarity": "With polarity",
    "opinions": "Opinion spans",
    "implicit": "Implicit opinions",
}
_ASPECTS = {"given": "aspects given", "found": "aspects found", "mixed": "aspects partly given, partly found"}
_GROUPS_SHOWN = 50
_CONTEXT = 90


class Label(NamedTuple):
    """A cell that names a polarity."""

    name: str


class Score(NamedTuple):
    """A cell with a figure from 0 to 1, and a bar in the colour of `kind` where there is room."""

    value: float
    kind: str = "accent"


class Count(NamedTuple):
    """A cell of the confusion matrix, with its `share` of the row."""

    number: int
    share: float
    right: bool


class Excerpt(NamedTuple):
    """A cell with a term amid its text."""

    before: str
    term: str
    after: str


Cell = str | Label | Score | Count | Excerpt


class Table(NamedTuple):
    """`numeric` holds the columns of figures. `caption` says how to read them."""

    key: str
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    numeric: range
    caption: str = ""


def title(report: Report) -> str:
    return "Aspect sentiment" if report["task"] == "absa" else "Citation sentiment"


def subtitle(report: Report) -> str:
    parts = [f"{report['n']:,} {'held-out' if 'data' in report else 'gold'} item{'' if report['n'] == 1 else 's'}"]
    if aspects := report.get("aspects"):
        parts.append(_ASPECTS.get(aspects, "aspects given, and found"))
    if model := report.get("model"):
        parts.append(f"model {one_line(model)}")
    return " · ".join(parts)


def figure(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:.3f}"


def sentences(report: Report) -> list[str]:
    return [f"{note[0].upper()}{note[1:]}." for note in report.get("notes", ())]


def tables(report: Report) -> Iterator[Table]:
    """The tables that the report has figures for."""
    makers: list[Callable[[Report], Table | None]] = [_found, _against, _groups, _mistakes]
    if report["n"]:
        makers = [_overall, _found, _against, _per_class, _confusion, _reliability, _groups, _mistakes]
    return filter(None, (make(report) for make in makers))


def _overall(report: Report) -> Table:
    metrics = ["accuracy", "macro_f1"] if report["task"] == "absa" else ["macro_f1", "accuracy"]
    columns: dict[str, list[Cell]] = {"": [METRIC_NAMES[metric] for metric in metrics]}
    if "before" in report:
        columns["before"] = [figure(report["before"][metric]) for metric in metrics]
    columns["after" if "before" in report else "score"] = [Score(report[metric]) for metric in metrics]
    if "intervals" in report:
        columns["95% interval"] = [_range(report["intervals"][metric]) for metric in metrics]
    if baseline := report.get("baseline"):
        columns[f"always {baseline['label']}"] = [figure(baseline[metric]) for metric in metrics]
    aspects = report.get("aspects")
    heading = "Polarity" + {"given": " of given aspects", "both": " of given aspects"}.get(aspects or "", "")
    caption = "A gold aspect that was not found counts as wrong." if aspects in ("found", "mixed") else ""
    rows = list(zip(*columns.values(), strict=True))
    return Table("overall", heading, list(columns), rows, range(1, len(columns)), caption)


def _found(report: Report) -> Table | None:
    found, before = report.get("found", {}), report.get("before", {}).get("found")
    intervals = report.get("intervals", {})
    ranges = {"spans": intervals.get("span_f1"), "with_polarity": intervals.get("polarity_f1")}
    measures = [(key, name, found[key]) for key, name in _MEASURE_NAMES.items() if key in found]
    if "opinions" in report:
        measures.append(("", "Opinions of given aspects", report["opinions"]))
    headers = ["", "precision", "recall", "F1", *["95% interval"] * any(ranges.values()), *["F1 before"] * bool(before)]
    rows = []
    for key, name, scores in measures:
        f1 = UNKNOWN if scores["f1"] is None else Score(scores["f1"])
        last = figure(before[key]["f1"]) if before else _range(ranges.get(key))
        rows.append([name, figure(scores["precision"]), figure(scores["recall"]), f1, last][: len(headers)])
    heading = "Found aspects" if found else "Opinion words"
    return Table("found", heading, headers, rows, range(1, len(headers))) if rows else None


def _against(report: Report) -> Table | None:
    if not (against := report.get("against")):
        return None
    rows = [
        [
            METRIC_NAMES[metric],
            *(figure(test[run]) for run in ("this", "other")),
            f"{test['difference']:+.3f}",
            "{:+.3f} to {:+.3f}".format(*test["interval"]),
            f"{test['p']:.4f}",
            "unclear" if test["p"] >= 0.05 else "this" if test["difference"] > 0 else "other",
        ]
        for metric, test in against["metrics"].items()
    ]
    headers = ["", "this", "other", "difference", "95% interval", "p", "better"]
    caption = "Right only in this run: {this:,}. Right only in the other: {other:,}.".format(**against["only_right"])
    return Table("against", f"Against {one_line(against['file'])}", headers, rows, range(1, 6), caption)


def _per_class(report: Report) -> Table:
    rows: list[list[Cell]] = [
        [Label(label), figure(one["precision"]), figure(one["recall"]), Score(one["f1"], label), f"{one['support']:,}"]
        for label, one in report["per_class"].items()
    ]
    return Table("per_class", "By class", ["", "precision", "recall", "F1", "gold"], rows, range(1, 5))


def _confusion(report: Report) -> Table:
    confusion = report["confusion"]
    rows: list[list[Cell]] = [
        [Label(gold), *(Count(n, n / sum(row.values()), answer == gold) for answer, n in row.items())]
        for gold, row in confusion.items()
    ]
    answers = ["no answer" if answer == NULL else answer for answer in next(iter(confusion.values()))]
    caption = "A row for each gold label, and a column for each answer."
    return Table("confusion", "Confusion", ["", *answers], rows, range(1, len(answers) + 1), caption)


def _reliability(report: Report) -> Table | None:
    if "calibration_error" not in report:
        return None
    rows: list[list[Cell]] = [
        [f"{one['from']:.1f} to {one['to']:.1f}", f"{one['n']:,}", figure(one["confidence"]), Score(one["accuracy"])]
        for one in report.get("reliability", ())
    ]
    caption = f"Confidence is {report['calibration_error']:.3f} from accuracy on average (expected calibration error)."
    return Table(
        "reliability", "Calibration", ["confidence", "answers", "mean", "accuracy"], rows, range(1, 4), caption
    )


def _groups(report: Report) -> Table | None:
    if "by" not in report:
        return None
    groups = report["by"]["groups"]
    metrics = [metric for metric in METRIC_NAMES if any(group.get(metric) is not None for group in groups)]
    rows: list[list[Cell]] = [
        [
            "(none)" if group["value"] is None else one_line(group["value"], 60),
            f"{group['n']:,}",
            *(
                Score(group[metric]) if metric == "accuracy" and group["n"] else figure(group.get(metric))
                for metric in metrics
            ),
        ]
        for group in groups[:_GROUPS_SHOWN]
    ]
    headers = ["", "gold", *(METRIC_NAMES[metric] for metric in metrics)]
    caption = f"The largest {len(rows)} of {len(groups):,}; JSON and CSV hold all." if len(rows) < len(groups) else ""
    return Table("by", f"By {one_line(report['by']['field'])}", headers, rows, range(1, len(headers)), caption)


def _mistakes(report: Report) -> Table | None:
    if "errors" not in report:
        return None
    several_files = len({mistake["file"] for mistake in report["errors"]}) > 1
    rows: list[list[Cell]] = [
        [
            one_line(f"{mistake['file']}:{mistake['line']}" if several_files else str(mistake["line"])),
            Label(mistake["gold"] or NULL),
            Label(mistake["predicted"] or "no answer"),
            figure(mistake["confidence"]),
            _excerpt(mistake),
        ]
        for mistake in report["errors"]
    ]
    headers = ["line", "gold", "answer", "conf.", "text"]
    return Table("errors", "Most confident mistakes", headers, rows, range(3, 4), "" if rows else "There are none.")


def _excerpt(mistake: dict[str, Any]) -> Excerpt:
    text, start, end, term = mistake["text"], mistake["start"], mistake["end"], mistake["term"]
    if start is None or not text:
        return Excerpt("", one_line(term or "", _CONTEXT), ": " * bool(term) + one_line(text, 2 * _CONTEXT))
    before = "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT] + "…" * (len(text) > end + _CONTEXT)
    # The bars keep the spaces beside the term.
    return Excerpt(one_line(f"{before}|")[:-1], one_line(text[start:end], _CONTEXT), one_line(f"|{after}")[1:])


def _range(interval: Sequence[float] | None) -> str:
    return "" if interval is None else f"{interval[0]:.3f} to {interval[1]:.3f}"
