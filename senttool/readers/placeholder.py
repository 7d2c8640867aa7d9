"""The three-line files of aspect research: a sentence with `$T$` in the aspect's place, the aspect, its label."""

from collections.abc import Iterator

from senttool.readers import text
from senttool.readers.source import Source
from senttool.records import MAX_TEXT_CHARACTERS, Record

PLACEHOLDER = "$T$"


def read(source: Source) -> Iterator[Record]:
    """A record for each entry. Every `$T$` starts a new one, so a missing line costs only its own entry."""
    entry: list[Record] = []
    for line in text.read(source):
        if entry and PLACEHOLDER in line.fields.get("text", ""):
            yield _join(source, entry)
            entry = []
        entry.append(line)
        if len(entry) == 3:
            yield _join(source, entry)
            entry = []
    if entry:
        yield _join(source, entry)


def _join(source: Source, entry: list[Record]) -> Record:
    if unreadable := [line for line in entry if line.error]:
        return unreadable[0]
    lines = [line.fields["text"] for line in entry]
    if len(lines) < 3 or PLACEHOLDER not in lines[0]:
        cause = f"an entry needs three lines: a sentence with {PLACEHOLDER}, the aspect, and its label"
        return source.bad(entry[0].line, cause, "\n".join(lines).encode())
    sentence, term, label = lines[0], lines[1].strip(), lines[2].strip()
    if sentence.count(PLACEHOLDER) * len(term) > MAX_TEXT_CHARACTERS:
        return source.bad(entry[0].line, f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")
    start = sentence.index(PLACEHOLDER)
    fields = {"text": sentence.replace(PLACEHOLDER, term), "aspect": term, "start": start, "end": start + len(term)}
    return Record({**fields, "label": label}, source.name, entry[0].line)
