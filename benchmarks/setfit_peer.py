"""The speed of SetFit-ABSA with two all-MiniLM-L6-v2 bodies. Run it in an environment of its own:

    python -m venv setfit-env
    setfit-env/bin/pip install "setfit[absa]"
    setfit-env/bin/python -m spacy download en_core_web_sm
    setfit-env/bin/python benchmarks/setfit_peer.py FIT.jsonl TIMED.jsonl

The heads are fitted on FIT, so that a realistic share of candidates reaches the second body. Tuning the bodies would
not change their speed. Neither loading nor fitting is timed, and the spaCy pipeline is the smallest.
"""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

from setfit import AbsaModel

BODY = "sentence-transformers/all-MiniLM-L6-v2"


def fit_heads(model: AbsaModel, rows: list[dict]) -> None:
    docs, candidates = model.aspect_extractor([row["text"] for row in rows])
    polarities = []
    for row, doc, spans in zip(rows, docs, candidates, strict=True):
        for span in (doc[span] for span in spans):
            overlapping = (
                item for item in row["aspects"] if item["start"] < span.end_char and span.start_char < item["end"]
            )
            polarities.append(next((item["polarity"] for item in overlapping), None))
    vectors = model.aspect_model.encode(list(model.aspect_model.prepend_aspects(docs, candidates)))
    model.aspect_model.model_head.fit(vectors, ["aspect" if polarity else "no aspect" for polarity in polarities])
    texts = model.polarity_model.prepend_aspects(docs, candidates)
    aspects = {text: polarity for text, polarity in zip(texts, polarities, strict=True) if polarity}
    model.polarity_model.model_head.fit(model.polarity_model.encode(list(aspects)), list(aspects.values()))


def main() -> None:
    fit, timed = ([json.loads(line) for line in Path(name).read_bytes().splitlines()] for name in sys.argv[1:])
    model = AbsaModel.from_pretrained(BODY, BODY, spacy_model="en_core_web_sm", device="cpu")
    fit_heads(model, fit)
    started = time.perf_counter()
    found = model.predict([row["text"] for row in timed])
    rate = len(timed) / (time.perf_counter() - started)
    print(json.dumps({"version": version("setfit"), "rate": rate, "found": sum(map(len, found))}))


if __name__ == "__main__":
    main()
