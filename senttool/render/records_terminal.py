"""Predicted records on a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Console, Group
from rich.text import Text

from senttool.predictions import Mention
from senttool.render.console import COLOURS, MUTED, Hanging
from senttool.render.highlight import SIGNS, Piece, View, confidence, heat, opinion_words, subject
from senttool.render.safe import one_line, printable

# Black on yellow to orange, whatever the theme. Shades follow the root of the weight, to show faint words too.
_HEAT = ("", *(f"color(16) on color({shade})" for shade in (230, 228, 220, 208)))
_NARROW = 50


def draw_records(console: Console, views: Iterable[View]) -> None:
    """Draw each record as soon as it comes."""
    for view in views:
        console.print(Text(view.caption, MUTED))
        named = len({passage.field for passage in view.passages}) > 1
        for passage in view.passages:
            label = Text(f"{one_line(passage.field or 'text')}: " if named else "", MUTED)
            lines = [Text.assemble(label, marked_text(passage.pieces))] if passage.pieces else []
            console.print(Group(*lines, *(line for m in passage.mentions for line in _item(m, console.width))))
        if view.remark:
            console.print(Hanging("  ", Text(view.remark, COLOURS["negative"] if view.failed else MUTED)))
        console.print()


def marked_text(pieces: Iterable[Piece], *, signs: bool = True) -> Text:
    """Aspects in bold with their sign, and opinion words underlined."""
    text = Text()
    for piece in pieces:
        colour = COLOURS.get(piece.kind, "")
        if piece.role == "aspect":
            text.append(printable(piece.text), f"bold {colour}").append(f"({SIGNS[piece.kind]})" * signs, colour)
        else:
            text.append(printable(piece.text), f"underline {colour}" if piece.role == "opinion" else "")
    return text


def _item(mention: Mention, width: int) -> Iterator[Hanging]:
    margin = "  " if width >= _NARROW else ""
    if mention.kind is None:
        yield Hanging(f"{margin}· ", Text(f"not mentioned: {subject(mention)}", MUTED))
        return
    colour = COLOURS.get(mention.kind, "")
    line = Text.assemble((f"{mention.kind:<8}", colour), (f" {confidence(mention):>4}  ", MUTED))
    line.append(subject(mention), "bold" if mention.term else "")
    if mention.opinions:
        line.append(": ", MUTED).append(opinion_words(mention))
    yield Hanging(Text(f"{margin}{SIGNS[mention.kind]} ", colour), line)
    for line in _heat_map(heat(mention)):
        yield Hanging(f"{margin}  ", line)


def _heat_map(words: list[tuple[str, float]]) -> Iterator[Text]:
    """The words shaded by weight, then the heaviest in figures, for those who see no colour."""
    heaviest = sorted((word for word in words if word[1] >= 0.005), key=lambda word: -word[1])[:3]
    if heaviest:
        top, steps = heaviest[0][1], len(_HEAT) - 1
        yield Text.assemble(*((printable(word), _HEAT[round((weight / top) ** 0.5 * steps)]) for word, weight in words))
        yield Text("attention: " + ", ".join(f"{one_line(word)} {weight:.0%}" for word, weight in heaviest), MUTED)
