"""The shipped parser's spaCy network, built here so that its folder needs no spaCy config, and holds only numbers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import NORM, PREFIX, SHAPE, SUFFIX
from spacy.lang import lex_attrs
from spacy.ml.models import MaxoutWindowEncoder, MultiHashEmbed, build_tb_parser_model, build_Tok2Vec_model
from spacy.pipeline import DependencyParser
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

WEIGHTS_FILE = "weights.npz"
MOVES_FILE = "moves.json"

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def _norm(word: str) -> str:
    return word.lower().translate(_STRAIGHT_QUOTES)


_FEATURES = {NORM: _norm, PREFIX: lex_attrs.prefix, SUFFIX: lex_attrs.suffix, SHAPE: lex_attrs.word_shape}


def build_parser(settings: Mapping[str, Any], moves: Mapping[str, Mapping[str, int]]) -> DependencyParser:
    """A transition parser with random weights. `moves` gives each transition's labels and their frequencies."""
    width = settings["width"]
    encoder = build_Tok2Vec_model(
        MultiHashEmbed(width, list(_FEATURES), settings["rows"], include_static_vectors=False),
        MaxoutWindowEncoder(width, window_size=1, maxout_pieces=3, depth=settings["depth"]),
    )
    model = build_tb_parser_model(
        encoder, "parser", extra_state_tokens=False, hidden_width=settings["hidden"], maxout_pieces=2, use_upper=True
    )
    parser = DependencyParser(Vocab(lex_attr_getters=_FEATURES), model)
    parser.moves.initialize_actions({int(move): dict(labels) for move, labels in moves.items()})
    model.attrs["resize_output"](model, parser.moves.n_moves)
    model.initialize([sentence_doc(parser.vocab, ["A", "sample"])])
    return parser


def sentence_doc(vocab: Vocab, words: Sequence[str], spaces: Sequence[bool] | None = None) -> Doc:
    """A document that a parser must treat as one sentence."""
    starts: list[bool | int | None] = [index == 0 for index in range(len(words))]
    return Doc(vocab, words=list(words), spaces=None if spaces is None else list(spaces), sent_starts=starts)


def parameters(model: Model) -> Iterator[tuple[str, Any, str]]:
    """Each weight array's name in the file, its layer, and its name in that layer."""
    layers = (layer for layer in model.walk(order="dfs_pre") if layer.param_names)
    for number, layer in enumerate(layers):
        for name in layer.param_names:
            yield f"{number}.{layer.name}.{name}", layer, name


def get_weights(parser: DependencyParser) -> dict[str, np.ndarray]:
    return {key: layer.get_param(name) for key, layer, name in parameters(parser.model)}


def set_weights(parser: DependencyParser, weights: Mapping[str, np.ndarray]) -> None:
    """Shapes are checked, because spaCy's compiled loops trust them."""
    for key, layer, name in parameters(parser.model):
        array, expected = weights[key], layer.get_param(name).shape
        if array.shape != expected:
            raise ValueError(f"{key} has shape {array.shape}, not {expected}")
        layer.set_param(name, np.ascontiguousarray(array, dtype=np.float32))
