"""Rebuilds models/absa: a RoBERTa teacher in two stages, then the MiniLM student in three.

    python recipes/absa.py DATA WORK

Each stage keeps its result in WORK and is skipped if that is there; an interrupted one goes on from its checkpoint.
The result is WORK/absa.
"""

import random
from functools import cached_property
from itertools import chain

from augment import flipped, joined
from corpora import Row
from distillation import fold_in_empty, unlabelled_sentences, with_opinions
from review_data import ReviewData
from stages import Stages

TAUGHT_TEXTS = 76_000


class AbsaRecipe(Stages):
    task = ("absa",)
    order = ("broad_teacher", "teacher", "labels", "broad_student", "distilled_student", "student")

    @cached_property
    def reviews(self) -> ReviewData:
        return ReviewData(self.data, self.also_excluded)

    def broad_teacher(self) -> None:
        options = "--encoder roberta-base --frozen-layers 4 --epochs 1 --encoder-learning-rate 5e-5 --no-export"
        self.train("broad-teacher", self.broad_rows, options)

    def teacher(self) -> None:
        options = "--frozen-layers 4 --epochs 2 --batch-size 32 --encoder-learning-rate 3e-5 --learning-rate 4e-4"
        self.train("teacher", self.focused_rows, options, start="broad-teacher")

    def broad_student(self) -> None:
        options = "--init none --epochs 1 --encoder-learning-rate 2e-4 --learning-rate 2e-3 --prune-vocabulary"
        self.train("broad-student", self.broad_rows, f"{options} --language en")

    def labels(self) -> None:
        self.teach(self.unlabelled_rows)

    def distilled_student(self) -> None:
        options = "--epochs 1 --batch-size 64 --encoder-learning-rate 2e-4 --learning-rate 1e-3"
        self.train("distilled-student", self.distilled_rows, options, start="broad-student")

    def student(self) -> None:
        rehearsal = self.work / "rehearsal.txt"
        rehearsal.write_text("".join(f"{row['text']}\n" for row in self.reviews.train["written"]), encoding="utf-8")
        options = "--epochs 1 --batch-size 64 --encoder-learning-rate 1.4e-4 --learning-rate 6e-4"
        self.train("absa", self.final_rows, options, "--rehearsal", rehearsal, start="distilled-student")

    def unlabelled_rows(self, rng: random.Random) -> list[Row]:
        """SemEval's training sentences, which lack opinions, and then the sample for distillation."""
        texts = [row["text"] for row in self.reviews.train["restaurants"] + self.reviews.train["laptops"]]
        texts += unlabelled_sentences(self.data, self.reviews, rng)
        return [{"text": text} for text in texts[:TAUGHT_TEXTS]]

    @cached_property
    def taught(self) -> tuple[dict[str, list[Row]], list[Row]]:
        """SemEval's gold rows with the teacher's opinions, and the rows that only the teacher labelled."""
        rows = {row["text"]: row for row in self.taught_rows()}
        gold = {
            name: [with_opinions(row, rows[row["text"]]) for row in self.reviews.train[name]]
            for name in ("restaurants", "laptops")
        }
        gold_texts = {row["text"] for own in gold.values() for row in own}
        return gold, [row for text, row in rows.items() if text not in gold_texts]

    def gold_rows(self, rng: random.Random) -> list[Row]:
        """The corpora that mark every aspect, with contrasts and negations added."""
        train, gold = self.reviews.train, self.taught[0]
        rows = [*train["mams"], *train["written"], *flipped(train["written"], rng)]
        for own in gold.values():
            opposites = list(flipped([row for row in own if all("opinions" in a for a in row["aspects"])], rng))
            rows += [*own, *opposites, *joined(own + opposites, 1500, rng)]
        return self.reviews.allowed(rows)

    def distilled_rows(self, rng: random.Random) -> list[Row]:
        return [*fold_in_empty(self.taught[1]), *self.gold_rows(rng), *self.reviews.sample("dmaste", 800, rng)]

    def final_rows(self, rng: random.Random) -> list[Row]:
        """The same again, with more contrasts."""
        gold = self.taught[0]
        sure = [row for row in self.taught[1] if all(a["scores"][a["polarity"]] > 0.9 for a in row["aspects"])]
        contrasts = [*joined(gold["restaurants"], 2000, rng), *joined(gold["laptops"], 2500, rng)]
        contrasts += joined(sure, 6000, rng)
        opposites = flipped(rng.sample(sure, 10_000), rng)
        more = self.reviews.allowed([*contrasts, *opposites])
        return [*fold_in_empty(self.taught[1]), *self.gold_rows(rng), *more]

    def broad_rows(self, rng: random.Random) -> list[Row]:
        """Every corpus, the two large ones sampled."""
        train, sample = self.reviews.train, self.reviews.sample
        rows = [*train["restaurants"], *train["laptops"], *train["mams"], *train["written"]]
        return [*rows, *sample("dmaste", 1800, rng), *sample("oats", 4000, rng)]

    def focused_rows(self, rng: random.Random) -> list[Row]:
        """Mostly the corpora that mark every aspect, with contrasts and negations added."""
        train, sample = self.reviews.train, self.reviews.sample
        rows = [row for row in train["restaurants"] + train["laptops"] if row["aspects"] or rng.random() < 0.5]
        rows += [*train["written"], *rng.sample(train["mams"], 1400), *sample("dmaste", 120, rng)]
        rows += [*joined(train["restaurants"], 350, rng), *joined(train["laptops"], 450, rng)]
        rows += flipped([*rng.sample(train["written"], 1000), *sample("oats", 1200, rng)], rng)
        return self.reviews.allowed(rows)

    def validation_rows(self, rng: random.Random) -> list[Row]:
        return list(chain(*self.reviews.validation.values()))


if __name__ == "__main__":
    AbsaRecipe.main(__doc__)
