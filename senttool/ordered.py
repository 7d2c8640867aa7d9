"""The stream: one bounded, ordered queue of futures over a pool."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from senttool.records import Record

Handler = Callable[[list[Any]], list[Any]]
"""Gives a result for each payload of a batch."""

MAX_BATCH_BYTES = 2 * 1024 * 1024
MAX_QUEUED_BYTES = 32 * 1024 * 1024
_BATCHES_PER_SLOT = 4
"""How far the other workers may run ahead of one that has a slow batch."""
_RECORD_COST = 20
_SMALL_INPUT_BATCHES = 3
_SMALL_INPUT_SECONDS = 0.05
_CHECK_SECONDS = 0.5


class Work(NamedTuple):
    """A record, what to send to a worker for it (None for nothing), and the characters of text in that."""

    record: Record
    payload: Any
    characters: int


class Pool(Protocol):
    """Runs a handler on batches, somewhere."""

    @property
    def slots(self) -> int:
        """How many batches can run at once."""

    def submit(self, payloads: list[Any]) -> Future[list[Any]]: ...

    def check(self) -> None:
        """Raise if the batches that were submitted will never finish. Called while waiting for them."""

    def close(self) -> None: ...


PoolOpener = Callable[[Callable[[], bool]], Pool]
"""Starts a pool. It is given a function that tells whether the input is small."""


@dataclass(slots=True)
class _Batch:
    works: list[Work] = field(default_factory=list)
    cost: int = 0
    size: int = 0

    def add(self, work: Work) -> None:
        raw = work.record.raw
        self.works.append(work)
        self.cost += work.characters + _RECORD_COST
        self.size += len(raw) if raw else work.characters + sum(map(sys.getsizeof, work.record.fields.values()))

    def is_full(self, characters: int) -> bool:
        return self.cost >= characters or self.size >= MAX_BATCH_BYTES


class _Intake:
    """Cuts the input into batches, in the caller's thread."""

    def __init__(self, works: Iterable[Work], batch_characters: int) -> None:
        self.changed = threading.Condition()
        self.failure: BaseException | None = None
        self._works = iter(works)
        self._batch_characters = batch_characters
        self._batches: deque[_Batch] = deque()
        self._ended = False

    @property
    def exhausted(self) -> bool:
        return self._ended and not self._batches

    def is_small(self) -> bool:
        """Whether the whole input is in, and is too little to start workers for."""
        while not self._ended and len(self._batches) < _SMALL_INPUT_BATCHES:
            self._read_batch()
        return self._ended

    def take(self, even_unfilled: bool) -> _Batch | None:
        if not self._batches and not self._ended:
            self._read_batch()
        return self._batches.popleft() if self._batches else None

    def close(self) -> None:
        self._ended = True

    def _read_batch(self) -> None:
        batch = _Batch()
        try:
            while not batch.is_full(self._batch_characters):
                batch.add(next(self._works))
        except StopIteration:
            self._ended = True
        except Exception as error:
            self._ended, self.failure = True, error
        if batch.works:
            self._batches.append(batch)


class _PromptIntake(_Intake):
    """Reads in a thread, so that waiting for input never holds back an answer."""

    def __init__(self, works: Iterable[Work], batch_characters: int) -> None:
        super().__init__(works, batch_characters)
        threading.Thread(target=self._read, name="senttool-reader", daemon=True).start()

    def is_small(self) -> bool:
        with self.changed:
            self.changed.wait_for(lambda: self._ended or self._is_ahead(), _SMALL_INPUT_SECONDS)
            return self._ended

    def take(self, even_unfilled: bool) -> _Batch | None:
        if self._batches and (even_unfilled or self._ended or self._batches[0].is_full(self._batch_characters)):
            self.changed.notify_all()
            return self._batches.popleft()
        return None

    def close(self) -> None:
        with self.changed:
            self._ended = True
            self.changed.notify_all()

    def _is_ahead(self) -> bool:
        return len(self._batches) > _SMALL_INPUT_BATCHES

    def _read(self) -> None:
        try:
            for work in self._works:
                with self.changed:
                    if not self._batches or self._batches[-1].is_full(self._batch_characters):
                        self._batches.append(_Batch())
                        self.changed.notify_all()
                    self._batches[-1].add(work)
                    while self._is_ahead() and not self._ended:
                        self.changed.wait()
                    if self._ended:
                        return
        except BaseException as error:  # raised by the consumer, after the records that came before it
            self.failure = error
        finally:
            self.close()


def map_in_order(
    works: Iterable[Work], open_pool: PoolOpener, batch_characters: int, *, prompt: bool = True
) -> Generator[tuple[Record, Any], None, None]:
    """Yield each record with the result for its payload (None for none), in order and in bounded memory.

    With `prompt`, `works` is read in a thread, and a batch that is not full goes out as soon as a worker is free.
    """
    intake = (_PromptIntake if prompt else _Intake)(works, batch_characters)
    with closing(intake), closing(open_pool(intake.is_small)) as pool:
        for batch, results in _run(intake, pool):
            answers = iter(results)
            for work in batch.works:
                yield work.record, None if work.payload is None else next(answers)
    if intake.failure:
        raise intake.failure


def _run(intake: _Intake, pool: Pool) -> Iterator[tuple[_Batch, list[Any]]]:
    queue: deque[tuple[_Batch, Future[list[Any]]]] = deque()

    def wake(_finished: object) -> None:
        with intake.changed:
            intake.changed.notify_all()

    while True:
        while queue and queue[0][1].done():
            finished, future = queue.popleft()
            yield finished, future.result()
        slots = pool.slots
        has_room = len(queue) < slots * _BATCHES_PER_SLOT and sum(batch.size for batch, _ in queue) < MAX_QUEUED_BYTES
        with intake.changed:
            batch = intake.take(sum(not future.done() for _, future in queue) < slots) if has_room else None
            if batch is None and not queue and intake.exhausted:
                return
            if batch is None and not (queue and queue[0][1].done()):
                intake.changed.wait(_CHECK_SECONDS)
        if batch is not None:
            future = pool.submit([work.payload for work in batch.works if work.payload is not None])
            future.add_done_callback(wake)
            queue.append((batch, future))
        elif queue:
            pool.check()
