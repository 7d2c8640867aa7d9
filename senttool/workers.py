"""Pools on this machine: this process itself, or worker processes.

Workers are fresh interpreters that speak pickle over their pipes. Unlike those of `multiprocessing`, they never import
the caller's script, and one that dies takes no shared lock with it.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from senttool.cores import usable_cores
from senttool.errors import SenttoolError
from senttool.ordered import Handler, Pool, PoolOpener

Job = Callable[[], Handler]
"""Builds a handler, once in each worker. It must be picklable: a class, say, or a `partial` of one."""

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def local_pool(job: Job, jobs: int | None, here: Job | None = None) -> PoolOpener:
    """Run `job` in `jobs` processes, None being one per usable core.

    If that is one, or the input is small, run it in this process instead, or `here` if given.
    """

    def open_pool(is_small: Callable[[], bool]) -> Pool:
        count = jobs or usable_cores()
        return InlinePool(here or job) if count == 1 or is_small() else ProcessPool(job, count)

    return open_pool


class InlinePool:
    slots = 1

    def __init__(self, job: Job) -> None:
        self._handler = job()

    def submit(self, payloads: list[Any]) -> Future[list[Any]]:
        future: Future[list[Any]] = Future()
        future.set_result(self._handler(payloads))
        return future

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass


class ProcessPool:
    """A thread for each worker. A worker starts only when the others are busy."""

    def __init__(self, job: Job, slots: int) -> None:
        self.slots = slots
        self._job = job
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix="senttool-worker")
        self._workers: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._closed = False
        self._idle.append(self._start_worker())  # loads the model while the first record is awaited

    def submit(self, payloads: list[Any]) -> Future[list[Any]]:
        return self._threads.submit(self._run, payloads)

    def check(self) -> None:
        pass

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def _start_worker(self) -> "_Worker":
        self._workers.append(_Worker(self._job))
        return self._workers[-1]

    def _run(self, payloads: list[Any]) -> list[Any]:
        with self._lock:
            if self._closed:
                return []
            worker = self._idle.pop() if self._idle else self._start_worker()
        results = worker.run(payloads)
        with self._lock:
            self._idle.append(worker)
        return results


class _Worker:
    def __init__(self, job: Job) -> None:
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", "senttool.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C reaches only the parent, which then stops its workers
        )
        self._send(job)

    def run(self, payloads: list[Any]) -> list[Any]:
        self._send(payloads)
        try:
            reply = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            status = self.process.wait()
            how = f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
            raise SenttoolError(
                f"a worker process {how}, so the output is incomplete. If memory ran out, use fewer --jobs."
            ) from None
        if isinstance(reply, BaseException):
            raise reply
        return list(reply)

    def close(self) -> None:
        with suppress(BrokenPipeError), self.process:
            pass

    def _send(self, message: Any) -> None:
        with suppress(BrokenPipeError):  # the next read reports the death
            self.process.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            self.process.stdin.flush()
