"""The review corpora as senttool records, spelled as people type."""

import ast
import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from senttool.readers import read_records
from senttool.records import Span
from senttool.seen import text_hash
from senttool.words import sentence_spans

Row = dict[str, Any]
Triple = tuple[Span | None, Span | None, str]
"""An aspect (None if the opinion has none), an opinion, and its polarity."""

OWN_DATA = Path(__file__).parent / "data"

_TOKENISER_SPACE = re.compile(
    r" (?=[.,!?;:%)\]]|n't\b|' ?(?:s|t|re|ve|m|ll|d)\b)|(?<=[($\[]) |(?<= ') (?=(?:s|t|re|ve|m|ll|d)\b)"
    r"|(?<=\d \.) (?=\d)|(?<=\w) (?=/ \w)|(?<=\w /) (?=\w)"
)
_TOKENISER_HYPHEN = re.compile(r"(?<=[a-z0-9]) (?=- [a-z0-9])|(?<=[a-z0-9] -) (?=[a-z0-9])")
_DMASTE_POLARITY = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}
_MARK = re.compile(r"\[([^\[\]|]+)\|([-+0~])(\d?)\]|\{([^{}|]+)\|([-+0]|\d+)\}")
_MARK_POLARITY = {"+": "positive", "-": "negative", "0": "neutral", "~": "conflict"}
_WHOLE_THING = re.compile(
    r"(laptop|computer|notebook|restaurant|place|hotel|course|product|item|purchase|thing|one|unit|stuff|buy)s?"
    r"|it|this|these|they",
    re.IGNORECASE,
)


def read_semeval(path: Path) -> list[Row]:
    """SemEval-2014 or MAMS."""
    return [{"text": r.fields["text"], "aspects": r.fields["aspects"]} for r in read_records([str(path)])]


def read_dmaste(path: Path, *, for_training: bool = False) -> list[Row]:
    rows = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, triples, _domain = line.rsplit("####", 2)
        words = [match.span() for match in re.finditer(r"\S+", text)]
        spans = [
            (*(None if at[0] < 0 else (words[at[0]][0], words[at[-1]][1]) for at in pair), _DMASTE_POLARITY[polarity])
            for *pair, polarity in ast.literal_eval(triples)
        ]
        rows.append(_row(*_detokenized(text, spans), for_training))
    return rows


def read_oats(path: Path) -> list[Row]:
    """The sentences whose marks can all be placed. OATS has no split: it serves only for training."""
    rows = []
    for sentence in ElementTree.parse(path).iter("sentence"):
        text = sentence.findtext("text") or ""
        triples, placed = [], bool(text.strip())
        for opinion in sentence.iter("Opinion"):
            pair = [_nearest(text, opinion, key) for key in ("target", "opinion_phrase")]
            polarity = opinion.get("polarity", "").lower()
            placed &= pair[1] is not None and (pair[0] is not None or opinion.get("target") == "NULL")
            placed &= polarity in _MARK_POLARITY.values()
            triples.append((*pair, polarity))
        if placed and triples:  # many sentences without marks do hold an opinion
            rows.append(_row(*_detokenized(text, triples, hyphens=True), for_training=True))
    return rows


