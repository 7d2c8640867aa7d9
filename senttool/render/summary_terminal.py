"""A summary on a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.console import Group as Lines
from rich.text import Text

from senttool.predictions import KINDS, UNSURE
from senttool.render import summary_wording as words
from senttool.render.console import COLOURS, MUTED, Hanging
from senttool.render.highlight import SIGNS, quote_pieces
from senttool.render.records_terminal import marked_text
from senttool.render.safe import one_line
from senttool.summary.counting import Summary
from senttool.summary.rows import Group, Row

_TOP, _TOP_IN_GROUPS = 15, 5
_BLOCKS = {"positive": "█", "neutral": "░", "conflict": "▒", UNSURE: "·", "negative": "▓"}
_BAR_CELLS = 20
_SHORTEST_NAME = 8


def draw_summary(console: Console, summary: Summary, sort: str, top: int | None) -> None:
    """Each row is a line of figures, with its opinion words and quotes below."""
    by = summary.settings.by
    groups = words.shown_groups(summary)
    ranked = [group.ranked(sort, top or (_TOP_IN_GROUPS if by else _TOP)) for group in groups]
    layout = _Layout(summary, [row for rows in ranked for row in rows], console.width)
    for group, rows in zip(groups, ranked, strict=True):
        if by:
            name = one_line(by.rpartition(":")[0] if summary.over_time else by)
            console.print(Text.assemble((f"{name} {words.group_name(group)}", "bold"), f" · {group.records:,} records"))
        if rows:
            console.print(Lines(*_group_lines(summary, group, rows, layout)))
        console.print()
    if any(ranked):
        console.print(_legend({kind for rows in ranked for row in rows for kind in KINDS if row.count(kind)}))
        console.print(Text(f"{words.FIGURES} {words.groups_left_out(summary)}".strip(), MUTED))
    console.print(Text(summary.describe_records()))


class _Layout:
    """The columns that fit. The counts of each polarity go first when there is no room, then the bar shrinks."""

    def __init__(self, summary: Summary, rows: Sequence[Row], width: int) -> None:
        wording = words.WORDING[summary.per]
        self.headers = {"mentions": wording.mentions, "share": "share", "net": " net"}
        if width >= 64:
            shares = ("+ share", "- share") if summary.settings.by else ()
            digits = max((len(f"{row.mentions:,}") for row in rows), default=0)
            self.headers |= {"positive": "pos".rjust(digits), "negative": "neg".rjust(digits)}
            self.headers |= dict(zip(("positive_share", "negative_share"), shares if width >= 80 else (), strict=False))
        room = width - sum(len(header) + 2 for header in self.headers.values())
        longest = max([len(wording.subject), *(cell_len(words.row_name(summary, row)) for row in rows)])
        self.name = max(_SHORTEST_NAME, min(longest, room - _BAR_CELLS // 2 - 2))
        self.bar = max(0, min(_BAR_CELLS, room - self.name - 2))

    def line(self, name: str, figures: Mapping[str, str], counts: Mapping[str, int] | None = None) -> Text:
        line = Text(no_wrap=True).append(set_cell_size(name, self.name), "bold" if counts else "")
        for column, header in self.headers.items():
            line.append("  " + figures[column].rjust(len(header)), COLOURS.get(column.split("_")[0], ""))
        return line.append("  ").append(_bar(counts, self.bar)) if counts and self.bar >= 4 else line


def _group_lines(summary: Summary, group: Group, rows: Sequence[Row], layout: _Layout) -> Iterator[RenderableType]:
    yield Text(layout.line(words.WORDING[summary.per].subject, layout.headers).plain, MUTED, no_wrap=True)
    for row in rows:
        figures = {"mentions": f"{row.mentions:,}", "net": words.net_score(row)}
        figures["share"] = words.percent(row.records, group.records)
        for kind in ("positive", "negative"):
            figures[kind] = f"{row.count(kind):,}"
            figures[f"{kind}_share"] = words.percent(row.records_with(kind), group.records)
        name = words.row_name(summary, row)
        if cell_len(name) > layout.name:  # A long name, such as a title, gets a line of its own.
            yield Text(name, "bold")
            name = ""
        yield layout.line(name, figures, row.counts)
        yield from _evidence(row)
    if len(group.rows) > len(rows):
        yield Text(f"… and {len(group.rows) - len(rows):,} more (--top N)", MUTED)


def _evidence(row: Row) -> Iterator[RenderableType]:
    sides = [
        Text(f"{SIGNS[kind]} {', '.join(term for term, _ in opinions)}", COLOURS[kind])
        for kind in ("positive", "negative")
        if (opinions := words.opinion_words(row, kind, 3))
    ]
    if sides:
        yield Hanging("  ", Text("   ").join(sides))
    quotes = row.quotes()
    for kind, quote in quotes:
        sign = Text(f"  {SIGNS[kind]} ", COLOURS.get(kind, ""))
        yield Hanging(sign, Text.assemble("“", marked_text(quote_pieces(kind, quote), signs=False), "”"))
    if quotes:
        yield Text()


def _bar(counts: Mapping[str, int], cells: int) -> Text:
    """Each polarity has its own shade, so the bar needs no colour."""
    bar, passed, total = Text(), 0, sum(counts.values())
    for kind, block in _BLOCKS.items():
        passed += counts[kind]
        bar.append(block * (round(cells * passed / total) - len(bar)), COLOURS.get(kind, MUTED))
    return bar


def _legend(kinds: set[str]) -> Text:
    keys = (Text(f"{block} {kind}", COLOURS.get(kind, MUTED)) for kind, block in _BLOCKS.items() if kind in kinds)
    return Text("  ").join(keys)
