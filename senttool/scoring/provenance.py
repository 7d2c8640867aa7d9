"""What a score rests on: a hash of the gold data, and the texts that the model was trained on."""

import hashlib
import json
import marshal
from typing import Any

from senttool.bundle import META_FILE, SHIPPED, Bundle, shipped_path
from senttool.records import Task
from senttool.scoring.cases import Case
from senttool.seen import Seen, text_hash

SAMPLE = 2_000
_PLAIN_MARSHAL = 2
"""The last version of the format in which equal values always give equal bytes."""


class Provenance:
    """Watches the cases of a run. `bundle` is the model, if it is known.

    Records do not say which model predicted them. A sample of their texts is then looked up in the default model.
    """

    def __init__(self, bundle: Bundle | None) -> None:
        self._seen = Seen(bundle) if bundle else None
        self._digest = hashlib.sha256()
        self._sample: list[set[int]] = []
        self._records = self._seen_records = 0

    def add(self, case: Case) -> None:
        hashed: list[Any] = []
        for text in case.texts:
            hashed.append(text.text)
        for gold in case.gold:
            hashed += gold.term, gold.span, gold.label
        self.add_to_hash(hashed)
        if self._seen is not None:
            self._records += 1
            self._seen_records += any(text in self._seen for _, text in case.texts if text)
        elif len(self._sample) < SAMPLE:
            self._sample.append({text_hash(text) for _, text in case.texts if text})

    def add_to_hash(self, values: list[Any]) -> None:
        self._digest.update(marshal.dumps(values, _PLAIN_MARSHAL))

    @property
    def data_hash(self) -> str:
        return self._digest.hexdigest()[:12]

    def seen(self, task: Task) -> dict[str, Any]:
        """How many `records`, `of` how many that were looked up, hold a training text, and in which `model`."""
        if self._seen is not None:
            return {"records": self._seen_records, "of": self._records}
        name = SHIPPED[task][0]
        meta = shipped_path(name) / META_FILE
        # Not `open_bundle`, which would read all the weights to check them.
        hashes = Seen(Bundle(meta.parent, json.loads(meta.read_bytes()))).hashes if meta.is_file() else set()
        seen = sum(not texts.isdisjoint(hashes) for texts in self._sample)
        return {"records": seen, "of": len(self._sample), "model": name}
