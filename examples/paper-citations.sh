#!/usr/bin/env bash
# Rank the works that a paper cites, with the most criticised first. Give your own JATS or TEI files, or none.
set -euo pipefail
examples=$(dirname "$0")

senttool predict citation "${@:-$examples/paper.nxml}" | senttool summarize --sort negative
