"""Rebuild models/parser: adapt en_core_web_sm's parser to senttool's words, on reviews that it has parsed itself.

    python recipes/parser.py DATA models/parser

DATA holds unlabelled/, semeval14/, mams/ and dmaste/. en_core_web_sm 3.8 must be importable.
"""

import argparse
import hashlib
import json
import random
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import en_core_web_sm
import numpy as np
from spacy.language import Language
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from senttool import parser_network as network
from senttool.bundle import write_meta
from senttool.words import split_sentences, split_words

SEED = 0
SETTINGS = {"width": 96, "depth": 4, "hidden": 64, "rows": [5000, 1000, 2500, 2500]}
TRAINING = {"epochs": 5, "batch_sentences": 64, "rate": 5e-4, "dropout": 0.05, "upper_case": 0.02, "lower_case": 0.03}
TEACHER_SHARE = 0.5
"""The stored weights lie between the trained ones and the teacher's, which agrees with it better than either end."""
REVIEWS = "unlabelled/amazon_reviews.jsonl"
SENTENCE_SETS = ("semeval14/Restaurants_Train_v2.xml", "semeval14/Laptop_Train_v2.xml", "mams/atsa_train.xml")
HELD_OUT_REVIEWS = 400
LONGEST_SENTENCE = 120


class Tree(NamedTuple):
    words: list[str]
    heads: list[int]
    deps: list[str]


def xml_texts(paths: Iterable[Path]) -> list[str]:
    return [element.text or "" for path in paths for element in ElementTree.parse(path).iter("text")]


def sentences(texts: Iterable[str]) -> Iterator[list[str]]:
    """Each sentence as its words, with a trailing space on those that a gap follows."""
    for text in texts:
        for spans in split_sentences(text, split_words(text)):
            gaps = [before[1] < after[0] for before, after in pairwise(spans)] + [False]
            yield [text[start:end] + " " * gap for (start, end), gap in zip(spans, gaps, strict=True)]


def letters(words: list[str]) -> str:
    return re.sub(r"\W", "", "".join(words).lower())


def unseen(texts: Iterable[str], seen: set[str]) -> Iterator[list[str]]:
    """The sentences that are not in `seen`, which gains them."""
    for words in sentences(texts):
        if len(words) <= LONGEST_SENTENCE and letters(words) not in seen:
            seen.add(letters(words))
            yield words


def test_sentences(data: Path) -> set[str]:
    """The sentences of the sentiment test sets, which no shipped model may learn from."""
    texts = xml_texts([*data.glob("semeval14/*_Test_*.xml"), *data.glob("mams/*_test.xml")])
    for path in data.glob("dmaste/*_test.txt"):
        texts += [line.split("####")[0] for line in path.read_text(encoding="utf-8").splitlines()]
    return {letters(words) for words in sentences(texts)}


def teach(teacher: Language, spaced_sentences: Iterable[list[str]]) -> list[Tree]:
    """Parse each sentence as the teacher tokenises it, and carry the tree over to senttool's words."""

    def docs() -> Iterator[tuple[Doc, list[str]]]:
        for words in spaced_sentences:
            doc = teacher.make_doc("".join(words))
            for token in doc[1:]:
                token.is_sent_start = False
            yield doc, words

    return [project(doc, words) for doc, words in teacher.pipe(docs(), as_tuples=True, batch_size=128)]


def project(doc: Doc, words: list[str]) -> Tree:
    """A word of several tokens ("didn't") stands for the highest; a token of several words ("3.5") is its first."""
    starts = np.cumsum([0, *map(len, words[:-1])]).tolist()
    word_of = [bisect_right(starts, token.idx) - 1 for token in doc]
    token_starts = [token.idx for token in doc]
    heads = [word_of[bisect_right(token_starts, start) - 1] for start in starts]
    deps = ["dep" if word[0].isalnum() else "punct" for word in words]
    for token in sorted(doc, key=lambda token: -sum(1 for _ in token.ancestors)):
        heads[word_of[token.i]], deps[word_of[token.i]] = word_of[token.head.i], token.dep_
    return Tree([word.strip() for word in words], heads, deps)


