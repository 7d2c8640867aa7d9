"""Predicted records as a page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from senttool.predictions import KINDS, Mention
from senttool.render import page
from senttool.render.highlight import SIGNS, Piece, View, confidence, heat, opinion_words, subject
from senttool.render.page import escape


def write_records_page(stream: BinaryIO, views: Iterable[View]) -> None:
    page.write_page(stream, "Sentiment in each text", _parts(views))


def marked_html(pieces: Iterable[Piece], *, signs: bool = True) -> str:
    """Aspects highlighted with their sign, and opinion words underlined."""
    return "".join(_piece(piece, signs) for piece in pieces)


def _parts(views: Iterable[View]) -> Iterator[str]:
    """The records are streamed, so the totals come last in the file, and the style sheet lifts them to the top."""
    kinds: Counter[str | None] = Counter()
    records = failed = 0
    yield '<div class="last-first"><section>'
    for view in views:
        records += 1
        failed += view.failed
        kinds.update(mention.kind for passage in view.passages for mention in passage.mentions)
        yield _record(view)
    counts = {kind: kinds[kind] for kind in KINDS if kinds[kind]}
    figures = {"records": records, **counts} | ({"failed records": failed} if failed else {})
    yield "</section><section>"
    yield page.tiles((f"{count:,}", caption) for caption, count in figures.items())
    yield page.stacked_bar(counts, sum(counts.values())) + page.legend(counts)
    yield page.note("Highlighted: what is judged. Underlined: the opinion. Percentages are the model's confidence.")
    yield "</section></div>"


def _record(view: View) -> str:
    parts = [f"<small>{escape(view.caption)}</small>"]
    named = len({passage.field for passage in view.passages}) > 1
    for passage in view.passages:
        label = f"<small>{escape(passage.field or 'text')}: </small>" if named else ""
        parts.append(f'<p class="text" dir="auto">{label}{marked_html(passage.pieces)}</p>')
        if passage.mentions:
            parts.append(f'<ul class="items">{"".join(map(_item, passage.mentions))}</ul>')
    if view.remark:
        parts.append(f'<p class="tag {"negative" if view.failed else "unsure"} note">{escape(view.remark)}</p>')
    return f'<article class="card">{"".join(parts)}</article>'


def _piece(piece: Piece, signs: bool) -> str:
    if piece.role == "aspect":
        sign = f' data-sign="{SIGNS[piece.kind]}"' * signs
        return f'<mark class="{piece.kind}"{sign}>{escape(piece.text)}</mark>'
    return f'<u class="{piece.kind}">{escape(piece.text)}</u>' if piece.role == "opinion" else escape(piece.text)


def _item(mention: Mention) -> str:
    verdict = f"{mention.kind or 'not mentioned'} <small>{escape(confidence(mention))}</small>"
    tag = f'<span class="tag {mention.kind or "unsure"}">{verdict}</span>'
    opinions = f": {escape(opinion_words(mention))}" if mention.opinions else ""
    name = f"<b>{escape(subject(mention))}</b>" if mention.term else escape(subject(mention))
    return f"<li>{tag} {name}{opinions}{_heat_map(heat(mention))}</li>"


def _heat_map(words: list[tuple[str, float]]) -> str:
    top = max((weight for _, weight in words), default=0)
    if not top:
        return ""
    shaded = (
        f'<span style="--heat:{weight / top:.2f}" title="{weight:.0%}">{escape(word)}</span>'
        if weight > top / 25
        else escape(word)
        for word, weight in words
    )
    return f'<p class="heat" dir="auto">{"".join(shaded)}</p>'
