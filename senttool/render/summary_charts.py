"""The charts of a summary's page, as HTML."""

from collections.abc import Sequence

from senttool.render import page
from senttool.render import summary_wording as words
from senttool.render.page import escape
from senttool.summary.counting import Summary
from senttool.summary.rows import Group, Row

_LEADERS = 8
_COMPARED_ROWS, _COMPARED_GROUPS = 12, 12
_SIDES = ("positive", "negative")


def leaders(summary: Summary, whole: Group) -> str:
    """Side by side, the named subjects with the most praise and the most complaints."""
    titles = ("Most praised", "Most criticised") if summary.per != "citing" else ("Most praising", "Most critical")
    cards = []
    for kind, title in zip(_SIDES, titles, strict=True):
        rows = [row for row in whole.ranked(kind, _LEADERS + 1) if row.name and row.count(kind)][:_LEADERS]
        lines = "".join(
            f'<span class="name" title="{(name := escape(words.row_name(summary, row)))}">{name}</span>'
            f"{page.stacked_bar({kind: row.count(kind)}, rows[0].count(kind))}"
            f'<span class="number">{row.count(kind):,} <small>of {row.mentions:,}</small></span>'
            for row in rows
        )
        body = f'<div class="leaders">{lines}</div>' if rows else page.note(f"Nothing named is judged {kind}.")
        cards.append(f'<div class="card"><h3>{title}</h3>{body}</div>')
    return f'<div class="columns">{"".join(cards)}</div>'


def trends(summary: Summary, rows: Sequence[Row], groups: Sequence[Group]) -> str:
    """A chart for each subject: for each period, the share of records with praise upwards and complaints downwards."""
    periods = [group for group in groups if group.value is not None]
    charts = (_trend(summary, row, periods) for row in rows[:_COMPARED_ROWS]) if periods else ()
    return (
        page.note(
            "A column for each period that has records. Upwards: the share of its records that are positive about the "
            "subject. Downwards: negative. Each chart has its own scale."
        )
        + f'<div class="columns thirds">{"".join(charts)}</div>'
    )


def comparison(summary: Summary, rows: Sequence[Row], groups: Sequence[Group]) -> str:
    """Subjects against the largest groups, with each share shaded by its size."""
    largest = set(sorted(groups, key=lambda group: -group.records)[:_COMPARED_GROUPS])
    groups = [group for group in groups if group in largest]
    rows = rows[:_COMPARED_ROWS]
    scale = max((share for row in rows if row.name for group in groups for share in _shares(row, group)), default=0)
    lines = (
        [f"<b>{escape(words.row_name(summary, row))}</b>", *(_cell(row, group, scale or 1) for group in groups)]
        for row in rows
    )
    headers = [words.WORDING[summary.per].subject, *(f"{words.group_name(g)} ({g.records:,})" for g in groups)]
    note = page.note("The share of each group's records that are positive (left) and negative (right) about it.")
    return f'{note}<div class="matrix">{page.table(headers, lines)}</div>'


def _records(row: Row, group: Group) -> list[int]:
    own = group.rows.get(row.subject.key)
    return [own.records_with(kind) if own else 0 for kind in _SIDES]


def _shares(row: Row, group: Group) -> list[float]:
    return [records / group.records for records in _records(row, group)]


def _cell(row: Row, group: Group, scale: float) -> str:
    halves = (
        f'<span class="{kind}" style="--heat:{min(records / group.records / scale, 1) ** 0.5 * 50:.0f}%" '
        f'title="{records:,} {kind}">{escape(words.percent(records, group.records)) if records else "·"}</span>'
        for kind, records in zip(_SIDES, _records(row, group), strict=True)
    )
    return f'<span class="pair">{"".join(halves)}</span>'


def _trend(summary: Summary, row: Row, periods: Sequence[Group]) -> str:
    shares = [_shares(row, period) for period in periods]
    highest, lowest = (max(side) for side in zip(*shares, strict=True))
    height = highest + lowest or 1
    columns = []
    for period, (up, down) in zip(periods, shares, strict=True):
        positive, negative = _records(row, period)
        tip = escape(f"{period.value}: {positive:,} positive and {negative:,} negative of {period.records:,} records")
        columns.append(
            f'<span title="{tip}"><i class="positive" style="top:{(highest - up) / height:.1%};'
            f'height:{up / height:.1%}"></i><i class="negative" style="top:{highest / height:.1%};'
            f'height:{down / height:.1%}"></i></span>'
        )
    return (
        f'<div class="card"><h3>{escape(words.row_name(summary, row))}</h3><div class="trend">'
        f'<small class="axis"><span>+{highest:.1%}</span><span>−{lowest:.1%}</span></small>'
        f'<div class="plot" role="img" style="--zero:{highest / height:.1%}">{"".join(columns)}</div>'
        f'<small class="periods"><span>{periods[0].value}</span><span>{periods[-1].value}</span></small></div></div>'
    )
