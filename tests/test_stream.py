"""The ordered queue: order, bounds and promptness."""

import itertools
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fake_model import PATIENCE, reviews, wait_until
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from senttool import ordered, workers
from senttool.cores import usable_cores
from senttool.errors import InputError
from senttool.ordered import Work, map_in_order
from senttool.records import Record

both_intakes = pytest.mark.parametrize("prompt", [True, False])


class ThreadPool:
    """Doubles each payload, after `pause` has seen its batch."""

    def __init__(self, pause=lambda payloads: None, slots=3):
        self.slots, self.pause, self.threads = slots, pause, ThreadPoolExecutor(slots)

    def __call__(self, is_small):
        return self

    def submit(self, payloads):
        return self.threads.submit(lambda: self.pause(payloads) or [2 * payload for payload in payloads])

    def check(self):
        pass

    def close(self):
        self.threads.shutdown(wait=False)


def work(number, padding=""):
    return Work(Record({"n": number, "padding": padding}), number, 10)


def settled(read):
    """The value of `read` once it has stopped changing."""
    last = None
    while last != (last := read()):
        time.sleep(0.1)
    return last


@both_intakes
def test_results_keep_their_order_when_batches_finish_out_of_order(prompt):
    chance = random.Random(0)
    works = [Work(Record({"n": n}), None if n % 7 == 0 else n, chance.randrange(200)) for n in range(600)]
    pool = ThreadPool(lambda payloads: time.sleep(sum(payloads) % 4 / 1000))
    results = [(record.fields["n"], result) for record, result in map_in_order(works, pool, 500, prompt=prompt)]
    assert results == [(n, None if n % 7 == 0 else 2 * n) for n in range(600)]


@both_intakes
@pytest.mark.parametrize(("padding", "limit"), [("", 300), ("x" * 8_000_000, 12)], ids=["small", "large"])
def test_a_stalled_reader_stops_the_intake(prompt, padding, limit):
    pulled = []
    endless = (pulled.append(n) or work(n, padding) for n in itertools.count())
    with closing(map_in_order(endless, ThreadPool(), 300, prompt=prompt)) as results:
        next(results)
        assert 1 <= settled(lambda: len(pulled)) <= limit


def test_a_slow_batch_does_not_let_the_others_run_away():
    release, pulled = threading.Event(), []
    pool = ThreadPool(lambda payloads: 0 in payloads and not release.wait(PATIENCE))
    endless = (pulled.append(n) or work(n) for n in itertools.count())
    with closing(map_in_order(endless, pool, 300)) as results, ThreadPoolExecutor(1) as consumer:
        first = consumer.submit(next, results)
        wait_until(lambda: pulled)
        ahead = settled(lambda: len(pulled))
        release.set()
        assert first.result()[1] == 0
    assert ahead <= 300


def test_a_slow_writer_gets_each_answer_before_its_next_record():
    answered = threading.Semaphore(0)

    def one_at_a_time():
        for n in range(5):
            yield work(n)
            assert answered.acquire(timeout=PATIENCE)

    results = [answered.release() or result for _, result in map_in_order(one_at_a_time(), ThreadPool(), 10**6)]
    assert results == [0, 2, 4, 6, 8]


@both_intakes
def test_a_failing_input_is_reported_after_the_records_before_it(prompt):
    def failing():
        yield from map(work, range(50))
        raise InputError("gone")

    results = []
    with pytest.raises(InputError, match="gone"):
        results.extend(map_in_order(failing(), ThreadPool(), 300, prompt=prompt))
    assert len(results) == 50


def test_the_reading_thread_ends_with_its_consumer():
    before = set(threading.enumerate())
    with closing(map_in_order(map(work, itertools.count()), ThreadPool(), 300)) as results:
        next(results)
    assert wait_until(lambda: set(threading.enumerate()) <= before)


def test_a_small_input_starts_no_workers(cli, fake, monkeypatch):
    monkeypatch.setattr(ordered, "_SMALL_INPUT_SECONDS", PATIENCE)
    monkeypatch.setattr(workers, "ProcessPool", None)
    assert len(cli("predict", "absa", "--model", fake, "--jobs", 8, stdin=reviews(20)).records) == 20


def test_workers_give_the_same_bytes(cli, fake):
    lines = [json.dumps(record) if record["id"] % 100 else "{broken" for record in reviews(3000)]
    one, three = (cli("predict", "absa", "--model", fake, "--jobs", jobs, stdin="\n".join(lines)) for jobs in (1, 3))
    assert (one.code, one.stdout, one.stderr) == (three.code, three.stdout, three.stderr)
    assert [record.get("id") for record in three.records] == [n if n % 100 else None for n in range(3000)]


WORDS = st.sampled_from(["food", "Foods", "service", "good", "bad", "é", "e\u0301", "😀", "\n", "\u2028", '"', "."])
TEXTS = st.lists(WORDS, max_size=8).map(" ".join) | st.text(max_size=12) | st.none()
RECORDS = st.fixed_dictionaries(
    {"text": TEXTS, "id": st.integers(-(10**25), 10**25)},
    optional={"aspects": st.lists(st.sampled_from(["food", "é", "wine"]), max_size=3), "extra": st.lists(st.text())},
)


@settings(max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(RECORDS, max_size=12), st.randoms(), st.integers(1, 400))
def test_order_and_batching_change_nothing(cli, fake, monkeypatch, records, chance, batch):
    command = ["predict", "absa", "--model", fake, "--aspect", "--explain", "--jobs", 1]
    whole = cli(*command, stdin=records)
    assert whole.code == 0
    for record, out in zip(records, whole.records, strict=True):
        assert {key: out[key] for key in record} == record
        for item in out["prediction"]:
            assert item["term"] is None or record["text"][item["start"] : item["end"]] == item["term"]
    order = chance.sample(range(len(records)), len(records))
    with monkeypatch.context() as patch:
        patch.setattr("senttool.predictor._NETWORK_BATCH", batch)
        shuffled = cli(*command, stdin=[records[at] for at in order])
    assert shuffled.stdout_bytes.splitlines() == [whole.stdout_bytes.splitlines()[at] for at in order]


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/pod/box", {"pod/cpu.max": "300000 100000", "pod/box/cpu.max": "max 100000"}, 3),
        ("3:cpu,cpuacct:/outside", {"cpu,cpuacct/cpu.cfs_quota_us": "50", "cpu,cpuacct/cpu.cfs_period_us": "100"}, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_usable_cores_obey_a_container(tmp_path, monkeypatch, membership, files, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(16), raising=False)
    for name, content in {
        "proc/self/cgroup": membership,
        **{f"sys/fs/cgroup/{k}": v for k, v in files.items()},
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    assert usable_cores(tmp_path) == cores
