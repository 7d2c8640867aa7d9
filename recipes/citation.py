"""Rebuilds models/citation: a RoBERTa teacher, and a MiniLM student that learns from it.

    python recipes/citation.py DATA WORK

The result is WORK/citation.
"""

import random
import re
from collections import defaultdict
from functools import cached_property
from itertools import chain

from citation_data import citation_test_hashes, training_rows
from citation_variants import contrasts, variants
from corpora import OWN_DATA, Row
from stages import Stages

from senttool.markers import find_markers
from senttool.records import Span
from senttool.seen import text_hash
from senttool.training.examples import Example, Target
from senttool.training.splits import split

_LABELS = {"p": "positive", "n": "negative", "o": "neutral"}
_MARKED = re.compile(r"(.*)\{\{(.*)\}\}(.*)")


class CitationRecipe(Stages):
    task = ("citation", "--classifier", "atp")
    order = ("teacher", "labels", "student")

    @cached_property
    def parts(self) -> list[list[Row]]:
        """Both corpora's training parts, split again by citing paper into what trains and what validates."""
        rows = list(chain(*training_rows(self.data).values()))
        examples = [Example(row["text"], [Target(None, row["label"])], group=row["citing"]) for row in rows]
        held_out = {example.text for example in split(examples, seed=0, fraction=0.12)[1]}
        return [[row for row in rows if (row["text"] in held_out) == wanted] for wanted in (False, True)]

    def teacher(self) -> None:
        options = "--encoder roberta-base --frozen-layers 4 --epochs 3 --batch-size 40 --no-export"
        self.train("teacher", self.gold_rows, f"{options} --encoder-learning-rate 4e-5")

    def labels(self) -> None:
        self.teach(self.unlabelled_rows)

    def student(self) -> None:
        options = "--init none --epochs 3 --batch-size 80 --encoder-learning-rate 1.5e-4 --prune-vocabulary"
        self.train("citation", self.student_rows, f"{options} --language en")

    def gold_rows(self, rng: random.Random) -> list[Row]:
        return self.parts[0] + written_rows()

    def unlabelled_rows(self, rng: random.Random) -> list[Row]:
        """The gold sentences, and variants of mostly those that are not neutral."""
        gold = self.gold_rows(rng)
        spans: dict[str, list[Span | None]] = defaultdict(list)
        for row in gold:
            spans[row["text"]].append(_marker(row))
        excluded = citation_test_hashes(self.data) | {text_hash(row["text"]) for row in self.parts[1]}
        for name, count in (("athar", 7500), ("clinical", 7500)):
            own = [row for row in self.parts[0] if ("start" in row) == (name == "clinical")]
            own += written_rows()[::3]
            texts = [row["text"] for row in own if row["label"] != "neutral" or rng.random() < 0.2]
            for text in variants(texts, count, rng):
                if text not in spans and text_hash(text) not in excluded:
                    spans[text] = [None, *find_markers(text)[:3]]
        return [{"text": text, "spans": list(dict.fromkeys(own))} for text, own in spans.items()]

    def student_rows(self, rng: random.Random) -> list[Row]:
        """The teacher's probabilities, and where there is a gold label, their mean with it."""
        gold = {(row["text"], _marker(row)): row["label"] for row in self.gold_rows(rng)}
        rows = []
        for taught in self.taught_rows():
            for item in taught["aspects"]:
                scores, label = item["scores"], gold.get((taught["text"], _marker(item)))
                if label:
                    scores = {name: (score + (name == label)) / 2 for name, score in scores.items()}
                span = {"start": item["start"], "end": item["end"]}
                rows.append({"text": taught["text"], **span, "label": label or item["polarity"], "scores": scores})
        return [*rows, *contrasts(self.gold_rows(rng), 1200, rng)]

    def validation_rows(self, rng: random.Random) -> list[Row]:
        return self.parts[1]


def _marker(row: Row) -> Span | None:
    return None if row.get("start") is None else (row["start"], row["end"])


def written_rows() -> list[Row]:
    """Our model-written, model-labelled sentences."""
    rows = []
    for line in (OWN_DATA / "citations.txt").read_text(encoding="utf-8").splitlines():
        label, sentence = line.split("\t")
        before, marker, after = _MARKED.findall(sentence)[0]
        span = {"start": len(before), "end": len(before + marker)}
        rows.append({"text": before + marker + after, **span, "label": _LABELS[label]})
    return rows


if __name__ == "__main__":
    CitationRecipe.main(__doc__)
