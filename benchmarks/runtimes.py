"""Compares a model's runtimes on the SemEval-2014 test sets, and times each: int8, torch on the CPU, and the GPU.

    python benchmarks/runtimes.py DATA [--model DIR]

Exits with 1 if a runtime strays from the int8 answers by more than the tolerance that docs/research.md states.
Without a GPU, the GPU's batched, mixed-precision code runs on the CPU. Times leave out loading.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from senttool.atp.devices import choose_device
from senttool.atp.loading import GPU_BATCH_SIZE, load, load_in_torch
from senttool.bundle import open_bundle
from senttool.fields import Fields
from senttool.readers import read_records
from senttool.training.calibration import probabilities
from senttool.training.data import load_examples
from senttool.training.held_out import answer_given

TEST_FILES = ("Restaurants_Test_Gold.xml", "Laptops_Test_Gold.xml")
MIN_AGREEMENT = 0.98
MAX_MEAN_DIFFERENCE = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    options = parser.parse_args()
    bundle = open_bundle(options.model, "absa")
    paths = [str(options.data / "semeval14" / name) for name in TEST_FILES]
    parts = [load_examples(read_records([path]), Fields(), "absa", print) for path in paths]
    batched = "GPU" if choose_device("auto").type == "cuda" else "The GPU's code on the CPU (no GPU found)"
    runtimes = {
        "int8, one thread": load(bundle),
        "torch, float32, one thread": load_in_torch(bundle, "cpu", 1),
        batched: load_in_torch(bundle, "auto", GPU_BATCH_SIZE),
    }
    print("| Runtime | 4-class accuracy | Same polarity as int8 | Score difference, mean / largest | Aspects/s |")
    print("| --- | --- | --- | --- | --- |")
    reference, within_tolerance = None, True
    for name, backend in runtimes.items():
        started = time.perf_counter()
        answers = [answer_given(backend, bundle.labels, examples, "absa") for examples in parts]
        seconds = time.perf_counter() - started
        scores = probabilities(np.concatenate([part.logits for part in answers]), bundle.meta["calibration"])
        reference = scores if reference is None else reference
        agreement, differences = np.mean(scores.argmax(1) == reference.argmax(1)), np.abs(scores - reference).max(1)
        within_tolerance &= agreement >= MIN_AGREEMENT and differences.mean() <= MAX_MEAN_DIFFERENCE
        accuracy = " / ".join(f"{100 * part.scores(bundle.meta['calibration'])['accuracy']:.1f}" for part in answers)
        print(
            f"| {name} | {accuracy} | {agreement:.1%} | {differences.mean():.3f} / {differences.max():.2f} "
            f"| {len(scores) / seconds:,.0f} |"
        )
    sys.exit(not within_tolerance)


if __name__ == "__main__":
    main()
