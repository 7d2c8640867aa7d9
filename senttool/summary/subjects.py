"""Which row an item belongs to: its aspect or topic, the cited work, or the citing paper."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from senttool.records import Record
from senttool.summary.rows import Subject
from senttool.terms import term_key

Per = Literal["aspect", "cited", "citing"]
_NOBODY = Subject(None, None)


def choose_per(record: Record, item: dict[str, Any]) -> Per:
    """Citations name papers, or judge a whole sentence. Anything else is about aspects."""
    is_whole_text = item.get("term") is None and "opinions" not in item
    return "cited" if "cited" in record.fields or "citing" in record.fields or is_whole_text else "aspect"


class Aspects:
    """Merges case and plural variants of a term, and the terms of a topic. `topics` maps term keys to topics."""

    def __init__(self, topics: Mapping[str, str]) -> None:
        self._topics = topics
        self.subject = lru_cache(maxsize=65536)(self._subject)

    def _subject(self, term: str | None) -> Subject:
        name = " ".join((term or "").split())
        if not name:
            return _NOBODY
        key = term_key(name)
        topic = self._topics.get(key)
        return Subject(key if topic is None else term_key(topic), name, topic)


def paper_subject(record: Record, marker: str | None, per: Per) -> Subject:
    """A work that has only a marker gets a row for each paper, because "[3]" means another work in each."""
    paper = record.fields.get(per)
    if paper not in (None, ""):
        title = record.fields.get(f"{per}_title")
        return Subject(str(paper), str(paper), None, str(title) if title else None)
    if per == "cited" and marker:
        name = f"{' '.join(marker.split())} in {record.fields.get('citing') or 'an unnamed paper'}"
        return Subject(name, name)
    return _NOBODY