def read_written() -> list[Row]:
    """Our model-written, model-labelled sentences. recipes/README.md explains their marks."""
    rows = []
    for path in sorted(OWN_DATA.glob("reviews-*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            text, end, aspects, opinions = "", 0, [], []
            for mark in _MARK.finditer(line):
                text += line[end : mark.start()] + (mark[1] or mark[4])
                end, span = mark.end(), (len(text) - len(mark[1] or mark[4]), len(text))
                if mark[1]:
                    aspects.append((span, _MARK_POLARITY[mark[2]], mark[3]))
                else:
                    opinions.append((span, mark[5]))
            text += line[end:]
            items = [
                item(text, span, sign, [o for o, ids in opinions if own and own in ids]) for span, sign, own in aspects
            ]
            items += [item(text, None, _MARK_POLARITY[ids], [span]) for span, ids in opinions if ids in _MARK_POLARITY]
            if "|" not in text:
                rows.append({"text": text, "aspects": items})
    return rows


def read_unlabelled(path: Path) -> list[Row]:
    rows = read_jsonl(path)
    if path.stem != "amazon_reviews":
        for row in rows:
            row["text"] = _TOKENISER_SPACE.sub("", row["text"].replace("_num_", "10"))
    return rows


def test_hashes(data: Path, more: Iterable[Path] = ()) -> set[int]:
    """Every text and sentence of a test part, and of the JSONL files in `more`."""
    rows = [row for path in (*data.glob("semeval14/*Test*"), data / "mams/atsa_test.xml") for row in read_semeval(path)]
    rows += [row for path in data.glob("dmaste/*_test.txt") for row in read_dmaste(path)]
    rows += [row for path in more for row in read_jsonl(path)]
    texts = [row["text"] for row in rows]
    texts += [row["sentence"] for path in data.glob("arts/*.json") for row in json.loads(path.read_bytes()).values()]
    return {hashed for text in texts for hashed in hashes_of(text)}


def hashes_of(text: str) -> Iterator[int]:
    """The hash of a text, and of each of its sentences that is more than a stock phrase."""
    yield text_hash(text)
    yield from (text_hash(text[start:end]) for start, end in sentence_spans(text) if end - start > 30)


def item(text: str, span: Span | None, polarity: str | None, opinions: Iterable[Span] | None = None) -> Row:
    """An entry of `aspects`."""
    entry = {**_located(text, span), "polarity": polarity}
    return entry if opinions is None else {**entry, "opinions": [_located(text, span) for span in sorted(opinions)]}


def read_jsonl(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_jsonl(path: Path, rows: Iterable[Row]) -> Path:
    partial = path.with_suffix(".partial")
    partial.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return partial.replace(path)


def _located(text: str, span: Span | None) -> Row:
    return dict(zip(("term", "start", "end"), (text[span[0] : span[1]], *span) if span else (None,) * 3, strict=True))


def _nearest(text: str, opinion: ElementTree.Element, key: str) -> Span | None:
    """Where a phrase stands, going by its words: OATS's offsets are often a little off."""
    phrase, start = opinion.get(key, "").strip(), int(opinion.get(f"{key}_from") or 0)
    matches = re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text) if phrase not in ("", "NULL") else ()
    return min((match.span() for match in matches), key=lambda span: abs(span[0] - start), default=None)


def _detokenized(text: str, triples: list[Any], *, hyphens: bool = False) -> tuple[str, list[Triple]]:
    patterns = (_TOKENISER_SPACE, _TOKENISER_HYPHEN) if hyphens else (_TOKENISER_SPACE,)
    dropped = {match.start() for pattern in patterns for match in pattern.finditer(text)}
    ordered = sorted(dropped)

    def moved(span: Span | None) -> Span | None:
        return span and (span[0] - bisect_left(ordered, span[0]), span[1] - bisect_left(ordered, span[1]))

    joined = "".join(character for at, character in enumerate(text) if at not in dropped)
    return joined, [(moved(aspect), moved(opinion), polarity) for aspect, opinion, polarity in triples]


def _row(text: str, triples: list[Triple], for_training: bool) -> Row:
    """One item per aspect, and per opinion without one.

    For training, follow SemEval: the reviewed thing as a whole is no aspect, and nothing reaches across sentences.
    """
    ends = [end for _, end in sentence_spans(text)]
    opinions: dict[tuple[Span | None, Span | None], list[Span]] = defaultdict(list)
    polarities: dict[tuple[Span | None, Span | None], set[str]] = defaultdict(set)
    for aspect, opinion, polarity in triples:
        if for_training and aspect and opinion:
            apart = bisect_left(ends, aspect[1]) != bisect_left(ends, opinion[1])
            aspect = None if apart or _WHOLE_THING.fullmatch(text[aspect[0] : aspect[1]]) else aspect
        key = (aspect, None if aspect else opinion)
        opinions[key] += [opinion] if opinion and opinion not in opinions[key] else []
        polarities[key].add(polarity)
    keys = sorted((key for key in opinions if any(key)), key=lambda key: key[0] or key[1])
    return {"text": text, "aspects": [item(text, key[0], _overall(polarities[key]), opinions[key]) for key in keys]}


def _overall(polarities: set[str]) -> str:
    polar = polarities - {"neutral"}
    return "conflict" if len(polar) > 1 else next(iter(polar), "neutral")
