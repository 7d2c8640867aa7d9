#!/usr/bin/env bash
# Adapt the shipped aspect model to bicycle reviews, and use the result. Needs the torch extra.
set -euo pipefail
examples=$(dirname "$0")

senttool train absa "$examples/labelled-reviews.csv" --epochs 2 --output bicycle-model
echo "The brakes squeal, but the frame is stiff." |
  senttool predict absa --model bicycle-model --aspect brakes --aspect frame
