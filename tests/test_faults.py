"""Real processes, pipes and signals: what is left when `predict` is stopped, and how it goes on."""

import json
import os
import resource
import select
import signal
import subprocess

import psutil
import pytest
from fake_model import PATIENCE, reviews, start, wait_until, write_model


@pytest.fixture
def launch(fake):
    """Start `predict absa` in a process that is gone after the test."""
    processes = []

    def launch(*arguments, **streams):
        processes.append(start("predict", "absa", "--model", fake, *arguments, **streams))
        return processes[-1]

    yield launch
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def absa(cli, fake):
    return lambda *arguments, **streams: cli("predict", "absa", "--model", fake, "--jobs", 1, *arguments, **streams)


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def whole_ids(output):
    """The ids of an output, which must be whole lines without a gap."""
    assert output == b"" or output.endswith(b"\n")
    ids = [json.loads(line)["id"] for line in output.splitlines()]
    assert ids == list(range(len(ids)))
    return ids


def has_output(process):
    return select.select([process.stdout], [], [], PATIENCE)[0]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_lone_record_is_answered_and_ctrl_c_ends_the_wait(launch, jobs):
    process = launch("--jobs", jobs)
    for record in reviews(2):
        process.stdin.write(json.dumps(record).encode() + b"\n")
        process.stdin.flush()
        assert has_output(process)
        assert json.loads(process.stdout.readline())["id"] == record["id"]
    process.send_signal(signal.SIGINT)
    assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGINT, b"")


def test_a_closed_pipe_is_a_quiet_stop(launch, tmp_path):
    process = launch(save(tmp_path / "in.jsonl", reviews(5000)), "--jobs", 2)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(PATIENCE), process.stderr.read()) == (141, b"")


def test_a_stop_while_stdin_stays_open_is_clean(launch):
    process = launch("--jobs", 1)
    process.stdin.write(b'{"text": "CRASH"}\n')
    process.stdin.flush()
    assert process.wait(PATIENCE) == 2
    assert process.stderr.read().count(b"\n") == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_with_a_stalled_reader_leaves_whole_lines_and_no_workers(launch, tmp_path, stop):
    process = launch(save(tmp_path / "in.jsonl", reviews(5000)), "--jobs", 2)
    assert has_output(process)
    workers = psutil.Process(process.pid).children()
    process.send_signal(stop)
    assert process.wait(PATIENCE) == -stop
    assert 0 < len(whole_ids(process.stdout.read())) < 5000
    assert process.stderr.read() == b""
    assert workers
    wait_until(lambda: all(map(is_gone, workers)))


def test_ctrl_c_lets_a_long_line_reach_its_end(launch, tmp_path):
    records = [{**record, "padding": "x" * 300_000} for record in reviews(10)]
    process = launch(save(tmp_path / "in.jsonl", records), "--jobs", 1)
    assert has_output(process)
    process.send_signal(signal.SIGINT)
    assert whole_ids(process.stdout.read())
    assert process.wait(PATIENCE) == -signal.SIGINT


def test_a_busy_worker_dies_with_its_parent(launch, tmp_path):
    records = [{"text": f"HANG GATE:{tmp_path}/gate"}, *reviews(1000)]
    (tmp_path / "gate").touch()
    process = launch(save(tmp_path / "in.jsonl", records), "--jobs", 2)
    reached = tmp_path / "gate.reached"
    worker = psutil.Process(int(wait_until(lambda: reached.exists() and reached.read_text())))
    assert worker.pid != process.pid
    process.kill()
    wait_until(lambda: is_gone(worker))


@pytest.mark.parametrize(("word", "message"), [("DIE", "killed by signal 9"), ("CRASH", "ZeroDivisionError")])
def test_a_failed_worker_is_an_error_and_leaves_no_gap(absa, monkeypatch, word, message):
    monkeypatch.delenv("SENTTOOL_DEBUG")
    records = reviews(2000)
    records[1000]["text"] = word
    result = absa("--jobs", 2, stdin=records)
    assert result.code == 2
    assert message in result.stderr
    assert 0 < len(whole_ids(result.stdout_bytes)) <= 1000


def test_a_full_disk_leaves_whole_lines_that_can_be_resumed(launch, absa, tmp_path):
    source, output = save(tmp_path / "in.jsonl", reviews(500)), tmp_path / "out.jsonl"
    process = launch(
        source, "--output", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))
    )
    assert process.wait(PATIENCE) == 2
    assert b"Make room" in process.stderr.read()
    assert 0 < len(whole_ids(output.read_bytes())) < 500
    assert absa(source, "--output", output, "--resume").code == 0
    assert output.read_bytes() == absa(source).stdout_bytes


