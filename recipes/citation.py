"""Rebuilds models/citation.

    python recipes/citation.py DATA WORK

The result is WORK/citation.
"""

import random
import re
from functools import cached_property
from itertools import chain

from citation_data import training_rows
from corpora import OWN_DATA, Row
from stages import Stages

from senttool.training.examples import Example, Target
from senttool.training.splits import split

_LABELS = {"p": "positive", "n": "negative", "o": "neutral"}
_MARKED = re.compile(r"(.*)\{\{(.*)\}\}(.*)")


class CitationRecipe(Stages):
    task = ("citation", "--classifier", "atp")
    order = ("model",)

    @cached_property
    def parts(self) -> list[list[Row]]:
        """Both corpora's training parts, split again by citing paper into what trains and what validates."""
        rows = list(chain(*training_rows(self.data).values()))
        examples = [Example(row["text"], [Target(None, row["label"])], group=row["citing"]) for row in rows]
        held_out = {example.text for example in split(examples, seed=0, fraction=0.12)[1]}
        return [[row for row in rows if (row["text"] in held_out) == wanted] for wanted in (False, True)]

    def model(self) -> None:
        options = "--init none --epochs 4 --batch-size 40 --prune-vocabulary --language en"
        self.train("citation", lambda _: self.parts[0] + written_rows(), options)

    def validation_rows(self, rng: random.Random) -> list[Row]:
        return self.parts[1]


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
