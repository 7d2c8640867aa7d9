"""A paper's XML as passages (paragraphs, captions, cells) of plain text and mentions of cited works."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from senttool.readers.works import Work


class Mention(NamedTuple):
    """A link to the reference list: its printed text, and its works. It has none if it leads nowhere."""

    label: str
    works: Sequence[Work]


@dataclass
class Passage:
    """Running text. Mention `i` stands between the texts `i` and `i + 1`, each given as its pieces."""

    line: int
    section: str | None
    is_sentence: bool
    texts: list[list[str]] = field(default_factory=lambda: [[]])
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True)
class Markup:
    """What the elements of a format mean, by local name. Any other element is part of the text around it."""

    blocks: Set[str]
    """Lifted out of the text around them, each as a passage of its own."""
    skipped: Set[str]
    """Read as a space."""
    section: str
    heading: str
    sentence: str | None = None


def local_name(element: Any) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def plain_text(element: Any) -> str | None:
    """The element's words on one line, or None if there is no element or it is empty."""
    return None if element is None else " ".join("".join(_text_pieces(element)).split()) or None


def _text_pieces(element: Any) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if local_name(child) == "break":
            yield " "
        elif local_name(child) not in ("tex-math", "annotation"):
            yield from _text_pieces(child)
        yield child.tail or ""


def find_passages(root: Any, markup: Markup, cited_by: Callable[[Any], Sequence[Work] | None]) -> list[Passage]:
    """The passages under `root` that mention a work. `cited_by` gives None for an element that is no citation."""
    passages = []

    def lift(element: Any, section: str | None) -> None:
        name = local_name(element)
        if section is None and name in (markup.section, "abstract"):
            section = "Abstract" if name == "abstract" else plain_text(element.find(f"{{*}}{markup.heading}"))
        passages.append(Passage(element.sourceline, section, name == markup.sentence))
        flatten(element, passages[-1])

    def flatten(element: Any, passage: Passage) -> None:
        passage.texts[-1].append(element.text or "")
        for child in element:
            name = local_name(child)
            if name in markup.skipped:
                passage.texts[-1].append(" ")
            elif name in markup.blocks:
                passage.texts[-1].append(" ")
                lift(child, passage.section)
            elif (works := cited_by(child)) is not None:
                passage.mentions.append(Mention("".join(_text_pieces(child)), works))
                passage.texts.append([])
            else:
                flatten(child, passage)
            passage.texts[-1].append(child.tail or "")

    lift(root, None)
    return [passage for passage in passages if passage.mentions]
