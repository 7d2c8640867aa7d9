"""Times a whole process, and finds its peak memory. Needs a Unix."""

import filecmp
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path | int]

# A child's peak memory starts at that of its parent, so each command is started from this tiny one.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_REPEAT_SECONDS = 2.5
_SAMPLE_SECONDS = 0.25
MEGABYTE = 1e6


@dataclass
class Times:
    seconds: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        if len(self.seconds) == 1:
            return f"{self.median:.2f} (1 run)"
        return f"{self.median:.2f} ({min(self.seconds):.2f}–{max(self.seconds):.2f}, {len(self.seconds)} runs)"


@dataclass
class Measurement:
    """`peak` is the bytes of the largest process. `output` holds stdout."""

    times: Times
    peak: int
    output: Path

    def has_same_output(self, other: "Measurement") -> bool:
        return filecmp.cmp(self.output, other.output, shallow=False)


@dataclass
class Footprint:
    """Peak bytes of the main process, of the largest worker and of all together, and the main one's CPU seconds."""

    main: int = 0
    worker: int = 0
    total: int = 0
    main_seconds: float = 0.0


class Runner:
    """Runs commands as a user's install would: with compiled bytecode, and no limit on threads."""

    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder, self.repeats = folder, repeats
        self._environment = {name: value for name, value in os.environ.items() if name not in _THREAD_LIMITS}
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._measured: dict[tuple[str, ...], Measurement] = {}

    def measure(self, command: Command, *, at_least: int = 1) -> Measurement:
        """Run a command `at_least` times, and a quick one up to `repeats` times. Earlier runs of it count."""
        key = tuple(map(str, command))
        output = self.folder / f"output-{len(self._measured)}.jsonl"
        result = self._measured.setdefault(key, Measurement(Times([]), 0, output))
        runs = result.times.seconds
        while len(runs) < min(at_least, self.repeats) or (len(runs) < self.repeats and sum(runs) < _REPEAT_SECONDS):
            seconds, peak = self._run(key, result.output, subprocess.Popen.wait)
            runs.append(seconds)
            result.peak = max(result.peak, peak)
        return result

    def output_of(self, command: Command) -> str:
        """Run a command once, untimed."""
        self._run(command, self.folder / "untimed", subprocess.Popen.wait)
        return (self.folder / "untimed").read_text(encoding="utf-8")

    def footprint(self, command: Command) -> Footprint:
        """Run a command once, and sample the memory of each of its processes."""
        found = Footprint()

        def watch(launcher: subprocess.Popen) -> None:
            while launcher.poll() is None:
                with suppress(psutil.Error, ValueError):  # a process has not begun, or has just ended
                    [main] = psutil.Process(launcher.pid).children()
                    own, workers = main.memory_info().rss, [child.memory_info().rss for child in main.children()]
                    found.main, found.worker = max(found.main, own), max([found.worker, *workers])
                    found.total, found.main_seconds = max(found.total, own + sum(workers)), sum(main.cpu_times()[:2])
                time.sleep(_SAMPLE_SECONDS)

        self._run(command, Path(os.devnull), watch)
        return found

    def _run(self, command: Command, output: Path, wait: Callable[[subprocess.Popen], object]) -> tuple[float, int]:
        report, messages = self.folder / "report", self.folder / "messages"
        words = [*map(str, command)]
        with output.open("wb") as stdout, messages.open("wb") as stderr:
            launcher = subprocess.Popen(
                [sys.executable, "-S", "-c", _LAUNCHER, report, *words],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=self._environment,
            )
            wait(launcher)
        if launcher.returncode:
            raise RuntimeError(f"{' '.join(words)} failed:\n{messages.read_text(errors='replace')[-2000:]}")
        seconds, peak = report.read_text().split()
        return float(seconds), int(peak)
