"""`--cluster`, on a Dask cluster on loopback whose workers are real processes."""

import logging
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster
from fake_model import PATIENCE, reviews, wait_until

from senttool import cluster

WORKER = """
import asyncio, sys
import distributed, fake_model, senttool.cluster

async def serve():
    async with distributed.Worker(
        sys.argv[1], nthreads=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", local_directory=sys.argv[2]
    ) as worker:
        await worker.finished()

senttool.cluster.Annotator = fake_model.FakeAnnotator
asyncio.run(serve())
"""


class Loopback:
    def __init__(self, folder):
        self.folder = folder
        self.cluster = LocalCluster(n_workers=0, host="127.0.0.1", processes=True, dashboard_address="127.0.0.1:0")
        self.address = self.cluster.scheduler_address
        self.workers = {}

    def add_worker(self):
        process = subprocess.Popen(
            [sys.executable, "-c", WORKER, self.address, self.folder],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stderr=subprocess.DEVNULL,
        )
        self.workers[process.pid] = process

    def kill(self, pid):
        with self.workers.pop(pid) as process:
            process.kill()

    def close(self):
        for pid in list(self.workers):
            self.kill(pid)
        self.cluster.close()


@pytest.fixture
def loopback(tmp_path):
    loopback = Loopback(tmp_path)
    yield loopback
    loopback.close()
    logging.disable(logging.NOTSET)


@pytest.fixture
def absa(cli, fake):
    return lambda *arguments, **streams: cli("predict", "absa", "--model", fake, *arguments, **streams)


def gated_reviews(gate):
    records = reviews(3000)
    records[2000]["text"] = f"good food GATE:{gate}"
    return records


def worker_at(gate):
    reached = gate.with_suffix(".reached")
    return int(wait_until(lambda: reached.exists() and reached.read_text()))


def test_a_killed_worker_loses_nothing_and_a_late_one_gets_the_model(absa, loopback, tmp_path):
    gate = tmp_path / "gate"

    def replace_the_worker():
        loopback.kill(worker_at(gate))
        gate.touch()
        loopback.add_worker()

    loopback.add_worker()
    with ThreadPoolExecutor(1) as thread, pytest.MonkeyPatch.context() as patch:
        patch.setattr(cluster, "NO_WORKER_SECONDS", PATIENCE)
        replaced = thread.submit(replace_the_worker)
        result = absa("--cluster", loopback.address, stdin=gated_reviews(gate))
        replaced.result()
    assert result.code == 0
    assert result.stdout == absa("--jobs", 1, stdin=gated_reviews(gate)).stdout
    with Client(loopback.address, set_as_default=False) as client:
        [plugins] = client.run(lambda dask_worker: list(dask_worker.plugins)).values()
    assert not [name for name in plugins if name.startswith("senttool")]


def test_losing_every_worker_is_an_error(absa, loopback, tmp_path, monkeypatch):
    gate = tmp_path / "gate"

    def kill_the_worker():
        loopback.kill(worker_at(gate))
        monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)

    loopback.add_worker()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(kill_the_worker)
        result = absa("--cluster", loopback.address, stdin=gated_reviews(gate))
    assert result.code == 2
    assert "no workers" in result.stderr
    assert [record["id"] for record in result.records] == list(range(len(result.records)))


def test_losing_the_scheduler_is_an_error(absa, loopback, monkeypatch):
    monkeypatch.setattr(cluster, "REPLY_SECONDS", 2)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lambda: wait_until(lambda: loopback.cluster.scheduler.tasks) and loopback.cluster.close())
        result = absa("--cluster", loopback.address, stdin=reviews(5))
    assert (result.code, result.stdout) == (2, "")
    assert "scheduler" in result.stderr


@pytest.mark.parametrize("scheme", ["tcp", "tls", "tpc"])
def test_an_address_without_a_scheduler_is_named(absa, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "REPLY_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        result = absa("--cluster", address, stdin=reviews(1))
    logging.disable(logging.NOTSET)
    assert result.code == 2
    assert f"cannot reach a Dask scheduler at {address}" in result.stderr
