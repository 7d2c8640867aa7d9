"""The inputs of the speed benchmark. No timed one holds a record's text twice."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from senttool.readers import read_records

Row = dict[str, Any]
T = TypeVar("T")

_ONE_SENTENCE = "The price is reasonable although the service is poor."
_DISTINCT_AT_FIRST = 10_000
"""Enough to fill each worker's cache of sentences, so that it is equally full at every size."""
_REPEATS_AFTERWARDS = 500


def even_sample(rows: Sequence[T], count: int) -> list[T]:
    """The middle row of each of `count` equal parts."""
    count = min(count, len(rows))
    return [rows[(2 * part + 1) * len(rows) // (2 * count)] for part in range(count)]


def read_rows(*paths: Path) -> Iterator[Row]:
    return (record.fields for record in read_records([str(path) for path in paths]) if record.error is None)


def count_words(rows: Iterable[Row]) -> int:
    return sum(len(row["text"].split()) for row in rows)


class Inputs:
    """`scale` shrinks every large input."""

    def __init__(self, data: Path, folder: Path, scale: float) -> None:
        self.data, self._folder, self._scale = data, folder, scale

    def scaled(self, count: int) -> int:
        return max(1, round(count * self._scale))

    def save(self, name: str, rows: Iterable[Row]) -> Path:
        path = self._folder / f"{name}.jsonl"
        if not path.exists():
            with path.open("w", encoding="utf-8") as lines:
                lines.writelines(json.dumps(row) + "\n" for row in rows)
        return path

    @cached_property
    def labelled(self) -> list[Row]:
        """The distinct sentences with aspects in SemEval-2014 and MAMS."""
        files = [*sorted(self.data.glob("semeval14/*.xml")), *sorted(self.data.glob("mams/atsa_*.xml"))]
        rows = _distinct(row for row in read_rows(*files) if row["aspects"])
        return even_sample(rows, self.scaled(len(rows)))

    @cached_property
    def reviews(self) -> list[Row]:
        rows = _distinct(read_rows(self.data / "unlabelled/amazon_reviews.jsonl"))
        return even_sample(rows, self.scaled(len(rows)))

    def sentences(self, count: int) -> list[Row]:
        return [{"text": _ONE_SENTENCE}] if count == 1 else even_sample(self._short_sentences, count)

    def generated(self, count: int) -> Iterator[Row]:
        """Records for memory runs. Most repeat the one before, so that a million take about a minute."""
        first, pool = self.scaled(_DISTINCT_AT_FIRST), self._short_sentences
        for number in range(count):
            at = min(number, first + (number - first) // _REPEATS_AFTERWARDS)
            yield {"id": number, "text": pool[at % len(pool)]["text"]}

    def running_text(self, words: int, *, stops: bool) -> str:
        """One text of distinct sentences, or the same words with nothing that ends a sentence."""
        kept = (word for row in self._short_sentences for word in row["text"].split() if stops or word.isalpha())
        return " ".join(islice(kept, words))

    @cached_property
    def _short_sentences(self) -> list[Row]:
        return _distinct(read_rows(self.data / "unlabelled/yelp_sentences.jsonl"))


def _distinct(rows: Iterable[Row]) -> list[Row]:
    return list({row["text"]: row for row in rows}.values())
