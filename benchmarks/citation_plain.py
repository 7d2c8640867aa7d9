"""What a scikit-learn user would write to do the job of `predict citation --model tfidf`: the benchmark's peer.

    python benchmarks/citation_plain.py MODEL_FOLDER INPUT.jsonl

It takes the same terms and weights, so that its answers can be compared. It checks nothing, and holds all in memory.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer

from senttool.tfidf.features import Analyzer
from senttool.tfidf.tokens import tokenize


def main(folder: Path, path: Path) -> None:
    meta, words = (json.loads((folder / name).read_bytes()) for name in ("meta.json", "tfidf.json"))
    arrays = np.load(folder / "tfidf.npz")
    analyzer, vocabulary = Analyzer(words["ngrams"], words["cues"]), words["vocabulary"]
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    documents = [tokenize(record["text"], None) for record in records]

    logits = arrays["intercept"] + meta["calibration"]["bias"]
    for terms, is_cue, length in ((analyzer.ngram_terms, False, 1.0), (analyzer.cue_terms, True, 0.5)):
        columns = [column for column, term in enumerate(vocabulary) if term.startswith("<cue>") == is_cue]
        vectorizer = TfidfVectorizer(analyzer=terms, vocabulary=[vocabulary[at] for at in columns], sublinear_tf=True)
        vectorizer.idf_ = arrays["idf"][columns]
        logits = logits + length * vectorizer.transform(documents) @ arrays["weights"][:, columns].T

    probabilities = softmax(logits / meta["calibration"]["temperature"], axis=1)
    for record, row, best in zip(records, probabilities.round(4).tolist(), probabilities.argmax(1), strict=True):
        answer = {"polarity": meta["labels"][best], "confidence": row[best]}
        scores = dict(zip(meta["labels"], row, strict=True))
        record["prediction"] = [{"term": None, "start": None, "end": None, **answer, "scores": scores}]
        sys.stdout.write(json.dumps(record) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
