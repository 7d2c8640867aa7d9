"""The labelled review data, split once into what trains and what validates."""

import random
from collections.abc import Iterable
from pathlib import Path

import corpora
from corpora import Row

from senttool.seen import text_hash

_VALIDATION_PERCENT = 8


class ReviewData:
    """`train` holds each source's rows. No row shares a text or a sentence with a test part or with `validation`."""

    def __init__(self, data: Path, also_excluded: Iterable[Path] = ()) -> None:
        self._excluded = corpora.test_hashes(data, also_excluded)
        unsplit = {
            "restaurants": corpora.read_semeval(data / "semeval14/Restaurants_Train_v2.xml"),
            "laptops": corpora.read_semeval(data / "semeval14/Laptop_Train_v2.xml"),
            "written": corpora.read_written(),
        }
        held_out = {
            name: [row for row in rows if text_hash(row["text"]) % 100 < _VALIDATION_PERCENT]
            for name, rows in unsplit.items()
        }
        held_out["mams"] = corpora.read_semeval(data / "mams/atsa_val.xml")[:200]
        held_out["dmaste"] = [row for rows in _dmaste(data, "dev") for row in rows[:20]]
        self.validation = {name: self.allowed(rows) for name, rows in held_out.items()}
        self._excluded |= {h for rows in held_out.values() for row in rows for h in corpora.hashes_of(row["text"])}
        sources = {
            **unsplit,
            "mams": corpora.read_semeval(data / "mams/atsa_train.xml"),
            "dmaste": [row for rows in _dmaste(data, "train") for row in rows],
            "oats": [row for path in sorted(data.glob("oats/*.xml")) for row in corpora.read_oats(path)],
        }
        self.train = {name: self.allowed(rows) for name, rows in sources.items()}

    def allowed(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if self._excluded.isdisjoint(corpora.hashes_of(row["text"]))]

    def sample(self, source: str, count: int, rng: random.Random) -> list[Row]:
        """Rows of a mostly positive source, with complaints and named aspects drawn more often."""

        def weight(row: Row) -> float:
            critical = any(aspect["polarity"] != "positive" for aspect in row["aspects"])
            return (1 + 4 * critical) * (1 + any(aspect["term"] for aspect in row["aspects"]))

        return sorted(self.train[source], key=lambda row: rng.expovariate(weight(row)))[:count]


def _dmaste(data: Path, part: str) -> list[list[Row]]:
    domains = ("beauty", "electronics", "fashion", "home")
    return [corpora.read_dmaste(data / f"dmaste/{domain}_{part}.txt", for_training=True) for domain in domains]
