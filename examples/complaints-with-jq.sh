#!/usr/bin/env bash
# List each complaint as a tab-separated line: the review's id, the aspect and the model's confidence.
set -euo pipefail
examples=$(dirname "$0")

senttool predict absa --aspect < "$examples/reviews.jsonl" |
  jq -r '.id as $id | .prediction[] | select(.polarity == "negative" and .term) | [$id, .term, .confidence] | @tsv'
