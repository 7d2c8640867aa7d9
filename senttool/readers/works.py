"""What a cited work is, and the name that it has in every paper that cites it."""

import html
import re
import unicodedata
from typing import Any, NamedTuple
from urllib.parse import unquote

from senttool.records import Span

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_TITLE_WORD = re.compile(r"[^\W_]+")


class Work(NamedTuple):
    """A paper or book. `local_id` tells apart those of which neither DOI nor title is known."""

    doi: str | None = None
    title: str | None = None
    local_id: str | None = None

    @property
    def key(self) -> str | None:
        """The value of `cited` or `citing`."""
        return self.doi or normalise_title(self.title or "") or self.local_id


def citation_fields(text: str, marker: Span | None, citing: Work, cited: Work) -> dict[str, Any]:
    """The record of one sentence and one cited work."""
    start, end = marker or (None, None)
    return {
        "text": text,
        "start": start,
        "end": end,
        "citing": citing.key,
        "citing_title": citing.title,
        "cited": cited.key,
        "cited_title": cited.title,
        "cited_doi": cited.doi,
    }


def find_doi(text: str | None) -> str | None:
    """The first DOI in a text or link, in lower case and without the punctuation that follows it."""
    match = _DOI.search(unquote(text or ""))
    if match is None:
        return None
    doi = match[0].lower().rstrip(".,;")
    for opening, closing in ("()", "[]", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;")
    return doi


def normalise_title(title: str) -> str:
    """The title's words in lower case, without accents or punctuation."""
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", html.unescape(title)))
    return " ".join(_TITLE_WORD.findall(letters.casefold()))
