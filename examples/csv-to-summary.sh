#!/usr/bin/env bash
# Turn a CSV of reviews into summary.html: topics for each product, with the complaints first.
set -euo pipefail
examples=$(dirname "$0")

senttool predict absa "$examples/reviews.csv" |
  senttool summarize --groups "$examples/groups.txt" --by product --sort negative --output summary.html
