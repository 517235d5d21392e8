"""Many jobs for about one walk: find every job's candidate lines at once, then count them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import repeat
from operator import call

import hyperscan
import numpy as np

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence import output, plain
from codesearch_drift.evidence.batch import needles, tables
from codesearch_drift.evidence.batch.candidates import Candidates
from codesearch_drift.evidence.batch.chunks import SkippedFiles
from codesearch_drift.evidence.batch.one_pass import read_once
from codesearch_drift.evidence.batch.sample import Sample
from codesearch_drift.evidence.batch.spool import Spool
from codesearch_drift.evidence.batch.tables import Table
from codesearch_drift.evidence.job import UNSIZED, Job
from codesearch_drift.evidence.tree import Tree

# Measured costs in nanoseconds: of a needle's occurrence, and of a walk.
EXACT_COST = 50
CANDIDATE_COST = 500
_FILE_COST = 7000
_START_COST = 3_000_000
_BYTE_COST = 0.25


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> Iterator[tuple[Job, Table]]:
    """Each job's table over these files."""
    with ExitStack() as stack:
        wanted = tables.mask(files, len(tree.files))
        try:
            rows_by_job: Spool[Job] = stack.enter_context(closing(Spool()))
            batched, skipped = _fill(rows_by_job, tree, jobs, files, progress)
            # These are counted apart, since the rows of their first lines may be in `rows_by_job`.
            apart = sorted({*skipped.with_long_line, *(skipped.binary if tree.as_text else ())})
            wanted[[*skipped.binary, *apart]] = False
        except (OSError, MemoryError, hyperscan.error):
            # The plain path needs no temporary files, and names any fault of the tree's.
            batched = set()
        for job in jobs:
            if job in batched:
                table = tables.from_records(rows_by_job.records(job))
                table = table.compress(wanted[table[:, 0]], axis=0)
                if apart:
                    more = tables.as_table(plain.compare(tree, job, apart).rows)
                    table = tables.from_records([table.tobytes(), more.tobytes()])
                yield job, table
            else:
                yield job, tables.as_table(plain.compare(tree, job, files).rows)
            progress.advance()


def _fill(
    rows_by_job: Spool[Job],
    tree: Tree,
    jobs: Sequence[Job],
    files: Sequence[int],
    progress: Progress,
) -> tuple[set[Job], SkippedFiles]:
    """Enter the rows of every job that can be batched. Returns those, and the files skipped."""
    skipped = SkippedFiles([], [], [])
    if not jobs or not files or tree.single:
        return set(), skipped
    sample = Sample(tree, files)
    walk = _START_COST + len(files) * _FILE_COST + sample.size * _BYTE_COST
    tasks, direct = [], []
    for task in filter(None, (needles.choose(job, sample) for job in jobs)):
        everywhere = "" in task.regex.texts
        cost = task.needles.estimate(sample) * (EXACT_COST if task.exact else CANDIDATE_COST)
        if (everywhere or cost > walk) and tree.worth_a_walk(files):
            direct.append(task.job)
            tasks += [task.literal_part] * task.job.two_readings
        elif not everywhere:
            tasks.append(task)

    def prefilter() -> None:
        nonlocal skipped
        skipped = read_once(tree, files, tasks, sample, candidates.add, progress)
        candidates.count()

    with closing(Candidates(tasks, rows_by_job)) as candidates:
        steps: list[Callable[[], None]] = [prefilter] * bool(tasks)
        steps += [partial(_count_directly, rows_by_job, tree, job) for job in direct]
        parallel_map(call, steps)
    return {*direct, *(task.job for task in tasks)} - candidates.unsure, skipped


def _count_directly(rows_by_job: Spool[Job], tree: Tree, job: Job) -> None:
    """`rg -c` over the tree, for a job that matches too much for a prefilter."""
    arguments = job.arguments(literal=not job.two_readings)
    argv = [*ripgrep.command(), "-c", "-H", "--null", *arguments, *tree.walk]
    paths, numbers = output.counted(process.run(argv, tree.options))
    files = np.fromiter(map(tree.index.get, paths, repeat(-1)), np.int64)
    lines = np.fromiter(map(int, numbers), np.int64)
    regex, literal = job.valid, not job.two_readings
    counts = np.outer(lines, (regex, literal, regex and literal))
    rows = np.column_stack([files, counts, counts[:, :2] * UNSIZED])
    rows_by_job.add(job, tables.as_table(rows[files >= 0]).tobytes())
