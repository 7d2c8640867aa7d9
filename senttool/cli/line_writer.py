"""A byte stream that is prompt, bounded, and never ends in half a line."""

import errno
import io
import os
import select
import stat
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from senttool.errors import SenttoolError

CLOSED_PIPE = 141
"""The exit status that shells give to a filter whose reader has gone."""
_BUFFER_BYTES = 256 * 1024
_ATOMIC_PIPE_BYTES = getattr(select, "PIPE_BUF", 512)
_GRACE_SECONDS = 5


class LineWriter(io.BufferedIOBase):
    """Writes from a thread, so that lines leave at once without a system call for each.

    Signals interrupt only the main thread, so what one `write` was given goes out whole or not at all.
    `open_descriptor` is called at the first write: a command that fails before it leaves the destination untouched.
    """

    def __init__(self, name: str, open_descriptor: Callable[[], int]) -> None:
        self.name = name
        self._open_descriptor = open_descriptor
        self._lines: deque[bytes] = deque()
        self._buffered = 0
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._ending = self._splittable = False
        self._failure: OSError | None = None
        self._thread = threading.Thread(target=self._drain, name="senttool-writer", daemon=True)

    def writable(self) -> bool:
        return True

    def write(self, line: Any) -> int:
        with self._lock:
            while self._buffered >= _BUFFER_BYTES and not self._failure:
                self._changed.wait()
            if self._failure:
                raise self._stop(self._failure)
            if not self._lines:
                self._start()
                self._changed.notify_all()
            self._lines.append(bytes(line))
            self._buffered += len(line)
        return len(line)

    def finish(self, *, even_if_empty: bool = True) -> None:
        """Wait until everything is written."""
        if self._thread.ident is None and not even_if_empty:
            return
        with self._lock:
            self._start()
            self._ending = True
            self._changed.notify_all()
        self._thread.join()
        if self._failure:
            raise self._stop(self._failure)

    def abandon(self) -> None:
        """Drop what waits, and let a line that has been begun reach its end."""
        with self._lock:
            self._lines.clear()
            self._ending = True
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._splittable, _GRACE_SECONDS)

    def _start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _stop(self, failure: OSError) -> BaseException:
        if isinstance(failure, BrokenPipeError):
            return SystemExit(CLOSED_PIPE)
        remedy = "Make room, or write" if failure.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT) else "Write"
        return SenttoolError(f"cannot write {self.name}: {failure.strerror}. {remedy} somewhere else.")

    def _drain(self) -> None:
        try:
            descriptor = self._open_descriptor()
            try:
                is_file = stat.S_ISREG(os.fstat(descriptor).st_mode)
                while lines := self._take(is_file):
                    _write_whole(descriptor, lines)
            finally:
                os.close(descriptor)
        except OSError as error:
            with self._lock:
                self._failure, self._splittable = error, False
                self._changed.notify_all()

    def _take(self, is_file: bool) -> list[bytes]:
        """The next lines to write. A pipe gets no more than it takes in one piece, so even a kill splits none."""
        limit = _BUFFER_BYTES if is_file else _ATOMIC_PIPE_BYTES
        with self._lock:
            self._splittable = False
            if not self._lines:
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._lines or self._ending)
            lines: list[bytes] = []
            size = 0
            while self._lines and (not lines or size + len(self._lines[0]) <= limit):
                lines.append(self._lines.popleft())
                size += len(lines[-1])
            self._buffered -= size
            self._splittable = bool(lines) and (is_file or size > limit)
            if self._buffered < _BUFFER_BYTES // 2:
                self._changed.notify_all()
            return lines


def _write_whole(descriptor: int, lines: list[bytes]) -> None:
    """Write all of `lines`. If the disk fills, take back the part of a line that did fit."""
    chunk, written = memoryview(b"".join(lines)), 0
    try:
        while written < len(chunk):
            try:
                written += os.write(descriptor, chunk[written:])
            except BlockingIOError:  # whoever shares the descriptor has made it non-blocking
                select.select([], [descriptor], [])
    except OSError:
        for line in lines:
            if written < len(line):
                break
            written -= len(line)
        if written:
            with suppress(OSError):
                os.ftruncate(descriptor, os.lseek(descriptor, -written, os.SEEK_CUR))
        raise
