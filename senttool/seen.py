"""The hashes by which a model knows its training texts."""

import hashlib
import struct
from collections.abc import Iterable
from pathlib import Path

from senttool.bundle import Bundle

SEEN_FILE = "seen.bin"
_HASH = struct.Struct("<Q")


def text_hash(text: str) -> int:
    """A 64-bit hash that ignores letter case and white space. Saved models hold these: it must never change."""
    squeezed = "".join(text.casefold().split()).encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.blake2b(squeezed, digest_size=_HASH.size).digest(), "little")


class Seen:
    """The texts that a model was trained on: `text in Seen(bundle)`."""

    def __init__(self, bundle: Bundle) -> None:
        data = bundle.file(SEEN_FILE).read_bytes() if bundle.has(SEEN_FILE) else b""
        if len(data) % _HASH.size:
            raise bundle.damaged(f"{SEEN_FILE} is cut short")
        self.hashes = {value for (value,) in _HASH.iter_unpack(data)}

    def __contains__(self, text: str) -> bool:
        return text_hash(text) in self.hashes


def write_seen(folder: Path, texts: Iterable[str], inherit: Bundle | None = None) -> None:
    """Save the hashes of `texts`, and those of the model that training started from."""
    hashes = set(map(text_hash, texts)) | (Seen(inherit).hashes if inherit else set())
    (folder / SEEN_FILE).write_bytes(b"".join(map(_HASH.pack, sorted(hashes))))


def count_seen(bundle: Bundle, texts: Iterable[str]) -> int:
    """How many of `texts` the model was trained on."""
    seen = Seen(bundle)
    return sum(text in seen for text in texts)
