#!/usr/bin/env bash
# Train a TF-IDF citation model on labelled sentences, and use it on one work's citations in a paper.
set -euo pipefail
examples=$(dirname "$0")

senttool train citation --sampling smote --ngrams 1,2 --output moss-model < "$examples/labelled-citations.jsonl"
senttool predict citation "$examples/paper.nxml" --model moss-model --cited 10.5555/example.2019.42
