"""A parallel map on threads, for work that waits on programs.

concurrent.futures would add a fifth to the time of a small audit, by importing logging.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MAX_WORKERS = 16


def cores() -> int:
    """The processors that we may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


def parallel_map(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Results in the order of the items. The first exception stops the rest and is raised."""
    work = list(items)
    results: dict[int, R] = {}
    errors: list[BaseException] = []
    indexes = iter(range(len(work)))

    def drain() -> None:
        for index in indexes:
            if errors:
                return
            try:
                results[index] = function(work[index])
            except BaseException as error:
                errors.append(error)

    # One thread more than there are cores, since each often waits.
    extra = min(cores() + 1, _MAX_WORKERS, len(work)) - 1
    helpers = [
        threading.Thread(target=copy_context().run, args=[drain], daemon=True) for _ in range(extra)
    ]
    try:
        # Under a limit on memory or processes, fewer threads do the work.
        with suppress(RuntimeError):
            for helper in helpers:
                helper.start()
        drain()
        _join(helpers)
    except BaseException as interrupt:
        # The helpers must finish, to remove their temporary files.
        errors.append(interrupt)
        _join(helpers)
    if errors:
        raise next((e for e in errors if not isinstance(e, Exception)), errors[0])
    return [results[index] for index in range(len(work))]


def _join(threads: list[threading.Thread]) -> None:
    for thread in threads:
        if thread.ident is not None:
            thread.join()
