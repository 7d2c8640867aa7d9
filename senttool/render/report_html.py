"""A report of `eval` as one self-contained page."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from senttool.render import page
from senttool.render.page import escape
from senttool.render.report_tables import (
    METRIC_NAMES,
    Cell,
    Count,
    Excerpt,
    Label,
    Report,
    Score,
    Table,
    figure,
    sentences,
    subtitle,
    tables,
    title,
)
from senttool.render.safe import one_line
from senttool.scoring.scorer import headline

_STYLE = """<style>
.beside { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 440px), 1fr)); gap: 0 20px; }
.beside > * { min-width: 0; }
.score { display: inline-flex; align-items: center; gap: 8px; font-weight: 600; }
.count { display: block; padding: 3px 8px; border-radius: 4px; }
.count { background: color-mix(in srgb, var(--tone) var(--share), transparent); }
.label { padding-left: 8px; border-left: 4px solid var(--tone, var(--unsure)); white-space: nowrap; }
.notes { border-left: 4px solid var(--conflict); }
.notes p { margin: 2px 0; }
svg { display: block; max-height: 300px; margin: auto; font-size: 11px; fill: var(--muted); }
svg line { stroke: var(--line); }
code { overflow-wrap: anywhere; }
</style>"""

_SIDE, _MARGIN = 240, 44


def write_report_page(stream: BinaryIO, report: Report) -> None:
    page.write_page(stream, f"{title(report)}: evaluation", _parts(report))


def _parts(report: Report) -> Iterator[str]:
    yield _STYLE + page.note(subtitle(report))
    figures = [(figure(value), METRIC_NAMES[metric]) for metric, value in headline(report).items()]
    if "calibration_error" in report:
        figures.append((figure(report["calibration_error"]), "Calibration error"))
    yield page.tiles(figures)
    if notes := sentences(report):
        yield f'<div class="card notes">{"".join(f"<p>{escape(one_line(note))}</p>" for note in notes)}</div>'
    for table in tables(report):
        heading, body = page.heading(table.title), _table(table)
        if table.key == "per_class":
            yield f'<div class="beside"><section>{heading}{body}</section>'
        elif table.key == "confusion":
            yield f"<section>{heading}{body}</section></div>"
        elif table.key == "reliability":
            yield f'{heading}<div class="beside">{_reliability_chart(report["reliability"])}<div>{body}</div></div>'
        else:
            yield heading + body
    yield f'<p class="note">Signature: <code>{escape(report["signature"])}</code></p>'


def _table(table: Table) -> str:
    rows = [[_cell(cell) for cell in row] for row in table.rows]
    caption = page.note(table.caption) if table.caption else ""
    return (page.table(table.headers, rows, table.numeric) if rows else "") + caption


def _cell(cell: Cell) -> str:
    match cell:
        case Label(name):
            return f'<span class="label {escape(name)}">{escape(name)}</span>'
        case Score(value, kind):
            return f'<span class="score">{page.bar(value, kind)}{figure(value)}</span>'
        case Count(number, share, right):
            tone = "positive" if right else "negative"
            shade = f"--share:{share * 0.55:.0%}"
            return f'<span class="count {tone}" style="{shade}" title="{share:.1%} of the row">{number:,}</span>'
        case Excerpt(before, term, after):
            return escape(before) + (f"<mark>{escape(term)}</mark>" if term else "") + escape(after)
        case _:
            return escape(cell)


def _reliability_chart(bins: list[dict[str, Any]]) -> str:
    """Accuracy against confidence: a dot per bin, whose area is its answers. Honest confidence is on the diagonal."""
    shapes = []
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = tick * _SIDE, (1 - tick) * _SIDE
        shapes += [
            f'<line x1="{x:.0f}" x2="{x:.0f}" y2="{_SIDE}"/><line y1="{y:.0f}" y2="{y:.0f}" x2="{_SIDE}"/>',
            f'<text x="{x:.0f}" y="{_SIDE + 15}" text-anchor="middle">{tick:g}</text>',
            f'<text x="-6" y="{y + 4:.0f}" text-anchor="end">{tick:g}</text>',
        ]
    shapes += [
        f'<path d="M0 {_SIDE} L{_SIDE} 0" stroke="var(--muted)" stroke-dasharray="4 4"/>',
        f'<text x="{_SIDE / 2}" y="{_SIDE + 32}" text-anchor="middle">confidence</text>',
        f'<text transform="translate(-32 {_SIDE / 2}) rotate(-90)" text-anchor="middle">accuracy</text>',
    ]
    largest = max(one["n"] for one in bins)
    for one in bins:
        x, y, radius = one["confidence"] * _SIDE, (1 - one["accuracy"]) * _SIDE, 2 + 10 * (one["n"] / largest) ** 0.5
        shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="var(--accent)" fill-opacity="0.75">'
            f"<title>{one['n']:,} answers, {one['accuracy']:.1%} right</title></circle>"
        )
    view = f"{-_MARGIN} -16 {_SIDE + _MARGIN + 16} {_SIDE + _MARGIN + 10}"
    label = "Accuracy against confidence. Dots under the diagonal are overconfident."
    return f'<div class="card"><svg viewBox="{view}" role="img" aria-label="{label}">{"".join(shapes)}</svg></div>'
