"""Replies of the Semantic Scholar Graph API to /paper/ID/citations and /paper/ID/references."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from senttool.errors import BadRecord
from senttool.markers import find_markers
from senttool.readers.citations import named_work
from senttool.readers.reference_numbers import is_numeric, marker_numbers
from senttool.readers.source import Source
from senttool.readers.works import Work, citation_fields, find_doi, normalise_title
from senttool.records import Record, Span

_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}
_YEAR = re.compile(r"\b(?:19|20)\d\d")
_NAME = re.compile(r"\b[^\W\d_a-z][\w'’-]+")


def read(replies: Iterable[Record], source: Source) -> Iterator[Record]:
    """A record for each context of each item. A reply is a page of items, or a single item."""
    cited = named_work(source.options.cited) if source.options.cited else Work()
    without_context = unnamed = 0
    for reply in replies:
        if reply.error is not None:
            yield reply
            continue
        items = reply.fields.get("data", [reply.fields]) or []
        for number, item in enumerate(items if isinstance(items, list) else [items], 1):
            try:
                rows = _item_fields(item, cited)
            except BadRecord as error:
                yield source.bad(reply.line, f"item {number}: {error}")
                continue
            without_context += not rows
            unnamed += bool(rows) and "citedPaper" not in item and cited.key is None
            yield from (Record(fields, source.name, reply.line) for fields in rows)
    notify = source.options.notify
    if without_context:
        notify(f"{source.name}: left out {without_context:,} paper(s) for which the reply has no `contexts`.")
    if unnamed:
        notify(f"{source.name}: the reply does not say which work is cited; name it with --cited DOI or TITLE.")


def _item_fields(item: Any, asked_about: Work) -> list[dict[str, Any]]:
    if not isinstance(item, dict) or not item.keys() & {"citingPaper", "citedPaper"}:
        raise BadRecord("it has neither `citingPaper` nor `citedPaper`, so it is no citation from Semantic Scholar")
    citing = _work(_part(item, "citingPaper", dict))
    cited_paper = _part(item, "citedPaper", dict)
    cited = _work(cited_paper) if "citedPaper" in item else asked_about
    contexts = _contexts(item)
    markers = _own_markers(contexts, _first_surname(cited_paper))
    return [citation_fields(text, marker, citing, cited) for text, marker in zip(contexts, markers, strict=True)]


def _part(parent: Any, key: str, kind: type) -> Any:
    """A member that may be missing or null, and is then empty."""
    value = parent.get(key) if isinstance(parent, dict) else None
    if value is not None and not isinstance(value, kind):
        raise BadRecord(f"`{key}` is not {_KINDS[kind]}")
    return value or kind()


def _work(paper: dict[str, Any]) -> Work:
    doi = find_doi(_part(_part(paper, "externalIds", dict), "DOI", str))
    return Work(doi, _part(paper, "title", str) or None, _part(paper, "paperId", str) or None)


def _contexts(item: dict[str, Any]) -> list[str]:
    contexts = _part(item, "contexts", list) or [
        _part(entry, "context", str) for entry in _part(item, "contextsWithIntent", list)
    ]
    if not all(isinstance(context, str) for context in contexts):
        raise BadRecord("`contexts` holds something other than strings")
    return list(dict.fromkeys(filter(str.strip, contexts)))


def _first_surname(paper: dict[str, Any]) -> str | None:
    authors = _part(paper, "authors", list)
    words = normalise_title(_part(authors[0], "name", str)).split() if authors else []
    return words[-1] if words else None


def _own_markers(contexts: Sequence[str], surname: str | None) -> list[Span | None]:
    """The cited work's marker in each context, where only one can be it.

    The reply gives no offsets, but one paper calls one work the same throughout: its marker is what the contexts share.
    """
    found = [{span: _names(text[slice(*span)], surname) for span in find_markers(text)} for text in contexts]
    per_context = [set().union(*markers.values()) for markers in found if markers]
    shared = set.intersection(*per_context) if per_context else set()
    candidates = [[span for span, names in markers.items() if names & shared] for markers in found]
    return [spans[0] if spans and (len(spans) == 1 or len(shared) == 1) else None for spans in candidates]


def _names(marker: str, surname: str | None) -> set[object]:
    """The reference numbers, or the (name, year) pairs, by which a marker may mean the work."""
    if is_numeric(marker):
        return set(marker_numbers(marker))
    names: set[object] = set()
    for work in marker.split(";"):
        name = _NAME.search(work)
        if name and (surname is None or surname in normalise_title(work).split()):
            names.update((surname or name[0], year) for year in _YEAR.findall(work))
    return names
