"""Unlabelled review sentences for the student, and how the teacher's labels on them are used."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import corpora
from corpora import Row
from review_data import ReviewData

from senttool.words import sentence_spans

_HARD = re.compile(r"n't\b|\b(?:but|not|no|never|though|although|however|except|only|wish|than|while|too)\b", re.I)
_COMPUTING = re.compile(
    r"\b(?:laptop|computer|mac|macbook|pc|windows|keyboard|screen|battery|drive|software|memory|ram|usb|ports?|mouse|"
    r"graphics|processor|boot|install\w*|drivers?|wifi|warranty|support|speakers?|display|apps?|os|speed|fan)\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(r",? (?:but|and|although|though|while|however),? |[,;] | - ")
_JOINTS = (", but ", " but ", ", and ", " and ", ", ", ", although ", ", though ", "; ", ", while ", ", however, ")
_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Mm]y|[Oo]ur) ")


def unlabelled_sentences(data: Path, reviews: ReviewData, rng: random.Random) -> list[str]:
    """A sample that favours complaints, contrasts and negations, which are rare and hard."""
    yelp, typed, amazon = (
        reviews.allowed(corpora.read_unlabelled(data / f"unlabelled/{name}.jsonl"))
        for name in ("yelp_sentences", "amazon_reviews", "amazon_tokenized")
    )
    train = reviews.train
    electronics = _sentences([row for row in amazon if row["domain"] == "electronics"] + typed)
    computing = [sentence for sentence in electronics if _COMPUTING.search(sentence)]
    dining = [sentence[0].upper() + sentence[1:] for sentence in _sentences(yelp)]
    chosen = [
        *_favouring_hard(computing, 13_000, rng),
        *_favouring_hard(dining, 20_000, rng),
        *_favouring_hard(_sentences([row for row in amazon if row["stars"] <= 3]), 16_000, rng),
        *rng.sample(_sentences([row for row in amazon if row["domain"] in ("book", "grocery")]), 5_000),
        *_favouring_hard(_sentences(typed), 6_000, rng),
        *_favouring_hard(_sentences(train["oats"]), 5_000, rng),
        *_recombined(train["restaurants"] * 2 + train["mams"], 11_000, rng),
        *_recombined(train["laptops"], 9_000, rng),
        *_recombined(train["written"], 4_000, rng),
        *_with_other_aspects(train["mams"], 5_000, rng),
        *_with_other_aspects(train["restaurants"], 3_000, rng),
        *_with_other_aspects(train["laptops"], 4_000, rng),
    ]
    known = {row["text"] for rows in train.values() if rows is not train["oats"] for row in rows}
    rows = reviews.allowed({"text": text} for text in dict.fromkeys(chosen) if text not in known)
    return [row["text"] for row in rng.sample(rows, len(rows))]


def with_opinions(gold: Row, taught: Row) -> Row:
    """A gold record with the teacher's opinions added, if the teacher found the same aspects."""
    found = {(aspect["start"], aspect["end"]): aspect for aspect in taught["aspects"] if aspect["term"]}
    if found.keys() != {(aspect["start"], aspect["end"]) for aspect in gold["aspects"]}:
        return gold
    aspects = [{**aspect, "opinions": found[aspect["start"], aspect["end"]]["opinions"]} for aspect in gold["aspects"]]
    return {"text": gold["text"], "aspects": aspects + [aspect for aspect in taught["aspects"] if not aspect["term"]]}


def fold_in_empty(rows: Sequence[Row]) -> list[Row]:
    """Append half of the sentences without items to others, where they also teach what is no opinion."""
    full = [dict(row) for row in rows if row["aspects"]]
    for row, empty in zip(full, [row for row in rows if not row["aspects"]][::2], strict=False):
        row["text"] += "\n\n" + empty["text"]
    return full


def _sentences(rows: Sequence[Row]) -> list[str]:
    texts = (row["text"][start:end] for row in rows for start, end in sentence_spans(row["text"]))
    return [text for text in dict.fromkeys(texts) if 12 <= len(text) <= 200]


def _favouring_hard(sentences: Sequence[str], count: int, rng: random.Random) -> list[str]:
    return sorted(sentences, key=lambda text: rng.expovariate(3 if _HARD.search(text) else 1))[:count]


def _recombined(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[str]:
    """Sentences made of two or three clauses from different ones, each clause with an aspect."""
    clauses = [
        clause.rstrip(".!? ")
        for row in rows
        for clause in _CLAUSE_BREAK.split(row["text"])
        if 12 <= len(clause) <= 90 and any(aspect["term"] and aspect["term"] in clause for aspect in row["aspects"])
    ]
    for _ in range(count):
        first, *others = rng.sample(clauses, rng.choice((1, 2, 2, 2, 3)))
        rest = "".join(rng.choice(_JOINTS) + re.sub(r"^[A-Z](?=[a-z])", lambda m: m[0].lower(), c) for c in others)
        yield f"{first[0].upper()}{first[1:]}{rest}."


def _with_other_aspects(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[str]:
    """Sentences with most aspects swapped for others of the same corpus, and an article now and then dropped."""
    terms = sorted({aspect["term"] for row in rows for aspect in row["aspects"]})
    for row in rng.choices([row for row in rows if row["aspects"] and len(row["text"]) < 170], k=count):
        text = row["text"]
        for aspect in sorted(row["aspects"], key=lambda aspect: -aspect["start"]):
            if rng.random() < 0.75:
                text = text[: aspect["start"]] + rng.choice(terms) + text[aspect["end"] :]
        yield _ARTICLE.sub(lambda match: match[0] if rng.random() < 0.9 else "", text)
