"""One self-contained HTML page, and the parts that pages share. Arguments named `*_html` are trusted markup."""

import html
from collections.abc import Container, Iterable, Mapping, Sequence
from importlib.resources import files
from typing import BinaryIO

from senttool.render.safe import printable
from senttool.version import VERSION

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
"""


def escape(value: object) -> str:
    """Any value as text, for an element or a quoted attribute."""
    return html.escape(printable(str(value)))


def write_page(stream: BinaryIO, title: str, parts_html: Iterable[str]) -> None:
    """Write a page that loads nothing and runs nothing, each part as it comes."""
    style = files("senttool.render").joinpath("page.css").read_text(encoding="utf-8")
    stream.write(_HEAD.format(title=escape(title), style=style).encode())
    for part in parts_html:
        stream.write(f"{part}\n".encode())
    stream.write(f"<footer>Made with senttool {VERSION}</footer>\n</main>\n</body>\n</html>\n".encode())
    stream.flush()


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def note(text: str) -> str:
    """A paragraph of small print."""
    return f'<p class="note">{escape(text)}</p>'


def tiles(figures: Iterable[tuple[str, str]]) -> str:
    """A row of headline figures, from (value, caption) pairs."""
    cells = "".join(f"<div><b>{escape(value)}</b>{escape(caption)}</div>" for value, caption in figures)
    return f'<div class="tiles">{cells}</div>'


def table(headers: Sequence[str], rows_html: Iterable[Sequence[str]], numeric: Container[int] = ()) -> str:
    """A table whose `numeric` columns are aligned to the right."""

    def row(tag: str, cells: Iterable[str]) -> str:
        return "".join(
            f'<{tag} class="number">{cell}</{tag}>' if column in numeric else f"<{tag}>{cell}</{tag}>"
            for column, cell in enumerate(cells)
        )

    body = "\n".join(f"<tr>{row('td', cells)}</tr>" for cells in rows_html)
    return f'<div class="card"><table><thead><tr>{row("th", map(escape, headers))}</tr></thead>{body}</table></div>'


def bar(fraction: float, kind: str = "accent") -> str:
    """A bar filled from 0 to 1, in the colour of a polarity or the accent colour."""
    return f'<span class="bar track"><i class="{escape(kind)}" style="width:{fraction:.1%}"></i></span>'


def stacked_bar(counts: Mapping[str, int], scale: int) -> str:
    """A bar of counts by polarity, which is full at `scale`."""
    present = {escape(kind): count for kind, count in counts.items() if count}
    parts = "".join(f'<i class="{kind}" style="width:{count / scale:.1%}"></i>' for kind, count in present.items())
    words = ", ".join(f"{count:,} {kind}" for kind, count in present.items())
    return f'<span class="bar" role="img" title="{words}">{parts}</span>'


def legend(kinds: Iterable[str]) -> str:
    """The key to the colours of bars."""
    keys = "".join(f'<span><i class="{escape(kind)}"></i>{escape(kind)}</span>' for kind in kinds)
    return f'<p class="legend">{keys}</p>'
