"""From a paper's passages to a record for each sentence and cited work."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from senttool.readers.paper_markers import Marker, place_markers
from senttool.readers.paper_sentences import sentence_ends
from senttool.readers.passages import Passage
from senttool.readers.source import Source
from senttool.readers.works import Work, citation_fields
from senttool.records import Record, Span

_WORD = re.compile(r"[^\W\d_]{2}")


def paper_records(source: Source, citing: Work, passages: Sequence[Passage]) -> Iterator[Record]:
    """The paper's citations in order, and a remark on those that are left out."""
    wordless = 0
    for passage in passages:
        for sentence, markers in _citing_sentences(passage):
            cited = _first_markers(markers)
            if not _has_words(sentence, markers):
                wordless += len(cited)
                continue
            for work, span in cited:
                fields = citation_fields(sentence, span, citing, work)
                yield Record({**fields, "section": passage.section}, source.name, passage.line)
    unmatched = sum(not mention.works for passage in passages for mention in passage.mentions)
    notify = source.options.notify
    if unmatched:
        notify(f"{source.name}: left out {unmatched:,} marker(s) that lead to no entry of the reference list.")
    if wordless:
        notify(f"{source.name}: left out {wordless:,} citation(s) with no words around them, as in a table's cell.")


def _citing_sentences(passage: Passage) -> Iterator[tuple[str, list[Marker]]]:
    """The sentences that hold markers, with offsets into the sentence."""
    text, markers = place_markers(passage)
    spans = [(marker.start, marker.end) for marker in markers]
    ends = [] if passage.is_sentence else list(sentence_ends(text, spans))
    bounds = [0, *ends, len(text)]

    def sentence_of(marker: Marker) -> int:
        return (bisect_right if marker.start < marker.end else bisect_left)(ends, marker.start)

    for index, inside in groupby(markers, sentence_of):
        sentence = text[bounds[index] : bounds[index + 1]].lstrip()
        shift = bounds[index + 1] - len(sentence)
        yield sentence.rstrip(), [Marker(start - shift, end - shift, works) for start, end, works in inside]


def _first_markers(markers: Sequence[Marker]) -> list[tuple[Work, Span | None]]:
    """Each work once, with the first marker that names it."""
    first: dict[str | None, tuple[Work, Span | None]] = {}
    for start, end, works in markers:
        for work in works:
            first.setdefault(work.key, (work, (start, end) if start < end else None))
    return list(first.values())


def _has_words(sentence: str, markers: Sequence[Marker]) -> bool:
    starts = [0, *(marker.end for marker in markers)]
    ends = [*(marker.start for marker in markers), len(sentence)]
    return any(_WORD.search(sentence, start, end) for start, end in zip(starts, ends, strict=True))
