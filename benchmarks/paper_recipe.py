"""The ATP paper's recipe with a frozen transformer in ELMo's place, for each `--position`.

    python benchmarks/paper_recipe.py DATA --results runs.jsonl

A run is `senttool train absa --recipe paper --encoder NAME --position P --seed S` on one SemEval-2014 domain, scored
by 4-class accuracy on its test set. The runs share one process, so that the frozen encoder reads each sentence once.
Finished runs are kept in the results file and not repeated.
"""

import argparse
import json
import statistics
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, get_args

import torch
from torch.nn.utils.rnn import pad_sequence

from senttool.atp.devices import choose_device
from senttool.atp.encoders import Encoder, TransformerEncoder
from senttool.atp.fitting import Fitting
from senttool.atp.lessons import make_lessons
from senttool.atp.network import Network
from senttool.atp.objective import held_out_scores
from senttool.atp.passages import Forms
from senttool.atp.plan import Plan
from senttool.atp.settings import Position
from senttool.fields import Fields
from senttool.readers import read_records
from senttool.records import LABELS
from senttool.training.data import load_examples
from senttool.training.examples import Example
from senttool.training.splits import split

DOMAINS = {
    "Restaurants": ("Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml"),
    "Laptops": ("Laptop_Train_v2.xml", "Laptops_Test_Gold.xml"),
}


class RememberingEncoder(Encoder):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.frozen = TransformerEncoder.pretrained(name).requires_grad_(False)
        self.size, self.mix = self.frozen.size, self.frozen.mix
        self._known: dict[Forms, torch.Tensor] = {}

    def read(self, sentences: Sequence[Forms]) -> torch.Tensor:
        if new := [forms for forms in sentences if forms not in self._known]:
            vectors = self.frozen.eval().read(new)
            self._known |= {forms: row[: len(forms)].half() for forms, row in zip(new, vectors, strict=True)}
        return pad_sequence([self._known[forms] for forms in sentences], batch_first=True).float()


@cache
def examples_in(path: Path) -> list[Example]:
    return load_examples(read_records([str(path)]), Fields(), "absa", ignore)


def ignore(_message: str) -> None:
    pass


def run(folder: Path, encoder: Encoder, name: str, domain: str, position: str, seed: int) -> float:
    labelled, test = (examples_in(folder / file) for file in DOMAINS[domain])
    test_texts = {example.text for example in test}
    train, held_out = split([example for example in labelled if example.text not in test_texts], seed)
    settings = Plan("absa", {"encoder": name, "position": position}, "paper").settings(len(train))
    lessons = [make_lessons(part, "absa", settings) for part in (train, held_out, test)]
    torch.manual_seed(seed)
    network = Network(encoder, settings, len(LABELS["absa"])).to(choose_device("auto"))
    Fitting(network, "absa", settings, seed, ignore).fit(lessons[0], lessons[1], [])
    return held_out_scores(network, encoder.read, lessons[2], "absa")["accuracy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--encoder", default="bert-base-uncased")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    options.results.touch()
    done: dict[tuple[Any, ...], float] = {
        tuple(key): accuracy for *key, accuracy in map(json.loads, options.results.read_text().splitlines())
    }
    encoder = RememberingEncoder(options.encoder)
    for seed, domain, position in product(range(options.seeds), DOMAINS, get_args(Position)):
        if (key := (options.encoder, domain, position, seed)) not in done:
            done[key] = run(options.data / "semeval14", encoder, *key)
            with options.results.open("a") as results:
                print(json.dumps([*key, done[key]]), file=results)
    print(f"| `--position` | {' | '.join(DOMAINS)} |\n| --- | --- | --- |")
    for position in get_args(Position):
        runs = [[100 * done[options.encoder, d, position, seed] for seed in range(options.seeds)] for d in DOMAINS]
        cells = [f"{statistics.mean(own):.1f} ({min(own):.1f}–{max(own):.1f})" for own in runs]
        print(f"| {position} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
