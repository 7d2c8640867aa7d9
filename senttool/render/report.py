"""A report of `eval` or `train` on a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from senttool.render.console import COLOURS, MUTED
from senttool.render.report_tables import (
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

_BAR = 10
_WIDTH_FOR_BARS = 78


def draw_report(console: Console, report: Report) -> None:
    console.print(Text.assemble((title(report), "bold"), "  ", (subtitle(report), MUTED)))
    for table in tables(report):
        console.print()
        console.print(Text(table.title, "bold"))
        if table.rows:
            console.print(_grid(table, bars=console.width >= _WIDTH_FOR_BARS))
        if table.caption:
            console.print(Text(table.caption, MUTED))
    if notes := sentences(report):
        console.print()
        for note in notes:
            console.print(Text.assemble(("Note: ", "bold"), one_line(note)))
    if "signature" in report:
        console.print()
        console.print(Text(report["signature"], MUTED), soft_wrap=True)


def _grid(table: Table, bars: bool) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, header_style=MUTED, border_style=MUTED, collapse_padding=True)
    for column, header in enumerate(table.headers):
        has_bars = bars and all(isinstance(row[column], Score) for row in table.rows)
        justify = "right" if column in table.numeric and not has_bars else "left"
        grid.add_column(Text(header), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in table.rows:
        grid.add_row(*(_cell(cell, bars) for cell in row))
    return grid


def _cell(cell: Cell, bars: bool) -> Text:
    match cell:
        case Label(name):
            return Text(name, COLOURS.get(name, MUTED))
        case Score(value, kind):
            bar = " " + ("━" * round(value * _BAR)).ljust(_BAR, "·") if bars else ""
            return Text.assemble((figure(value), "bold"), (bar, COLOURS.get(kind, MUTED)))
        case Count(number, _, right):
            return Text(f"{number:,}", "bold" if right else "" if number else MUTED)
        case Excerpt(before, term, after):
            return Text.assemble(before, (f"«{term}»" if term else "", "bold"), after)
        case _:
            return Text(cell)
