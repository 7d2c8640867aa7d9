"""The speed of the large models' method: DeBERTa-v3-base, run once per aspect, in float32 and batches of 32.

    python benchmarks/yardstick.py LABELLED.jsonl

The weights are random, which does not change the time. Every choice favours the yardstick: loading is not timed, a
word or a punctuation mark is one token, rows are sorted by length, and the peers' extra layers are left out.
"""

import argparse
import json
import re
import time
from pathlib import Path

import torch
from speed_inputs import even_sample, read_rows
from transformers import DebertaV2Config, DebertaV2Model

from senttool.cores import usable_cores

BATCH_SIZE = 32
PARAMETERS = 183_831_552
PADDED_ROWS = {80: 16, 256: 4}
"""Fixed lengths that PyABSA pads to, and how many rows to time at each."""
_SPECIAL_TOKENS = 3
_TOKEN = re.compile(r"\w+|[^\w\s]")


def build_model() -> DebertaV2Model:
    config = DebertaV2Config(
        vocab_size=128_100,
        hidden_size=768,
        num_hidden_layers=12,
        num_attention_heads=12,
        intermediate_size=3072,
        type_vocab_size=0,
        layer_norm_eps=1e-7,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    model = DebertaV2Model(config).eval()
    if model.num_parameters() != PARAMETERS:
        raise RuntimeError(f"this is not DeBERTa-v3-base: it has {model.num_parameters():,} parameters")
    return model


@torch.inference_mode()
def rows_per_second(model: DebertaV2Model, batches: list[list[int]]) -> float:
    """Each batch is the lengths of its rows."""
    started = time.perf_counter()
    for lengths in batches:
        mask = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).long()
        model(input_ids=torch.randint(1, model.config.vocab_size, mask.shape) * mask, attention_mask=mask)
    return sum(map(len, batches)) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path, help="records with `text` and `aspects`")
    parser.add_argument("--batches", type=int, default=10, help="how many of the sorted batches to time, evenly spread")
    parser.add_argument("--padded", action="store_true", help="also time rows padded to 80 and 256 tokens")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(usable_cores())
    lengths = sorted(
        len(_TOKEN.findall(f"{row['text']} {aspect['term']}")) + _SPECIAL_TOKENS
        for row in read_rows(arguments.labelled)
        for aspect in row["aspects"]
    )
    batches = even_sample(
        [lengths[at : at + BATCH_SIZE] for at in range(0, len(lengths), BATCH_SIZE)], arguments.batches
    )
    model = build_model()
    rows_per_second(model, [lengths[:2]])  # warms up
    results = [{"padding": None, "rows": sum(map(len, batches)), "rate": rows_per_second(model, batches)}]
    for length, rows in PADDED_ROWS.items() if arguments.padded else ():
        results.append({"padding": length, "rows": rows, "rate": rows_per_second(model, [[length] * rows])})
    print(json.dumps(results))


if __name__ == "__main__":
    main()
