"""Reproduce the tables of the TF-IDF and SMOTE paper on Athar's corpus, beside honest figures.

The paper resamples the whole corpus and then splits it at random, so its test part holds blends of training rows. That
order exists only here, to measure the leak. Both sides use the paper's plain features, and no class weights or biases.

    python benchmarks/citation_paper.py DATA    # DATA/athar/ holds train.jsonl and test.jsonl
"""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import train_test_split

from senttool.records import LABELS
from senttool.tfidf.classifiers import fit_estimator
from senttool.tfidf.sampling import resample
from senttool.tfidf.settings import Classifier, Sampling, parse_ngrams

SEED = 52
PAPER_HEADINGS = {
    "none": "Paper's random split",
    "undersample": "Resampled, then split (test part balanced: not comparable)",
    "smote": "Resampled, then split (LEAK)",
}


class Split(NamedTuple):
    train_vectors: Any
    test_vectors: Any
    train_classes: np.ndarray
    test_classes: np.ndarray


def classes_of(rows: list[dict]) -> np.ndarray:
    return np.array([LABELS["citation"].index(row["label"]) for row in rows])


def paper_split(rows: list[dict], vectorizer: TfidfVectorizer, sampling: Sampling) -> Split:
    rows = sorted(rows, key=lambda row: int(row["id"].removeprefix("athar-")))  # the corpus's own order
    vectors = vectorizer.fit_transform(row["text"] for row in rows)
    vectors, classes = resample(sampling, vectors, classes_of(rows), LABELS["citation"], SEED, print)
    return Split(*train_test_split(vectors, classes, test_size=0.3, random_state=SEED, stratify=classes))


def honest_split(train: list[dict], test: list[dict], vectorizer: TfidfVectorizer, sampling: Sampling) -> Split:
    vectors = vectorizer.fit_transform(row["text"] for row in train)
    vectors, classes = resample(sampling, vectors, classes_of(train), LABELS["citation"], SEED, print)
    return Split(vectors, vectorizer.transform(row["text"] for row in test), classes, classes_of(test))


def cell(gold: np.ndarray, predicted: np.ndarray) -> str:
    precision, recall, f1, _ = precision_recall_fscore_support(gold, predicted, average="macro", zero_division=0)
    return " / ".join(f"{score:.3f}" for score in (f1, accuracy_score(gold, predicted), precision, recall))


def fitted_cell(name: Classifier, split: Split) -> str:
    estimator = fit_estimator(name, split.train_vectors, split.train_classes, "none", SEED)
    return cell(split.test_classes, estimator.predict(split.test_vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ngrams", nargs="+", default=["1", "2"])
    parser.add_argument("--sampling", nargs="+", choices=get_args(Sampling), default=get_args(Sampling))
    parser.add_argument("--classifier", nargs="+", choices=get_args(Classifier), default=get_args(Classifier))
    arguments = parser.parse_args()
    train, test = (
        [json.loads(line) for line in (arguments.data / "athar" / name).read_bytes().splitlines()]
        for name in ("train.jsonl", "test.jsonl")
    )
    print("Each cell: macro-F1 / accuracy / macro precision / macro recall.")
    for ngrams in arguments.ngrams:
        sizes = parse_ngrams(ngrams)
        vectorizer = TfidfVectorizer(ngram_range=(sizes[0], sizes[-1]))
        for sampling in arguments.sampling:
            splits = paper_split(train + test, vectorizer, sampling), honest_split(train, test, vectorizer, sampling)
            print(f"\n### N-grams {ngrams}, sampling {sampling}\n")
            print(f"| Classifier | {PAPER_HEADINGS[sampling]} | Honest: split by citing paper first |")
            print("| --- | --- | --- |")
            for name in arguments.classifier:
                print(f"| {name} |", *(f"{fitted_cell(name, split)} |" for split in splits), flush=True)
            neutral = LABELS["citation"].index("neutral")
            golds = (split.test_classes for split in splits)
            print("| always neutral |", *(f"{cell(gold, np.full_like(gold, neutral))} |" for gold in golds))


if __name__ == "__main__":
    main()
