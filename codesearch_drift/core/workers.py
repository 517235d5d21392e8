"""Sharing work among forked processes, as Python uses one core in each.

A fork starts at once with all that its parent has loaded and compiled, and shares its memory.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import IO, TypeVar

from codesearch_drift.core import process
from codesearch_drift.core.progress import Progress

T = TypeVar("T")
# It takes the numbers of the items that fall to it, and yields any number of results.
Work = Callable[[Iterator[int]], Iterable[T]]

MAX_WORKERS = 8
# A ticket is good for a run of items. All tickets must fit in a pipe at once.
_TICKETS = 2000
_TICKET_BYTES = 2


class WorkerFailed(OSError):
    """A worker's results are missing. The caller does that work again, and so meets the cause."""


def shared_out(work: Work[T], items: int, workers: int, progress: Progress) -> Iterator[T]:
    """The results of all workers, this process being one. They take the items in order."""
    run = items // _TICKETS + 1
    runs, before = -(-items // run), progress.done
    progress.total += runs
    parent = os.getpid()
    with ExitStack() as stack:
        tickets, entrance = os.pipe()
        stack.callback(os.close, tickets)
        with open(entrance, "wb") as pipe:
            pipe.writelines(number.to_bytes(_TICKET_BYTES) for number in range(runs))

        def numbers() -> Iterator[int]:
            while ticket := os.read(tickets, _TICKET_BYTES):
                process.heed_stop()
                if parent not in (os.getpid(), os.getppid()):
                    _leave(1)
                progress.done = before + (number := int.from_bytes(ticket))
                yield from range(number * run, min((number + 1) * run, items))

        others = []
        # Under a limit on processes, or without room for a file, fewer workers do the work.
        with suppress(OSError):
            for _ in range(1, min(workers, MAX_WORKERS)):
                results = stack.enter_context(tempfile.TemporaryFile())
                others.append(_Worker(lambda: work(numbers()), results))
                stack.callback(others[-1].stop)
        yield from work(numbers())
        for other in others:
            yield from other.results()
    progress.done = before + runs


def _leave(status: int) -> None:
    """End a worker without any of its parent's cleaning up."""
    process.stop_all()
    os._exit(status)


class _Worker:
    """A fork. Its results wait in a file, so that it never waits for its busy parent."""

    def __init__(self, work: Callable[[], Iterable[T]], results: IO[bytes]) -> None:
        self._results = results
        self._pid = os.fork()
        if not self._pid:
            try:
                # Collecting the parent's objects would write to them, and so copy their pages.
                gc.freeze()
                for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                    signal.signal(number, lambda *_: _leave(1))
                for result in work():
                    pickle.dump(result, results, pickle.HIGHEST_PROTOCOL)
                results.flush()
                _leave(0)
            finally:
                _leave(1)

    def results(self) -> Iterator[T]:
        status, self._pid = os.waitpid(self._pid, 0)[1], 0
        if status:
            raise WorkerFailed("a worker ended early")
        size = self._results.seek(0, os.SEEK_END)
        self._results.seek(0)
        while self._results.tell() < size:
            yield pickle.load(self._results)

    def stop(self) -> None:
        if self._pid:
            os.kill(self._pid, signal.SIGTERM)
            os.waitpid(self._pid, 0)
