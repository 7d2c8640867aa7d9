"""JATS, the XML of PubMed Central and most publishers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from senttool.readers.papers import paper_records
from senttool.readers.passages import Markup, Mention, Passage, find_passages, local_name, plain_text
from senttool.readers.reference_numbers import RANGE_GAP, is_numeric, marker_numbers
from senttool.readers.source import Source
from senttool.readers.works import Work, find_doi
from senttool.readers.xml import iter_xml
from senttool.records import Record

_PARTS = ("sub-article", "response")
_MARKUP = Markup(
    blocks={
        *("abstract", "ack", "article-title", "attrib", "boxed-text", "disp-quote", "fn", "p", "sec", "statement"),
        *("caption", "chem-struct-wrap", "fig", "fig-group", "label", "media", "supplementary-material", "title"),
        *("array", "table-wrap", "table-wrap-group", "td", "th", "def-item", "def-list", "list", "list-item", "term"),
    },
    skipped={"annotation", "annotation-xml", "break", "disp-formula", "graphic", "ref-list", "tex-math", *_PARTS},
    section="sec",
    heading="title",
)
_CITATIONS = ("element-citation", "mixed-citation", "citation", "nlm-citation")
_LINK = "{http://www.w3.org/1999/xlink}href"


def read(source: Source) -> Iterator[Record]:
    """The citations of each article in the file."""
    cites_nothing = True
    for article in iter_xml(source, "article"):
        paper = _identify(article, Work(local_id=source.name))
        references = _References(article, paper)
        for part in (article, *article.iter(*(f"{{*}}{name}" for name in _PARTS))):
            passages = find_passages(part, _MARKUP, references.cited_by)
            for passage in passages:
                references.fill_ranges(passage)
                cites_nothing = False
            yield from paper_records(source, _identify(part, paper), passages)
    if cites_nothing:
        source.options.notify(f"{source.name}: no JATS <article> with links to its references. Is it the full text?")


def _identify(article: Any, otherwise: Work) -> Work:
    """An article or sub-article, by its own front matter."""
    for front in (*article.iterfind("{*}front/{*}article-meta"), *article.iterfind("{*}front-stub")):
        doi = find_doi(plain_text(front.find("{*}article-id[@pub-id-type='doi']")))
        title = plain_text(front.find("{*}title-group/{*}article-title"))
        # A title such as "Author response" is a sub-article's role, not its name.
        if doi or (title and local_name(article) == "article"):
            return Work(doi, title)
    return otherwise


class _References:
    """An article's reference list. An entry may hold several works, as in "12 (a) ... (b) ..."."""

    def __init__(self, article: Any, paper: Work) -> None:
        self._entries: list[list[Work]] = []
        self._by_id: dict[str, list[Work]] = {}
        self._places: dict[int, int] = {}
        """By the identity of each work, since a list may give one twice."""
        for place, entry in enumerate(article.iterfind(".//{*}ref-list/{*}ref")):
            works = []
            for citation in _citations(entry):
                works.append(_work(citation, f"{paper.key}#{citation.get('id') or entry.get('id') or place + 1}"))
                self._by_id[citation.get("id")] = works[-1:]
                self._places[id(works[-1])] = place
            self._by_id[entry.get("id")] = works
            self._entries.append(works)

    def cited_by(self, element: Any) -> list[Work] | None:
        """The works that a link names, or None if the element is no citation."""
        if local_name(element) != "xref":
            return None
        works = [work for name in element.get("rid", "").split() for work in self._by_id.get(name, ())]
        return works if works or element.get("ref-type") == "bibr" else None

    def fill_ranges(self, passage: Passage) -> None:
        """Add the works inside ranges such as 1-9, which have no link of their own."""
        mentions = passage.mentions = [self._with_own_range(mention) for mention in passage.mentions]
        for index, (first, last) in enumerate(pairwise(mentions), 1):
            is_range = RANGE_GAP.fullmatch("".join(passage.texts[index])) and is_numeric(first.label)
            if is_range and first.works and last.works:
                inside = range(self._place(first.works[-1]) + 1, self._place(last.works[0]))
                mentions[index] = Mention(last.label, [*self._works_at(inside), *last.works])

    def _with_own_range(self, mention: Mention) -> Mention:
        """One link may stand for "4-7". Its first number is its first work's, and the rest count on from there."""
        numbers = marker_numbers(mention.label) if mention.works and is_numeric(mention.label) else []
        if len(numbers) <= len(mention.works):
            return mention
        shift = self._place(mention.works[0]) - numbers[0]
        places = [number + shift for number in numbers if 0 <= number + shift < len(self._entries)]
        if not set(map(self._place, mention.works)) <= set(places):
            return mention
        return Mention(mention.label, self._works_at(places))

    def _place(self, work: Work) -> int:
        return self._places[id(work)]

    def _works_at(self, places: range | list[int]) -> list[Work]:
        return [work for place in places for work in self._entries[place]]


def _citations(entry: Any) -> list[Any]:
    """The element that describes each work of an entry."""
    children = [child for child in entry if local_name(child) in (*_CITATIONS, "citation-alternatives")]
    is_one_work_in_two_forms = len(set(map(local_name, children))) > 1
    return children if children and not is_one_work_in_two_forms else [entry]


def _work(citation: Any, local_id: str) -> Work:
    printed = _as_printed(citation)
    links = (link.get(_LINK) for link in citation.iter("{*}ext-link", "{*}uri"))
    places = (plain_text(citation.find(".//*[@pub-id-type='doi']")), *links, printed)
    doi = next(filter(None, map(find_doi, places)), None)
    names = ["article-title", "chapter-title", "part-title", "data-title"]
    if citation.find(".//{*}volume") is None and "journal" not in citation.attrib.values():
        names.append("source")  # a book's title; in other entries it names the journal
    title = next(filter(None, (plain_text(citation.find(f".//{{*}}{name}")) for name in names)), None)
    return Work(doi, title or printed or None, local_id)


def _as_printed(citation: Any) -> str:
    """An entry whose title is not marked is known by all its words."""
    return re.sub(r" (?=[.,;:)])", "", " ".join(" ".join(citation.itertext()).split()))
