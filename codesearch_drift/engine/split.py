"""Sharing out a pool: jobs with rare needles read small pools, narrowed from the large one."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.engine.job import Job
from codesearch_drift.engine.needles import Needles, as_arguments
from codesearch_drift.engine.pool import Numbers, Pool
from codesearch_drift.engine.tables import Ledger, as_table
from codesearch_drift.engine.walk import Batch
from codesearch_drift.parallel import parallel_map, workers
from codesearch_drift.progress import Progress

Offsets = NDArray[np.unsignedinteger]

_NONE: Offsets = np.empty(0, np.uint8)
# Reading this much costs about as much as starting ripgrep.
_SMALL_POOL = 4 << 20
# A narrowed pool should be at most this share of the pool that it comes from.
_GROUP_SHARE = 1 / 10
_MIN_GROUP = 3
_MAX_DEPTH = 4


class Task(NamedTuple):
    """A job, or one reading of it. The literal's task also counts the lines that both match."""

    job: Job
    needles: Needles
    regex: bool = True
    literal: bool = True
    # False if the job might match the offsets in a narrowed pool.
    narrowable: bool = True
    # Some alternatives of the regex, whose lines are counted elsewhere.
    counted: Job | None = None

    @property
    def literal_part(self) -> Task:
        """The literal reading alone."""
        needles = self.needles._replace(texts=frozenset([self.job.pattern]))
        return self._replace(needles=needles, regex=False)


def _plan(pool: Pool, tasks: list[Task]) -> list[list[Task]]:
    """Groups that each get a narrowed pool, then single tasks that read this one."""
    sample = pool.sample()
    weights = {task: task.needles.count_in(sample) + 0.2 for task in tasks}
    room = sample.count(b"\n") / (1 + pool.narrowed) * _GROUP_SHARE
    groups: list[list[Task]] = [[]]
    alone, weight = [], 0.0
    for task in sorted(tasks, key=weights.__getitem__):
        if not task.narrowable:
            alone.append(task)
            continue
        if weight + weights[task] > room or len(groups[-1]) > max(len(tasks) * 0.9, 30):
            groups.append([])
            weight = 0
        groups[-1].append(task)
        weight += weights[task]
    alone += [task for group in groups[::-1] if len(group) < _MIN_GROUP for task in group]
    groups = [group for group in groups if len(group) >= _MIN_GROUP]
    for at, task in enumerate(alone):
        # `a|b` may be common where its literal text is rare.
        whole = task.regex and task.literal and task.narrowable and task.job.two_readings
        if groups and whole and not task.literal_part.needles.count_in(sample):
            groups[0].append(task.literal_part)
            alone[at] = task._replace(literal=False)
    return [*groups, *([task] for task in alone)]


class Splitter:
    """Counts tasks in one batch, and adds their rows to the ledger."""

    def __init__(self, batch: Batch, ledger: Ledger, progress: Progress) -> None:
        self._pool = batch.pool
        self._bounds = batch.bounds
        self._owners = batch.owners
        self._ledger = ledger
        self._progress = progress
        # Groups nest, so it is this that bounds the programs and buffers in use.
        self._slots = threading.Semaphore(workers())

    def count(self, tasks: list[Task]) -> None:
        """Count them all."""
        self._share(self._pool, 0, tasks)

    def _share(self, pool: Pool, depth: int, tasks: list[Task]) -> None:
        enough = _MIN_GROUP * (2 if depth else 1)
        split = pool.size > _SMALL_POOL and depth < _MAX_DEPTH and len(tasks) >= enough
        groups = _plan(pool, tasks) if split else [[task] for task in tasks]
        parallel_map(partial(self._group, pool, depth), groups)

    def _group(self, pool: Pool, depth: int, tasks: list[Task]) -> None:
        with ExitStack() as stack:
            with self._slots:
                if len(tasks) == 1:
                    self._task(pool, tasks[0])
                    return
                needles = (task.needles for task in tasks)
                with as_arguments(needles, os.path.dirname(pool.path)) as arguments:
                    narrowed = stack.enter_context(pool.narrow(arguments))
            self._share(narrowed, depth + 1, tasks)

    def _task(self, pool: Pool, task: Task) -> None:
        job = task.job
        literal = self._literal(pool, task) if task.literal else _NONE
        if job.two_readings and (task.regex or len(literal)) and pool.may_hold(task.needles):
            elsewhere = _NONE
            if task.counted and task.regex:
                blocks = pool.matches(task.counted.arguments(literal=False))
                elsewhere = self._kept(offsets for offsets, _ in blocks)
            for offsets, sizes in pool.matches(job.arguments(literal=False)):
                new = 1 - _among(elsewhere, offsets) if task.regex else 0
                self._add(job, offsets, new, 0, _among(literal, offsets), sizes * new, 0)
        if task.regex:
            self._progress.advance()

    def _literal(self, pool: Pool, task: Task) -> Offsets:
        """Count the literal reading, and keep its lines if a regex is to be compared with them."""
        job = task.job

        def counted() -> Iterator[Numbers]:
            # A pattern without operators has one reading, which counts as both.
            both = int(job.valid and not job.two_readings)
            for offsets, sizes in pool.matches(job.arguments(literal=True)):
                self._add(job, offsets, both, 1, both, sizes if both else 0, sizes)
                if job.two_readings:
                    yield offsets

        return self._kept(counted()) if pool.may_hold(task.literal_part.needles) else _NONE

    def _kept(self, blocks: Iterable[Numbers]) -> Offsets:
        narrow = np.min_scalar_type(self._pool.size)
        return np.concatenate([_NONE, *(block.astype(narrow) for block in blocks)])

    def _add(self, job: Job, offsets: Numbers, *columns: Numbers | int) -> None:
        """Add up, by file, a value for each line in each column of `Row`."""
        first, last = np.searchsorted(self._bounds, offsets[[0, -1]], "right")
        if last - first < len(offsets):
            starts = np.searchsorted(offsets, self._bounds[first - 1 : last])
            sections = np.arange(first - 1, last)
        else:
            sections = np.searchsorted(self._bounds, offsets, "right") - 1
            sections, starts = np.unique(sections, return_index=True)
        lines = np.diff(starts, append=len(offsets))
        filled = lines > 0
        starts, lines, owners = starts[filled], lines[filled], self._owners[sections[filled]]
        sums = [lines * c if isinstance(c, int) else np.add.reduceat(c, starts) for c in columns]
        rows = np.column_stack([owners, *sums])
        self._ledger.add(job, as_table(rows[(owners >= 0) & rows[:, 1:4].any(axis=1)]))


def _among(known: Offsets, offsets: Numbers) -> Numbers | int:
    """1 for each offset that is also in the sorted array, else 0."""
    if not len(known):
        return 0
    places = np.searchsorted(known, offsets.astype(known.dtype))
    found: Numbers = (known.take(places, mode="clip") == offsets).astype(np.int64)
    return found
