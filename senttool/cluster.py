"""A pool on an existing Dask cluster. Import this module only where Dask is installed."""

import asyncio
import pickle
import shutil
import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, Security, WorkerPlugin, connect, get_worker

from senttool.annotator import Annotator, Settings
from senttool.bundle import Bundle
from senttool.errors import SenttoolError, UsageError
from senttool.version import VERSION

REPLY_SECONDS = 10
NO_WORKER_SECONDS = 20
"""Long enough for Dask to restart a worker that died."""
_POLL_SECONDS = 1
_SAME_INSTALL = f"The scheduler and every worker need senttool {VERSION} installed."


class ModelPlugin(WorkerPlugin):
    """Carries the model to each worker once. Unlike scattered data, it also reaches workers that join later."""

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        self.name = f"senttool-{uuid.uuid4().hex}"
        self.version = VERSION
        self.meta, self.settings = bundle.meta, settings
        self.files = {name: bundle.file(name).read_bytes() for name in bundle.meta["files"]}

    def setup(self, worker: Any) -> None:
        self.folder = Path(worker.local_directory, self.name)
        self.folder.mkdir(exist_ok=True)
        for name, content in self.files.items():
            (self.folder / name).write_bytes(content)
        self.files = {}
        self.per_thread = threading.local()

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def annotator(self) -> Annotator:
        if self.version != VERSION:
            raise UsageError(f"a worker has senttool {VERSION}, not {self.version}. Install the same on every machine.")
        if not hasattr(self.per_thread, "annotator"):
            self.per_thread.annotator = Annotator(Bundle(self.folder, self.meta), self.settings)
        return self.per_thread.annotator


class ClusterPool:
    """Dask runs a dead worker's batches again elsewhere, so only the loss of every worker stops the stream."""

    def __init__(self, address: str, bundle: Bundle, settings: Settings) -> None:
        self._address = address
        self._plugin = ModelPlugin(bundle, settings)
        try:
            _probe(address)
            self._client = Client(address, timeout=REPLY_SECONDS, set_as_default=False)
        except Exception as error:  # Dask has no one error for a bad address
            raise UsageError(
                f"cannot reach a Dask scheduler at {address} ({error}). Give its address, such as tcp://HOST:8786."
            ) from error
        self._executor = self._client.get_executor(pure=False)
        self._polled = self._workers_seen = time.monotonic()
        self._lost = False
        try:
            self._client.register_plugin(self._plugin)
            self.slots = max(1, self._count_threads())
        except Exception as error:
            self.close()
            raise SenttoolError(f"cannot send the model to {address} ({error}). {_SAME_INSTALL}") from error

    def submit(self, payloads: list[Any]) -> Future[list[Any]]:
        answers: Future[list[Any]] = Future()
        try:
            # As bytes, because Dask would search a list's every element for tasks.
            remote = self._executor.submit(senttool_predict, self._plugin.name, pickle.dumps(payloads))
        except Exception as error:
            raise self._lose_scheduler() from error
        remote.add_done_callback(partial(self._deliver, answers))
        return answers

    def check(self) -> None:
        now = time.monotonic()
        if now - self._polled < _POLL_SECONDS:
            return
        threads, was_waiting = self._count_threads(), now - self._polled < REPLY_SECONDS
        self._polled, self.slots = now, max(1, threads)
        if threads or not was_waiting:
            self._workers_seen = now
        elif now - self._workers_seen >= NO_WORKER_SECONDS:
            raise SenttoolError(
                f"the cluster at {self._address} has had no workers for {NO_WORKER_SECONDS} seconds, "
                "so the output is incomplete. Start some, and run again."
            )

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            if not self._lost:
                self._client.unregister_worker_plugin(self._plugin.name)
        with suppress(Exception):
            self._client.close(timeout=1 if self._lost else REPLY_SECONDS)

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads(callback_timeout=REPLY_SECONDS).values())
        except Exception as error:
            raise self._lose_scheduler() from error

    def _deliver(self, answers: Future[list[Any]], remote: Future[bytes]) -> None:
        if remote.cancelled():
            answers.set_exception(self._lose_scheduler())
        elif (error := remote.exception()) is None:
            answers.set_result(pickle.loads(remote.result()))
        elif isinstance(error, SenttoolError):
            answers.set_exception(error)
        else:
            remedy = "They may need more memory." if isinstance(error, KilledWorker) else _SAME_INSTALL
            cause = f"{type(error).__name__}: {error}"
            answers.set_exception(SenttoolError(f"the workers at {self._address} failed ({cause}). {remedy}"))

    def _lose_scheduler(self) -> SenttoolError:
        self._lost = True
        return SenttoolError(f"lost the scheduler at {self._address}, so the output is incomplete. Restart it.")


def _probe(address: str) -> None:
    """Try the address before a client does: one that fails to start may hang when it is collected."""

    async def connect_and_close() -> None:
        connection = await connect(address, REPLY_SECONDS, **Security().get_connection_args("client"))
        await connection.close()

    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
        thread.submit(asyncio.run, connect_and_close()).result()


def senttool_predict(plugin_name: str, questions: bytes) -> bytes:
    """The task that runs on a worker. Dask's dashboard shows it under this name."""
    plugin: Any = get_worker().plugins[plugin_name]
    return pickle.dumps(plugin.annotator()(pickle.loads(questions)))
