"""The fast runtime: the int8 export on one CPU thread.

Int8 takes its scale from the whole input, so each call holds one sentence: no answer depends on its neighbours.
"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from senttool.atp import files
from senttool.atp.engine import Answer, Encoded, Question
from senttool.atp.passages import Forms
from senttool.atp.pieces import Pieces
from senttool.bundle import Bundle


class OnnxEngine:
    sentences_at_once = 64

    def __init__(self, bundle: Bundle) -> None:
        self._pieces = Pieces(bundle.file(files.TOKENIZER).read_text(encoding="utf-8"))
        self._reader = _session(bundle, files.READER_GRAPH)
        self._judge = _session(bundle, files.JUDGE_GRAPH)

    def encode(self, sentences: Sequence[Forms]) -> list[Encoded]:
        inputs = [
            {"ids": np.array([ids], np.int64), "firsts": np.array([firsts], np.int64)}
            for ids, firsts in map(self._pieces.encode, sentences)
        ]
        return [Encoded(*self._reader.run(None, sentence)) for sentence in inputs]

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        answers = []
        for states, bounds, tree in questions:
            inputs = {"states": states, "bounds": np.array(bounds, np.int64)}
            if tree is not None:
                inputs["tree"] = tree
            answers.append(Answer(*self._judge.run(None, inputs)))
        return answers


def _session(bundle: Bundle, name: str) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # errors arrive as exceptions
    return onnxruntime.InferenceSession(bundle.file(name), options, providers=["CPUExecutionProvider"])
