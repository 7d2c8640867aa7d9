"""Predicted records written by hand, for the tests of the commands that read them."""


def phrase(text, term):
    start = text.index(term)
    return {"term": term, "start": start, "end": start + len(term)}


def item(text, term, polarity, *opinions, confidence=0.9, **more):
    place = phrase(text, term) if term else {"term": None, "start": None, "end": None}
    marked = [phrase(text, words) for words in opinions]
    return {**place, "polarity": polarity, "confidence": confidence, "opinions": marked, **more}


def review(text, *items, **fields):
    """Each item is (term, polarity, opinion words...)."""
    return {**fields, "text": text, "prediction": [item(text, *parts) for parts in items]}


def absent(query):
    return dict.fromkeys(("term", "start", "end", "polarity", "confidence", "scores")) | {"query": query}


FAILED = {"senttool_error": {"cause": "broken JSON", "file": "in.jsonl", "line": 3, "raw": "{oops"}}
SKIPPED = {"text": "Das Essen war kalt.", "prediction": [], "senttool_skipped": "not English"}
