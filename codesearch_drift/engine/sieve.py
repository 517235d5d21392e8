"""Many jobs for about one walk: gather candidate lines, split them, let ripgrep count."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.engine import plain
from codesearch_drift.engine.job import Job, Row
from codesearch_drift.engine.needles import Chooser, Needles, as_arguments
from codesearch_drift.engine.pool import Numbers, Pool
from codesearch_drift.engine.tree import Tree
from codesearch_drift.engine.walk import Batch, Walk
from codesearch_drift.parallel import parallel_map
from codesearch_drift.progress import Progress

# One row of the columns of `Row` for each file with a match, in order of file.
Table = NDArray[np.uint32]

_MAX_CELL = np.iinfo(np.uint32).max
# Reading this much costs about as much as starting ripgrep.
_SMALL_POOL = 4 << 20
# A narrowed pool should be at most this share of the pool that it comes from.
_GROUP_SHARE = 1 / 6
_MIN_GROUP = 3
_MAX_DEPTH = 4


def as_table(rows: Sequence[Row] | Numbers) -> Table:
    """Rows in the compact form. Byte counts stop at 4 GB for one file."""
    cells = np.array(rows, np.int64).reshape(-1, len(Row._fields))
    return np.minimum(cells, _MAX_CELL).astype(np.uint32)


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> dict[Job, Table]:
    """Each job's table over these files."""
    chooser = Chooser(tree, files)
    # An empty line in a path would pass for the end of a file's lines.
    sievable = b"\n\n" not in b"".join(tree.files)
    needles = {job: found for job in jobs if sievable and (found := chooser.needles(job))}
    try:
        tables = _sieved(tree, needles, files, progress) if needles else {}
    except OSError:
        # No room for temporary files: the plain path needs none.
        tables = {}
    for job in jobs:
        if job not in tables:
            tables[job] = as_table(plain.compare(tree, job, files).rows)
            progress.advance()
    return tables


def _sieved(
    tree: Tree, needles: dict[Job, Needles], files: Sequence[int], progress: Progress
) -> dict[Job, Table]:
    pieces: dict[Job, list[Table]] = {job: [] for job in needles}
    with (
        tempfile.TemporaryDirectory(prefix="codesearch-drift-", ignore_cleanup_errors=True) as tmp,
        as_arguments(needles.values(), tmp) as arguments,
    ):
        walk = Walk(tree, arguments, files)
        for batch in walk.batches(tmp):
            _Counter(batch, needles, pieces, tmp, progress).run()
    wanted = np.zeros(len(tree.files), bool)
    wanted[slice(None) if len(files) == len(wanted) else files] = True
    wanted[list(walk.binary_files())] = False
    tables = {}
    for job in needles:
        table = _by_file(np.concatenate([as_table([]), *pieces.pop(job)]))
        tables[job] = table[wanted[table[:, 0]]]
    return tables


def _by_file(rows: Table) -> Table:
    """Sort rows by file, and add up those of one file."""
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    firsts = np.flatnonzero(np.diff(rows[:, 0].astype(np.int64), prepend=-1))
    if len(firsts) == len(rows):
        return rows
    summed = np.add.reduceat(rows, firsts, dtype=np.int64)
    summed[:, 0] = rows[firsts, 0]
    return as_table(summed)


class _Counter:
    """Counts every job in one batch, adding rows to `pieces`."""

    def __init__(
        self,
        batch: Batch,
        needles: dict[Job, Needles],
        pieces: dict[Job, list[Table]],
        folder: str,
        progress: Progress,
    ) -> None:
        self._pool = Pool(batch.path, narrowed=False)
        self._bounds = np.array(batch.bounds)
        self._owners = np.array(batch.owners)
        self._needles = needles
        self._pieces = pieces
        self._folder = folder
        self._progress = progress

    def run(self) -> None:
        groups = self._groups(self._pool, list(self._needles))
        parallel_map(partial(self._count_group, self._pool, 1), groups)

    def _groups(self, pool: Pool, jobs: list[Job]) -> list[list[Job]]:
        """Jobs with rare needles share a narrowed pool; the others read this one directly."""
        if pool.size <= _SMALL_POOL:
            return [[job] for job in jobs]
        sample = pool.sample()
        # A narrowed pool's offsets would pass for candidates of a needle made of digits.
        alone = [job for job in jobs if any(map(str.isdigit, self._needles[job].texts))]
        weights = {job: self._needles[job].count_in(sample) + 0.2 for job in {*jobs} - {*alone}}
        room = sample.count(b"\n") / (1 + pool.narrowed) * _GROUP_SHARE
        groups: list[list[Job]] = [[]]
        weight = 0.0
        for job in sorted(weights, key=lambda job: (weights[job], job)):
            if weight + weights[job] > room or len(groups[-1]) > max(len(jobs) * 0.9, 30):
                groups.append([])
                weight = 0
            groups[-1].append(job)
            weight += weights[job]
        alone += [job for group in groups[::-1] if len(group) < _MIN_GROUP for job in group]
        return [group for group in groups if len(group) >= _MIN_GROUP] + [[job] for job in alone]

    def _count_group(self, pool: Pool, depth: int, jobs: list[Job]) -> None:
        if len(jobs) == 1:
            self._count(pool, jobs[0])
            return
        with ExitStack() as stack:
            needles = (self._needles[job] for job in jobs)
            arguments = stack.enter_context(as_arguments(needles, self._folder))
            narrowed = stack.enter_context(pool.narrow(arguments))
            further = depth < _MAX_DEPTH and len(jobs) >= 2 * _MIN_GROUP
            groups = self._groups(narrowed, jobs) if further else [[job] for job in jobs]
            parallel_map(partial(self._count_group, narrowed, depth + 1), groups)

    def _count(self, pool: Pool, job: Job) -> None:
        needles = self._needles[job]
        literal = [np.empty(0, np.uint32)]
        if pool.may_hold(Needles(frozenset([job.pattern]), needles.fold)):
            one_reading = job.valid and not job.two_readings
            for offsets, lengths in pool.matches(job.arguments(literal=True)):
                as_regex = (1, lengths) if one_reading else (0, 0)
                self._add(job, offsets, as_regex[0], 1, as_regex[0], as_regex[1], lengths)
                if job.two_readings:
                    literal.append(offsets.astype(np.uint32))
        if job.two_readings and pool.may_hold(needles):
            known = np.concatenate([*literal, np.array([_MAX_CELL], np.uint32)])
            for offsets, lengths in pool.matches(job.arguments(literal=False)):
                both = known[np.searchsorted(known, offsets.astype(np.uint32))] == offsets
                self._add(job, offsets, 1, 0, both, lengths, 0)
        self._progress.advance()

    def _add(self, job: Job, offsets: Numbers, *columns: Numbers | int) -> None:
        """Add up, by file, a value for each line in each column of `Row`."""
        first, last = np.searchsorted(self._bounds, offsets[[0, -1]], "right")
        if last - first < len(offsets):
            starts = np.searchsorted(offsets, self._bounds[first - 1 : last])
            sections = np.arange(first - 1, last)
        else:
            starts = np.arange(len(offsets))
            sections = np.searchsorted(self._bounds, offsets, "right") - 1
        lines = np.diff(starts, append=len(offsets))
        starts, owners, lines = starts[lines > 0], self._owners[sections[lines > 0]], lines[lines > 0]
        sums = [
            lines * column if isinstance(column, int) else np.add.reduceat(column, starts, dtype=int)
            for column in columns
        ]
        self._pieces[job].append(as_table(np.column_stack([owners, *sums])[owners >= 0]))
