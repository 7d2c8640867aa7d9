"""New labelled sentences from old ones, so that polarity must be read off the right words."""

import random
import re
from collections.abc import Iterator, Sequence

from corpora import Row, item

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_JOINTS = (", but ", ", but ", " but ", ", and ", " and ", ", ", "; ", ", although ", ", while ", ", however ", " - ")
_ANTONYMS = [
    (good.split(), bad.split())
    for good, bad in (
        ("good great excellent fine decent superb solid", "bad poor terrible lousy awful mediocre subpar"),
        ("amazing awesome fantastic wonderful outstanding incredible perfect", "horrible dreadful atrocious useless"),
        ("nice lovely pleasant", "nasty unpleasant awful"),
        ("best", "worst"),
        ("better", "worse"),
        ("well perfectly beautifully flawlessly", "badly poorly terribly"),
        ("love like enjoy adore", "hate dislike detest"),
        ("loved liked enjoyed", "hated disliked"),
        ("loves likes", "hates dislikes"),
        ("delicious tasty yummy flavorful", "bland tasteless disgusting inedible flavorless"),
        ("fresh", "stale"),
        ("friendly polite courteous welcoming", "rude unfriendly hostile impolite"),
        ("attentive helpful professional", "inattentive unhelpful unprofessional careless"),
        ("fast quick speedy prompt responsive", "slow sluggish laggy unresponsive"),
        ("easy simple intuitive", "difficult hard complicated confusing"),
        ("reasonable affordable inexpensive fair", "expensive overpriced unreasonable unfair"),
        ("comfortable cozy comfy spacious", "uncomfortable cramped"),
        ("clean spotless", "dirty filthy"),
        ("beautiful gorgeous pretty sleek elegant", "ugly hideous clunky"),
        ("happy pleased satisfied impressed", "unhappy disappointed dissatisfied unimpressed"),
        ("sturdy durable strong reliable", "flimsy fragile weak unreliable"),
        ("clear sharp crisp bright", "blurry fuzzy dim dull"),
        ("quiet", "noisy"),
        ("interesting fun exciting creative", "boring dull uninspired"),
        ("generous large huge", "skimpy tiny meager"),
    )
]
_FLIPS = {
    (word, polarity): others
    for good, bad in reversed(_ANTONYMS)
    for polarity, words, others in (("positive", good, bad), ("negative", bad, good))
    for word in words
}
_COPULA = re.compile(r"\b(?:is|are|was|were) (?=(?:very |so |really |too |that )?$)", re.IGNORECASE)
_NEGATION = re.compile(r"n't\b|\b(?:not|never|no|nothing|without|hardly|than|wish|if)\b", re.IGNORECASE)


def joined(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[Row]:
    """A sentence together with one to three short ones, mostly of the opposite polarity."""
    bases = [row for row in rows if _sole_polarity(row) and len(row["text"]) < 110]
    short = {p: [r for r in bases if _sole_polarity(r) == p and len(r["text"]) < 50] for p in _OPPOSITE}
    for base in rng.choices(bases, k=count):
        polarity = str(_sole_polarity(base))
        others = rng.sample(short[_OPPOSITE[polarity] if rng.random() < 0.85 else polarity], rng.choice((1, 1, 2, 3)))
        parts = [base, *others] if rng.random() < 0.7 else [*others, base]
        if len({aspect["term"] for part in parts for aspect in part["aspects"]}) >= len(parts):
            yield _join(parts, rng)


def flipped(rows: Sequence[Row], rng: random.Random) -> Iterator[Row]:
    """Each row that allows it, with one opinion negated or swapped for its antonym. Needs marked opinions."""
    for row in rows:
        choices = [
            (aspect["opinions"][0], match, aspect["polarity"])
            for aspect in row["aspects"]
            if len(aspect.get("opinions") or ()) == 1 and len(aspect["opinions"][0]["term"].split()) <= 2
            for match in re.finditer(r"\w+", aspect["opinions"][0]["term"])
            if (match[0].lower(), aspect["polarity"]) in _FLIPS
        ]
        if choices and not _NEGATION.search(row["text"]) and (result := _flip(row, *rng.choice(choices), rng)):
            yield result


def _flip(row: Row, opinion: Row, word: re.Match[str], polarity: str, rng: random.Random) -> Row | None:
    sharing = [aspect for aspect in row["aspects"] if opinion in aspect["opinions"]]
    if any(len(aspect["opinions"]) > 1 or aspect["polarity"] != polarity for aspect in sharing):
        return None
    text, start, end = row["text"], opinion["start"] + word.start(), opinion["start"] + word.end()
    if any(a["term"] and a["start"] < opinion["end"] and opinion["start"] < a["end"] for a in row["aspects"]):
        return None
    copula = _COPULA.search(text[:start])
    if copula and copula.end() <= opinion["start"] and rng.random() < 0.5:
        start, end = copula.end(), opinion["end"]
        new = rng.choice(("not ", "not ", "not ", "never ", "not at all ", "far from ")) + text[start:end]
    else:
        new = rng.choice(_FLIPS[word[0].lower(), polarity])
        new = new.capitalize() if word[0][0].isupper() else new
    changed, growth = text[:start] + new + text[end:], len(new) - (end - start)

    def moved(entry: Row) -> tuple[int, int]:
        first = min(entry["start"], start) if entry == opinion else entry["start"] + growth * (entry["start"] >= end)
        return first, entry["end"] + growth * (entry["end"] >= end)

    aspects = [
        item(
            changed,
            aspect["term"] and moved(aspect),
            _OPPOSITE[polarity] if aspect in sharing else aspect["polarity"],
            map(moved, aspect["opinions"]),
        )
        for aspect in row["aspects"]
    ]
    return {"text": changed, "aspects": aspects}


def _sole_polarity(row: Row) -> str | None:
    polarities = {aspect["polarity"] for aspect in row["aspects"]}
    named = any(aspect["term"] for aspect in row["aspects"])
    return polarities.pop() if named and len(polarities) == 1 and polarities <= _OPPOSITE.keys() else None


def _join(parts: Sequence[Row], rng: random.Random) -> Row:
    text, placed = "", []
    for at, part in enumerate(parts):
        entries = [e for a in part["aspects"] for e in (a, *a.get("opinions", ())) if e["term"]]
        own = part["text"][: max(len(part["text"].rstrip(".!? ")), *(entry["end"] for entry in entries))]
        if at:
            same = _sole_polarity(part) == _sole_polarity(parts[at - 1])
            text += rng.choice((", ", " and ", ", and ") if same else _JOINTS)
            own = own if own.startswith("I ") else own[0].lower() + own[1:]
        placed += [(len(text), aspect) for aspect in part["aspects"]]
        text += own
    text += "."

    def moved(entry: Row, shift: int) -> tuple[int, int]:
        return entry["start"] + shift, entry["end"] + shift

    aspects = [
        item(
            text,
            a["term"] and moved(a, by),
            a["polarity"],
            [moved(o, by) for o in a["opinions"]] if "opinions" in a else None,
        )
        for by, a in placed
    ]
    return {"text": text, "aspects": aspects}
