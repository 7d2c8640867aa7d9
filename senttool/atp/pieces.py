"""Words as the subword ids that a transformer reads."""

import json
from collections.abc import Iterable
from functools import lru_cache

from tokenizers import Tokenizer

from senttool.atp.passages import Forms
from senttool.atp.spelling import respell
from senttool.errors import UsageError

PIECES_PER_WORD = 5
"""The most pieces that stand for one word, so that a passage always fits the encoder."""


class Pieces:
    """A Hugging Face tokenizer, applied a word at a time so that common words are looked up."""

    def __init__(self, tokenizer_json: str) -> None:
        self.json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        wrapped = self._tokenizer.encode("?")
        inside = [at for at, special in enumerate(wrapped.special_tokens_mask) if not special]
        self._opening, self._closing = wrapped.ids[: inside[0]], wrapped.ids[inside[-1] + 1 :]
        self._placeholder = [wrapped.ids[inside[-1]]]
        self._word_ids = lru_cache(maxsize=30_000)(self._encode_word)

    def encode(self, forms: Forms) -> tuple[list[int], list[int]]:
        """A passage's ids, and the place of each word's first piece among them."""
        ids, firsts = list(self._opening), []
        for form in forms:
            firsts.append(len(ids))
            ids += self._word_ids(form)
        return ids + self._closing, firsts

    def pruned(self, passages: Iterable[Forms]) -> tuple["Pieces", list[int]]:
        """Drop the reserved and non-ASCII pieces that `passages` never use. Also gives the old id of each new id."""
        spec = json.loads(self.json)
        if spec["model"]["type"] != "WordPiece":
            raise UsageError("--prune-vocabulary needs an encoder with a WordPiece vocabulary, such as BERT's.")
        used = {piece for forms in passages for piece in self.encode(forms)[0]}
        last_special = max(token["id"] for token in spec["added_tokens"])
        kept = sorted(
            (old, piece)
            for piece, old in spec["model"]["vocab"].items()
            if old <= last_special or old in used or (piece.isascii() and not piece.startswith("[unused"))
        )
        spec["model"]["vocab"] = {piece: new for new, (_, piece) in enumerate(kept)}
        return Pieces(json.dumps(spec, separators=(",", ":"))), [old for old, _ in kept]

    def _encode_word(self, form: str) -> list[int]:
        ids = self._tokenizer.encode(respell(form), add_special_tokens=False).ids
        return ids[:PIECES_PER_WORD] or self._placeholder
