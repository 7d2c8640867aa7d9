"""A model that needs no loading, for tests of the stream. Run as a script, this is senttool with that model.

Words in a text steer it: HANG never returns, DIE kills its process, CRASH raises, and GATE:path waits for that file.
"""

import os
import re
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

from senttool import annotator, predictor
from senttool.backend import Judgement
from senttool.bundle import write_meta
from senttool.records import LABELS
from senttool.words import split_words

ASPECTS = re.compile(r"\b(?:food|service|battery|screen)\b", re.IGNORECASE)
PATIENCE = 60
"""Seconds after which a test gives up on something that should be immediate."""


class FakeBackend:
    def __init__(self, bundle, device="cpu"):
        self.classes = len(bundle.labels)

    def judge(self, requests, *, explain=False, aspect_threshold=None):
        return [self._judge(text, spans, explain, aspect_threshold or 0) for text, spans in requests]

    def _judge(self, text, spans, explain, threshold):
        _obey(text)
        confidence = None
        if spans is None:
            confidence = 0.75
            spans = [match.span() for match in ASPECTS.finditer(text) if confidence >= threshold]
        attention = [(start, end, 1 / 3) for start, end in split_words(text)] if explain else None
        return [Judgement(span, self._logits(text, span), attention, None, confidence) for span in spans]

    def _logits(self, text, span):
        noise = zlib.crc32(ascii((text, span)).encode()) / 2**33
        return [4.0 * ("good" in text), 4.0 * ("bad" in text), 0.1 + noise, 0.0][: self.classes]


class FakeAnnotator(annotator.Annotator):
    """Workers unpickle this class by name, and so get the fake too."""

    def __init__(self, bundle, settings, device="cpu", backend=None):
        super().__init__(bundle, settings, device, FakeBackend(bundle))


def _obey(text):
    if gate := re.search(r"GATE:(\S+)", text):
        Path(f"{gate[1]}.reached").write_text(str(os.getpid()))
        wait_until(Path(gate[1]).exists)
    if "HANG" in text:
        time.sleep(10 * PATIENCE)
    if "DIE" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "CRASH" in text:
        raise ZeroDivisionError("as asked")


def write_model(folder, task="absa", **meta):
    folder.mkdir(exist_ok=True)
    (folder / "weights").write_bytes(b"none")
    defaults = {"task": task, "backend": "atp", "labels": list(LABELS[task]), "settings": {}, "language": "en"}
    return write_meta(folder, {**defaults, **meta})


def reviews(count):
    return [{"id": at, "text": f"The food was {('good', 'bad')[at % 2]} on visit {at}."} for at in range(count)]


def start(*arguments, **streams):
    """Start senttool, with the fake model, in a process of its own."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, __file__, *map(str, arguments)], **{**pipes, **streams})


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


if __name__ == "__main__":
    import fake_model

    from senttool.cli.main import main

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background inherits "ignore"
    predictor.Annotator = fake_model.FakeAnnotator
    main()
