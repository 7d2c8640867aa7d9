"""Fixtures that every test file may use."""

import json
import os
import sys
import tempfile
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

import pytest

from senttool.cli.main import run


@dataclass
class Result:
    """What a user sees of a command."""

    code: int
    stdout_bytes: bytes
    stderr: str

    @property
    def stdout(self):
        return self.stdout_bytes.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout_bytes.splitlines()]


@pytest.fixture
def cli(monkeypatch):
    """Run senttool in this process: `cli("predict", "absa", stdin=...)` gives a `Result`.

    `stdin` is text, bytes, or a list of records to send as JSONL. `terminal` names the streams that are terminals,
    as in `terminal=["stdout"]`.
    """
    monkeypatch.setenv("SENTTOOL_DEBUG", "1")

    def invoke(*arguments, stdin=b"", terminal=()):
        if isinstance(stdin, list):
            stdin = "".join(json.dumps(record) + "\n" for record in stdin)
        captured = {"stdin": stdin.encode() if isinstance(stdin, str) else stdin}
        with ExitStack() as stack:
            patch = stack.enter_context(monkeypatch.context())
            for name in ("stdin", "stdout", "stderr"):
                descriptor = stack.enter_context((_terminal if name in terminal else _file)(captured, name))
                mode = "r" if name == "stdin" else "w"
                stream = open(descriptor, mode, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
                if name != "stdin":
                    stack.callback(stream.flush)
                patch.setattr(sys, name, stream)
            code = run([str(argument) for argument in arguments])
        return Result(code, captured["stdout"], captured["stderr"].decode())

    return invoke


@contextmanager
def _file(captured, name):
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(captured.get(name, b""))
        file.seek(0)
        yield file.fileno()
        file.seek(0)
        captured[name] = file.read()


@contextmanager
def _terminal(captured, name):
    screen, device = os.openpty()
    tty.setraw(device)

    def read_screen():
        shown = b""
        with suppress(OSError):  # raised once the device is closed
            while chunk := os.read(screen, 65536):
                shown += chunk
        return shown

    with ThreadPoolExecutor(1) as thread:
        shown = thread.submit(read_screen)
        try:
            yield device
        finally:
            os.close(device)
    os.close(screen)
    captured[name] = shown.result()


@pytest.fixture
def fake(monkeypatch, tmp_path):
    """The folder of an aspect model, while every prediction comes from `fake_model`."""
    import fake_model

    monkeypatch.setattr("senttool.predictor.Annotator", fake_model.FakeAnnotator)
    monkeypatch.setattr("senttool.api.load_backend", fake_model.FakeBackend)
    return fake_model.write_model(tmp_path / "fake-model").path
