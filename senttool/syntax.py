"""Dependency trees over senttool's words, from the shipped spaCy parser or a pipeline that the user names."""

import json
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from senttool.bundle import SHIPPED, Bundle, open_bundle
from senttool.errors import ModelError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.pipeline import DependencyParser
    from spacy.tokens import Doc

_BATCH_SENTENCES = 64
_UNUSED_COMPONENTS = ("ner", "lemmatizer", "senter", "sentencizer", "textcat")


class Tree(NamedTuple):
    """Each word's head and its relation to it. There is one root, and it is its own head."""

    heads: list[int]
    deps: list[str]


class Parser:
    """Parses sentences as `words.split_words` cuts them. A sentence's tree does not depend on the others.

    `name` is None for the shipped parser, a folder that its recipe wrote, or any spaCy pipeline.
    """

    def __init__(self, name: str | None = None) -> None:
        own = name is None or _is_model_folder(name)
        self._pipeline = _load_model_folder(open_bundle(name, "parse")) if own else _load_pipeline(str(name))

    def heads(self, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
        return [tree.heads for tree in self.trees(sentences)]

    def trees(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        from senttool.parser_network import sentence_doc

        trees: list[Tree] = []
        for first in range(0, len(sentences), _BATCH_SENTENCES):
            with self._pipeline.vocab.memory_zone():  # or spaCy would keep every word that it meets
                batch = sentences[first : first + _BATCH_SENTENCES]
                trees += map(_tree, self._pipeline.pipe([sentence_doc(self._pipeline.vocab, words) for words in batch]))
        return trees


def import_spacy_without_torch() -> None:
    """Spare the seconds and memory that spaCy spends on importing torch, which the shipped parser does not use.

    Only for a process that senttool owns: spaCy's transformer pipelines will not load in it afterwards.
    """
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]  # Python's own way to make an import fail
        try:
            import_module("spacy")
        finally:
            del sys.modules["torch"]


def _tree(doc: "Doc") -> Tree:
    """If the parser left several roots, the first takes the others."""
    from spacy.attrs import DEP, HEAD

    rows = doc.to_array([HEAD, DEP])
    heads = [word + offset for word, offset in enumerate(rows[:, 0].astype("int64").tolist())]
    deps = [doc.vocab.strings[dep] for dep in rows[:, 1].tolist()]
    roots = [word for word, head in enumerate(heads) if word == head]
    for word in roots[1:]:
        heads[word], deps[word] = roots[0], "dep"
    return Tree(heads, deps)


def _is_model_folder(name: str) -> bool:
    from senttool.parser_network import WEIGHTS_FILE

    return name in SHIPPED["parse"] or Path(name, WEIGHTS_FILE).exists()


def _load_model_folder(bundle: Bundle) -> "DependencyParser":
    import numpy as np

    from senttool import parser_network as network

    moves, weights = bundle.file(network.MOVES_FILE), bundle.file(network.WEIGHTS_FILE)
    try:
        parser = network.build_parser(bundle.meta["settings"], json.loads(moves.read_bytes()))
        with np.load(weights, allow_pickle=False) as arrays:
            network.set_weights(parser, arrays)
    except Exception as error:
        raise bundle.damaged(f"its weights do not fit its settings ({error})") from error
    return parser


def _load_pipeline(name: str) -> "Language":
    import spacy

    remedy = "Name an installed spaCy pipeline or its folder, or leave out --parser."
    try:
        pipeline = spacy.load(name, exclude=_UNUSED_COMPONENTS)
        sample = pipeline("It works")
    except Exception as error:  # A pipeline is its maker's code, and may raise anything.
        raise ModelError(f"cannot load the spaCy pipeline {name}: {str(error).strip()}\n{remedy}") from error
    if not sample.has_annotation("DEP"):
        raise ModelError(f"the spaCy pipeline {name} has no dependency parser. {remedy}")
    return pipeline
