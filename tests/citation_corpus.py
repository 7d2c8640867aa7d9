"""A small made-up corpus of citation sentences, in which the wording gives the label away."""

import random

from senttool.tfidf import classifiers

WORDINGS = {
    "positive": ["is elegant and accurate", "works remarkably well", "is a splendid success"],
    "negative": ["fails on long inputs", "is flawed and slow", "gives dismal answers"],
    "neutral": ["has three stages", "is described below", "takes a list as input"],
}
SUBJECTS = ["parser", "tagger", "assay", "protocol", "decoder", "survey", "index"]


def citation_rows(positive=16, negative=12, neutral=40):
    """Rows in a fixed random order, two to a citing paper. Each has a word of its own: `site0`, `site1`, ..."""
    chance = random.Random(0)
    labels = ["positive"] * positive + ["negative"] * negative + ["neutral"] * neutral
    chance.shuffle(labels)
    return [
        {
            "text": f"At site{at} the {chance.choice(SUBJECTS)} of [{at + 1}] {chance.choice(WORDINGS[label])}.",
            "label": label,
            "citing": f"paper{at // 2}",
        }
        for at, label in enumerate(labels)
    ]


def use_few_trees(monkeypatch):
    """Shrink the ensembles to what this corpus needs."""
    for name in ("random-forest", "extra-trees", "adaboost", "gradient-boosting"):
        small = classifiers._ESTIMATORS[name]().set_params(n_estimators=20)
        monkeypatch.setitem(classifiers._ESTIMATORS, name, lambda small=small: small)