def test_stdout_must_not_be_an_input(launch, tmp_path):
    source = save(tmp_path / "in.jsonl", reviews(2))
    with source.open("ab") as appended:
        process = launch(source, stdout=appended)
    assert process.wait(PATIENCE) == 2
    assert whole_ids(source.read_bytes()) == [0, 1]


def test_a_killed_run_is_resumed_without_a_gap_or_a_repeat(launch, absa, tmp_path):
    records = reviews(2000)
    records[3]["text"] = {"not": "text"}
    records[1500]["text"] = f"GATE:{tmp_path}/gate"
    source, output = save(tmp_path / "in.jsonl", records), tmp_path / "out.jsonl"
    process = launch(source, "--output", output, "--jobs", 1, stderr=subprocess.DEVNULL)
    wait_until(lambda: output.exists() and output.stat().st_size > 100_000)
    process.kill()
    process.wait()
    (tmp_path / "gate").touch()
    os.truncate(output, 100_000)
    assert "--resume" in absa(source, "--output", output).stderr
    resumed = absa(source, "--output", output, "--resume")
    assert resumed.code == 1
    assert "1 of 2,000 records" in resumed.stderr
    assert output.read_bytes() == absa(source).stdout_bytes
    assert list(tmp_path.glob("out*")) == [output]


@pytest.fixture
def unfinished(absa, tmp_path, monkeypatch):
    """Run into out.jsonl, and fail at the 500th record."""
    monkeypatch.delenv("SENTTOOL_DEBUG")
    monkeypatch.chdir(tmp_path)

    def unfinished(*arguments, **streams):
        def fail_late(text):
            assert "visit 500." not in text

        with monkeypatch.context() as patch:
            patch.setattr("fake_model._obey", fail_late)
            assert absa(*arguments, "--output", "out.jsonl", **streams).code == 2
        assert whole_ids((tmp_path / "out.jsonl").read_bytes())
        return tmp_path / "out.jsonl"

    return unfinished


def test_resuming_judges_only_what_is_missing(absa, unfinished, monkeypatch):
    output = unfinished(stdin=reviews(600))
    done, judged = len(whole_ids(output.read_bytes())), []
    monkeypatch.setattr("fake_model._obey", judged.append)
    assert absa("--output", output, "--resume", stdin=reviews(600)).code == 0
    assert (len(judged), len(whole_ids(output.read_bytes()))) == (600 - done, 600)


def test_resuming_is_refused_after_any_change(absa, unfinished, fake, tmp_path):
    source = save(tmp_path / "in.jsonl", reviews(600))
    output = unfinished(source)
    before = output.read_bytes()
    assert "the options changed" in absa(source, "--output", output, "--resume", "--explain").stderr
    save(source, reviews(601))
    assert "the input changed" in absa(source, "--output", output, "--resume").stderr
    save(source, reviews(600))
    write_model(fake, seed=1)
    refused = absa(source, "--output", output, "--resume")
    assert refused.code == 2
    assert "the model changed" in refused.stderr
    assert output.read_bytes() == before


@pytest.mark.parametrize("records", [reviews(600)[::-1], reviews(3)], ids=["other", "shorter"])
def test_piped_input_is_checked_line_by_line(absa, unfinished, records):
    output = unfinished(stdin=reviews(600))
    before = output.read_bytes()
    assert "cannot resume" in absa("--output", output, "--resume", stdin=records).stderr
    assert output.read_bytes() == before


def test_a_file_without_saved_state_is_checked_by_judging_again(absa, fake, tmp_path):
    output = tmp_path / "out.jsonl"
    assert absa("--output", output, "--resume", stdin=reviews(50)).code == 0
    finished = output.read_bytes()
    for size in (len(finished), 1000):
        os.truncate(output, size)
        assert absa("--output", output, "--resume", stdin=reviews(50)).code == 0
        assert output.read_bytes() == finished
    write_model(fake, calibration={"temperature": 2, "bias": [0] * 4})
    assert absa("--output", output, "--resume", stdin=reviews(50)).code == 2
    assert output.read_bytes() == finished


def test_two_runs_cannot_write_one_file(launch, absa, tmp_path):
    output = tmp_path / "out.jsonl"
    process = launch("--output", output, "--jobs", 1)
    process.stdin.write(json.dumps(reviews(1)[0]).encode() + b"\n")
    process.stdin.flush()
    wait_until(lambda: output.exists() and output.read_bytes())
    assert "still writing" in absa("--output", output, "--resume", stdin=reviews(5)).stderr
    assert whole_ids(output.read_bytes()) == [0]
