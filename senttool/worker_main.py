"""A worker process: reads a job and then batches from stdin, and writes each batch's results or error to stdout."""

import os
import pickle
import sys
import threading
from functools import cache
from queue import SimpleQueue
from typing import Any

from senttool.errors import SenttoolError


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints must not reach the pipe
    build_handler = cache(pickle.load(sys.stdin.buffer))
    batches: SimpleQueue[list[Any]] = SimpleQueue()
    threading.Thread(target=_receive, args=(batches,), daemon=True).start()
    while True:
        try:
            reply = build_handler()(batches.get())
        except (SenttoolError, MemoryError) as error:
            reply = error
        except Exception as error:  # a library's own kind of error may not survive pickling
            reply = RuntimeError(f"in a worker, {type(error).__name__}: {error}")
        replies.write(pickle.dumps(reply, pickle.HIGHEST_PROTOCOL))
        replies.flush()
        if isinstance(reply, Exception):
            return


def _receive(batches: SimpleQueue[list[Any]]) -> None:
    """Stdin ends when the parent does, however it dies. Then stop, even in the middle of a batch."""
    try:
        while True:
            batches.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(1)  # the parent does the reporting
