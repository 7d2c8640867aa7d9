"""--cited: keeping the citations of one work."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from senttool.errors import UsageError
from senttool.fields import lookup
from senttool.readers.works import Work, find_doi, normalise_title
from senttool.records import Record

_CLOSE_ENOUGH = 0.2
"""The share of words that a title must have in common with the one asked for to be suggested."""


def named_work(cited: str) -> Work:
    """The work that a value of --cited names."""
    doi = find_doi(cited)
    work = Work(doi=doi) if doi else Work(title=cited.strip())
    if work.key is None:
        raise UsageError(f"--cited needs a DOI or a title, not {cited!r}.")
    return work


def keep_cited(records: Iterable[Record], cited: str, notify: Callable[[str], None]) -> Iterator[Record]:
    """The records that cite the work with this DOI or whole title, and the bad ones."""
    wanted = named_work(cited)
    wanted_words = set(normalise_title(cited).split())
    closest = (_CLOSE_ENOUGH, "")
    seen = kept = 0
    for record in records:
        if record.error is not None:
            yield record
            continue
        seen += 1
        names = list(_names(record))
        if wanted.key in map(find_doi if wanted.doi else normalise_title, names):
            kept += 1
            yield record
        elif not kept and names and not wanted.doi:
            words = set(normalise_title(names[0]).split())
            closest = max(closest, (len(words & wanted_words) / len(words | wanted_words), names[0]))
    if seen and not kept:
        notify(f"None of the {seen:,} record(s) cites {cited!r}. {_advice(wanted, closest[1])}")


def _names(record: Record) -> Iterator[str]:
    """What the record calls its cited work, the most readable name first."""
    for key in ("cited_title", "cited", "cited_doi"):
        with suppress(KeyError):
            if (name := lookup(record.fields, key)) is not None:
                yield str(name)


def _advice(wanted: Work, closest_title: str) -> str:
    if wanted.doi:
        return "Many reference lists give no DOIs: try the work's title."
    return f"The closest title is {closest_title!r}." if closest_title else "--cited takes a DOI or a whole title."
