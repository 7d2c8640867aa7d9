"""SemEval XML: `aspectTerm`s (2014, MAMS) and `Opinion` targets (2015, 2016, OATS). A record per sentence."""

import re
from collections.abc import Iterator
from typing import Any, NoReturn

from senttool.errors import InputError
from senttool.readers.source import Source
from senttool.readers.xml import iter_xml
from senttool.records import Record

_LOOKAHEAD = 1000
"""After this many sentences with categories and not one term, a file has none."""
_REVIEW = re.compile(r"<Review[\s>]")
_NO_TARGET = (None, "", "NULL")


def read(source: Source) -> Iterator[Record]:
    """The sentences of a file. One with only categories is refused, because "no terms" would read as "no aspects"."""
    held: list[Record] = []
    has_terms = False
    for sentence in _sentences(source):
        record = _record(source, sentence)
        has_terms = has_terms or any(map(_names_term, sentence.iter("{*}aspectTerm", "{*}Opinion")))
        if has_terms or not (held or _has_category(sentence)):
            yield from held
            held.clear()
            yield record
            continue
        held.append(record)
        if len(held) == _LOOKAHEAD:
            break
    if held:
        _refuse_categories(source)


def _sentences(source: Source) -> Iterator[Any]:
    if not _REVIEW.search(source.peek(lambda head: "<sentence" in head)):
        yield from iter_xml(source, "sentence")
        return
    for review in iter_xml(source, "Review"):
        if any(next(opinion.iterancestors("{*}sentence"), None) is None for opinion in review.iter("{*}Opinion")):
            _refuse_categories(source)  # SemEval-2016's second subtask labels whole reviews.
        yield from review.iter("{*}sentence")


def _refuse_categories(source: Source) -> NoReturn:
    raise InputError(
        f"{source.name} has aspect categories but no aspect terms, and senttool judges terms. "
        "Use a file with <aspectTerm> elements, or with targets in its <Opinion> elements."
    )


def _names_term(element: Any) -> bool:
    return "term" in element.attrib or "target" in element.attrib


def _has_category(sentence: Any) -> bool:
    return next(sentence.iter("{*}aspectCategory", "{*}Opinion"), None) is not None


def _record(source: Source, sentence: Any) -> Record:
    identifier = sentence.get("id", sentence.get("sid"))
    record = Record({} if identifier is None else {"id": identifier}, source.name, sentence.sourceline)
    element = sentence.find("{*}text")
    if element is None:
        record.fail("the <sentence> has no <text>")
        return record
    text = "".join(element.itertext())
    terms = [_aspect_term(term, text) for term in sentence.iter("{*}aspectTerm")]
    record.fields |= {"text": text, "aspects": terms + _targets(sentence, text)}
    if categories := [dict(category.attrib) for category in sentence.iter("{*}aspectCategory")]:
        record.fields["categories"] = categories
    return record


def _aspect_term(element: Any, text: str) -> dict[str, Any]:
    term, start, end = element.get("term"), _number(element.get("from")), _number(element.get("to"))
    if isinstance(start, int) and isinstance(end, int) and term and text[start:end].split() == term.split():
        term = text[start:end]  # XML reads a line break or a tab in an attribute as a space.
    return {"term": term, "start": start, "end": end, **_polarity(element)}


def _targets(sentence: Any, text: str) -> list[dict[str, Any]]:
    """An item per target. A target stands once for each of its categories, and praise with blame is a conflict."""
    items: dict[Any, dict[str, Any]] = {}
    for element in sentence.iter("{*}Opinion"):
        target = _phrase(text, element.get("target"), element.get("from", element.get("target_from")))
        polarity = _polarity(element)
        key = tuple((target if target["term"] else polarity).values())
        item = items.setdefault(key, target | polarity)
        if polarity and item.get("polarity", "neutral") == "neutral":
            item |= polarity
        elif polarity.get("polarity", "neutral") not in ("neutral", item.get("polarity")):
            item["polarity"] = "conflict"
        if category := element.get("category"):
            item.setdefault("categories", {})[category] = None
        if "opinion_phrase" in element.attrib:
            opinion = _phrase(text, element.get("opinion_phrase"), element.get("opinion_phrase_from"))
            item.setdefault("opinions", {})[tuple(opinion.values())] = opinion
    for item in items.values():
        if "categories" in item:
            item["categories"] = list(item["categories"])
        if "opinions" in item:
            item["opinions"] = [opinion for opinion in item["opinions"].values() if opinion["start"] is not None]
    return list(items.values())


def _phrase(text: str, term: str | None, start: str | None) -> dict[str, Any]:
    """The occurrence of `term` nearest to `start`. These corpora's ends are inclusive, exclusive or wrong."""
    if term is None or term in _NO_TARGET:
        return {"term": None, "start": None, "end": None}
    near = _number(start)
    if not isinstance(near, int):
        return {"term": term, "start": None, "end": None}
    found = [at for at in (text.find(term, near), text.rfind(term, 0, near + len(term))) if at >= 0]
    at = min(found, key=lambda at: abs(at - near), default=None)
    return {"term": term, "start": at, "end": None if at is None else at + len(term)}


def _polarity(element: Any) -> dict[str, str]:
    polarity = element.get("polarity", "").strip().lower()
    return {"polarity": polarity} if polarity else {}


def _number(value: str | None) -> int | str | None:
    return int(value) if value and value.strip().isdecimal() and len(value) < 10 else value or None
