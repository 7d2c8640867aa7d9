"""TEI as GROBID writes it for a PDF."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from senttool.readers.papers import paper_records
from senttool.readers.passages import Markup, find_passages, local_name, plain_text
from senttool.readers.source import Source
from senttool.readers.works import Work, find_doi
from senttool.readers.xml import iter_xml
from senttool.records import Record

_MARKUP = Markup(
    blocks={"abstract", "cell", "div", "figDesc", "figure", "head", "item", "label", "list", "note", "p", "s", "table"},
    skipped={"formula", "graphic", "lb", "listBibl"},
    section="div",
    heading="head",
    sentence="s",
)
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_TITLES = ("{*}analytic/{*}title", "{*}monogr/{*}title[@level='m']", "{*}note[@type='raw_reference']")


def read(source: Source) -> Iterator[Record]:
    """The citations of each document in the file."""
    cites_nothing = True
    for document in iter_xml(source, "TEI"):
        paper = Work(
            _doi(document.find("{*}teiHeader//{*}sourceDesc")),
            plain_text(document.find("{*}teiHeader//{*}titleStmt/{*}title")),
            source.name,
        )
        references = {
            f"#{entry.get(_ID)}": Work(_doi(entry), _title(entry), f"{paper.key}#{entry.get(_ID)}")
            for entry in document.iterfind(".//{*}listBibl/{*}biblStruct")
        }
        passages = find_passages(document, _MARKUP, partial(_cited_by, references))
        cites_nothing = cites_nothing and not passages
        yield from paper_records(source, paper, passages)
    if cites_nothing:
        source.options.notify(f"{source.name}: no <TEI> with links to its references. Is it the full text?")


def _cited_by(references: dict[str, Work], element: Any) -> list[Work] | None:
    if local_name(element) != "ref" or element.get("type") != "bibr":
        return None
    return [references[target] for target in element.get("target", "").split() if target in references]


def _doi(entry: Any) -> str | None:
    if entry is None:
        return None
    numbers = [plain_text(number) for number in entry.iter("{*}idno") if number.get("type", "doi").lower() == "doi"]
    links = [link.get("target") for link in entry.iter("{*}ptr")]
    return next(filter(None, map(find_doi, numbers + links)), None)


def _title(entry: Any) -> str | None:
    return next(filter(None, (plain_text(entry.find(path)) for path in _TITLES)), None)
