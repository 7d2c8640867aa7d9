"""Rebuilds models/tfidf in under a minute.

    python recipes/tfidf.py DATA OUTPUT

DATA holds athar/ and clinical/. Copy OUTPUT's files into models/tfidf, beside the card. Further options go to
`senttool train citation`: with --compare it prints the cross-validation of every classifier on the same rows.
"""

import argparse
import json
import subprocess
import sys
from itertools import chain
from pathlib import Path

from citation_data import training_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments, more = parser.parse_known_args()
    lines = "".join(json.dumps(row) + "\n" for row in chain(*training_rows(arguments.data).values()))
    options = ["--folds", "5", "--refit", "--language", "en", "--output", arguments.output]
    command = [sys.executable, "-m", "senttool", "train", "citation", *options]
    sys.exit(subprocess.run([*command, *more], input=lines, text=True).returncode)


if __name__ == "__main__":
    main()
