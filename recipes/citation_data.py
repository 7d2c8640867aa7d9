"""The citation corpora as senttool records."""

from pathlib import Path

from corpora import Row, read_jsonl

from senttool.seen import text_hash

CORPORA = ("athar", "clinical")


def citation_test_hashes(data: Path) -> set[int]:
    return {text_hash(row["text"]) for name in CORPORA for row in read_jsonl(data / name / "test.jsonl")}


def training_rows(data: Path) -> dict[str, list[Row]]:
    """Each corpus's training part, without the texts that stand in a test part."""
    tested = citation_test_hashes(data)
    return {
        name: [row for row in read_jsonl(data / name / "train.jsonl") if text_hash(row["text"]) not in tested]
        for name in CORPORA
    }