def start_from(teacher: Language) -> tuple[DependencyParser, dict]:
    """A student with the teacher's weights. It sees no spacing, so those two tables are folded into a bias."""
    moves = {str(move): dict(labels) for move, labels in teacher.get_pipe("parser").moves.labels.items()}
    student = network.build_parser(SETTINGS, moves)
    arrays = [
        layer.get_param(name)
        for pipe in ("tok2vec", "parser")
        for _, layer, name in network.parameters(teacher.get_pipe(pipe).model)
    ]
    tables = len(SETTINGS["rows"])
    kept = tables * SETTINGS["width"]
    mixer, bias = arrays[tables + 2 : tables + 4]
    embedders = [
        layer for layer in teacher.get_pipe("tok2vec").model.walk(order="dfs_pre") if layer.name == "hashembed"
    ]
    space_follows, is_no_space = np.array([1], dtype="uint64"), np.array([0], dtype="uint64")
    spacing = np.hstack([embedders[tables].predict(space_follows), embedders[tables + 1].predict(is_no_space)])[0]
    arrays[tables : tables + 4] = mixer[..., :kept], bias + mixer[..., kept:] @ spacing
    network.set_weights(student, dict(zip(network.get_weights(student), arrays, strict=True)))
    return student, moves


def example(student: DependencyParser, tree: Tree) -> Example:
    """A few sentences change case and keep their tree, as reviews in capitals should."""
    draw = random.random()
    recase = str.upper if draw < TRAINING["upper_case"] else str.lower if draw > 1 - TRAINING["lower_case"] else str
    words = [recase(word) for word in tree.words]
    reference = Doc(student.vocab, words=words, heads=tree.heads, deps=tree.deps)
    return Example(network.sentence_doc(student.vocab, words), reference)


def agreement(student: DependencyParser, trees: list[Tree]) -> dict[str, float]:
    docs = student.pipe((network.sentence_doc(student.vocab, tree.words) for tree in trees), batch_size=128)
    same = [
        (token.head.i == head, token.head.i == head and token.dep_ == dep)
        for doc, tree in zip(docs, trees, strict=True)
        for token, head, dep in zip(doc, tree.heads, tree.deps, strict=True)
    ]
    heads, labelled = np.mean(same, axis=0).round(4).tolist()
    return {"sentences": len(trees), "words": len(same), "heads": heads, "heads_and_labels": labelled}


def save(trained: dict, initial: dict, moves: dict, held_out: list[Tree], meta: dict, folder: Path) -> None:
    """Write the folder, with the scores of the weights as they are stored."""
    weights = {
        key: ((1 - TEACHER_SHARE) * trained[key] + TEACHER_SHARE * initial[key]).astype(np.float16) for key in trained
    }
    stored = network.build_parser(SETTINGS, moves)
    network.set_weights(stored, weights)
    scores = agreement(stored, held_out)
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / network.WEIGHTS_FILE, **weights)
    (folder / network.MOVES_FILE).write_text(json.dumps(moves) + "\n", encoding="utf-8")
    write_meta(folder, {**meta, "labels": list(stored.labels), "scores": {"agreement_with_teacher": scores}})
    print(scores, flush=True)


def main(data: Path, folder: Path) -> None:
    fix_random_seed(SEED)
    teacher = en_core_web_sm.load(exclude=["tagger", "attribute_ruler", "lemmatizer", "ner", "senter"])
    student, moves = start_from(teacher)
    initial = {key: array.copy() for key, array in network.get_weights(student).items()}
    reviews = [json.loads(line)["text"] for line in (data / REVIEWS).read_bytes().splitlines()]
    random.shuffle(reviews)
    seen = test_sentences(data)
    held_out = teach(teacher, unseen(reviews[:HELD_OUT_REVIEWS], seen))
    print("before training", agreement(student, held_out), flush=True)
    texts = reviews[HELD_OUT_REVIEWS:] + xml_texts(data / name for name in SENTENCE_SETS)
    train = teach(teacher, unseen(texts, seen))
    meta = {
        "task": "parse",
        "backend": "spacy",
        "language": "en",
        "settings": SETTINGS,
        "training": {**TRAINING, "sentences": len(train), "words": sum(len(tree.words) for tree in train)},
        "teacher_share": TEACHER_SHARE,
        "teacher": f"en_core_web_sm {teacher.meta['version']}",
        "seed": SEED,
        "data": {name: hashlib.sha256((data / name).read_bytes()).hexdigest() for name in (REVIEWS, *SENTENCE_SETS)},
    }
    steps = TRAINING["epochs"] * -(-len(train) // TRAINING["batch_sentences"])
    rates = iter(np.linspace(TRAINING["rate"], 0, steps).tolist())
    optimizer = Adam(TRAINING["rate"])
    for _ in range(TRAINING["epochs"]):
        random.shuffle(train)
        for batch in minibatch(train, TRAINING["batch_sentences"]):
            optimizer.learn_rate = next(rates)
            student.update([example(student, tree) for tree in batch], drop=TRAINING["dropout"], sgd=optimizer)
        save(network.get_weights(student), initial, moves, held_out, meta, folder)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("folder", type=Path)
    main(**vars(arguments.parse_args()))
