"""A summary as a page to send to others."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from senttool.predictions import UNSURE
from senttool.render import page, summary_charts
from senttool.render import summary_wording as words
from senttool.render.highlight import SIGNS, quote_pieces
from senttool.render.page import escape
from senttool.render.records_html import marked_html
from senttool.render.safe import one_line
from senttool.summary.counting import Summary
from senttool.summary.quotes import Quote
from senttool.summary.rows import Group, Row

_TOP, _TOP_IN_GROUPS = 50, 10
_OPEN_ROWS = 3
_BAR_ORDER = ("positive", "neutral", "conflict", UNSURE, "negative")
_RANKINGS = {"mentions": "most mentioned first", "negative": "most negative first", "positive": "most positive first"}


def write_summary_page(stream: BinaryIO, summary: Summary, sort: str, top: int | None) -> None:
    page.write_page(stream, words.WORDING[summary.per].title, _parts(summary, sort, top))


def _parts(summary: Summary, sort: str, top: int | None) -> Iterator[str]:
    wording, whole = words.WORDING[summary.per], summary.whole()
    counts = _in_bar_order(whole.counts())
    mentions = sum(counts.values())
    yield page.note(summary.describe_records())
    shares = ((words.percent(counts[kind], mentions), f"of them {kind}") for kind in ("positive", "negative"))
    yield page.tiles([(f"{whole.records:,}", "records judged"), (f"{mentions:,}", wording.mentions), *shares])
    if not mentions:
        return
    yield page.stacked_bar(counts, mentions) + page.legend(kind for kind in counts if counts[kind])
    yield summary_charts.leaders(summary, whole)
    rows, groups = whole.ranked(sort, top or _TOP), words.shown_groups(summary)
    if by := summary.settings.by:
        yield page.heading(f"By {by.replace(':', ', per ') if summary.over_time else by}")
        yield (summary_charts.trends if summary.over_time else summary_charts.comparison)(summary, rows, groups)
    yield page.heading(f"Each {wording.subject}, {_RANKINGS.get(sort, 'by name')}")
    yield page.note(f"Open a row for quotes. {words.FIGURES}")
    yield f'<div class="card">{_ranking(summary, whole, rows, _OPEN_ROWS)}</div>'
    if by:
        yield page.heading("Each period" if summary.over_time else f"Each {by}")
        yield page.note(f"Open one for its own ranking. {words.groups_left_out(summary)}")
        yield from (_group(summary, group, group.ranked(sort, top or _TOP_IN_GROUPS)) for group in groups)
    yield page.note("A model made these judgements, and some will be wrong. Read the quotes before you act on a row.")


def _group(summary: Summary, group: Group, rows: Sequence[Row]) -> str:
    counts = _in_bar_order(group.counts())
    return (
        f'<details class="card group"><summary><b class="name">{escape(words.group_name(group))}</b>'
        f'<small class="number">{group.records:,} records</small>{page.stacked_bar(counts, sum(counts.values()))}'
        f"</summary>{_ranking(summary, group, rows, 0)}</details>"
    )


def _ranking(summary: Summary, group: Group, rows: Sequence[Row], opened: int) -> str:
    wording = words.WORDING[summary.per]
    header = _figures(wording.subject, wording.mentions, "share", "<span>polarity</span>", "net")
    lines = "\n".join(_row(summary, group, row, rank < opened) for rank, row in enumerate(rows))
    rest = len(group.rows) - len(rows)
    more = page.note(f"And {rest:,} more.") if rest else ""
    last = "<span>commonest opinions</span>" if summary.per == "aspect" else ""
    return f'<div class="ranking {summary.per}"><div class="figures header">{header}{last}</div>{lines}{more}</div>'


def _figures(name: str, mentions: str, share: str, bar_html: str, net: str) -> str:
    mentions, share, net = (f'<span class="number">{escape(figure)}</span>' for figure in (mentions, share, net))
    return f'<b class="name" dir="auto">{escape(name)}</b>{mentions}{share}{bar_html}{net}'


def _row(summary: Summary, group: Group, row: Row, is_open: bool) -> str:
    bar = page.stacked_bar(_in_bar_order(row.counts), row.mentions)
    share = words.percent(row.records, group.records)
    figures = _figures(words.row_name(summary, row), f"{row.mentions:,}", share, bar, words.net_score(row))
    chips = "".join(
        f'<span class="chip {kind}" title="{times:,} {kind}">{SIGNS[kind]} {escape(term)}</span>'
        for kind in ("positive", "negative")
        for term, times in words.opinion_words(row, kind, 2)
    )
    last = f'<span class="chips">{chips}</span>' if summary.per == "aspect" else ""
    return (
        f'<details{" open" * is_open}><summary class="figures">{figures}{last}</summary>'
        f'<div class="evidence">{_evidence(summary, group, row)}</div></details>'
    )


def _evidence(summary: Summary, group: Group, row: Row) -> str:
    quotes = row.quotes()
    shown = {}
    for kind, count in row.counts.items():
        own = [quote for side, quote in quotes if side == kind]
        if not own and not (count and kind in ("positive", "negative")):
            continue
        share = escape(words.percent(row.records_with(kind), group.records))
        opinions = ", ".join(f"{term} ({times:,})" for term, times in words.opinion_words(row, kind, 6))
        said = "".join(_quote(kind, quote) for quote in own)
        title = f"<h3>{count:,} {kind} <small>in {share} of the records</small></h3>"
        shown[kind] = f'<div class="{kind}">{title}{page.note(opinions) if opinions else ""}{said}</div>'
    others = [f"{count:,} {kind}" for kind, count in row.counts.items() if count and kind not in shown]
    facts = [f"Also {', '.join(others)}."] if others else []
    if row.subject.title and row.name and row.name.startswith("10."):
        facts.append(f"DOI: {row.name}")
    elif row.subject.topic or len({term.lower() for term in row.spellings}) > 1:
        facts.append(f"Counted here: {one_line(', '.join(row.spellings), 300)}")
    return f'<div class="columns">{"".join(shown.values())}</div>{page.note(" ".join(facts))}'


def _quote(kind: str, quote: Quote) -> str:
    source = "" if quote.source in (None, "") else f" <small>[{escape(one_line(str(quote.source), 60))}]</small>"
    return f'<blockquote dir="auto">{marked_html(quote_pieces(kind, quote), signs=False)}{source}</blockquote>'


def _in_bar_order(counts: dict[str, int]) -> dict[str, int]:
    """Positive and negative at the two ends, where their lengths are easiest to compare."""
    return {kind: counts[kind] for kind in _BAR_ORDER}
