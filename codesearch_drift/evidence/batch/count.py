"""Many jobs for about one walk: find every job's candidate lines at once, then count them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import lru_cache, partial, reduce
from itertools import repeat

import hyperscan
import numpy as np

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence import output, plain
from codesearch_drift.evidence.batch import candidates, needles, tables
from codesearch_drift.evidence.batch.chunks import SkippedFiles
from codesearch_drift.evidence.batch.needles import Task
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
# The table of a shared alternative is needed again and again.
_KEPT_TABLES = 8


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> Iterator[tuple[Job, Table]]:
    """Each job's table over these files."""
    with ExitStack() as stack:
        wanted = tables.mask(files, len(tree.files))
        try:
            rows: Spool[Job | int] = stack.enter_context(closing(Spool()))
            sources, skipped = _fill(rows, tree, jobs, files, progress)
            # These are counted apart, since the rows of their first lines may be in `rows`.
            apart = sorted({*skipped.with_long_line, *(skipped.binary if tree.as_text else ())})
            wanted[[*skipped.binary, *apart]] = False
        except (OSError, MemoryError, hyperscan.error):
            # The plain path needs no temporary files, and names any fault of the tree's.
            sources, apart = {}, []

        @lru_cache(_KEPT_TABLES)
        def table_of(source: Job | int) -> Table:
            table = tables.from_records(rows.records(source))
            return table.compress(wanted[table[:, 0]], axis=0)

        for job in jobs:
            if job in sources:
                more = [tables.as_table(plain.compare(tree, job, apart).rows)] if apart else []
                yield job, reduce(tables.added, [*map(table_of, sources[job]), *more])
            else:
                yield job, tables.as_table(plain.compare(tree, job, files).rows)
            progress.advance()


def _fill(
    rows: Spool[Job | int],
    tree: Tree,
    jobs: Sequence[Job],
    files: Sequence[int],
    progress: Progress,
) -> tuple[dict[Job, list[Job | int]], SkippedFiles]:
    """Enter the rows of the jobs that can be batched.

    Returns the keys under which each job's rows are, and the files that were skipped.
    """
    skipped = SkippedFiles([], [], [])
    if not jobs or not files or tree.single:
        return {}, skipped
    sample = Sample(tree, files)
    walk = _START_COST + len(files) * _FILE_COST + sample.size * _BYTE_COST
    tasks, direct = [], []
    for job in jobs:
        if task := needles.choose(job, sample):
            everywhere = any(not piece.text for piece in task.regex.pieces)
            if (everywhere or _cost(task, sample) > walk) and tree.worth_a_walk(files):
                direct.append(job)
                tasks += [task.literal_part] * job.two_readings
            elif not everywhere:
                tasks.append(task)
    tasks = needles.with_shared(tasks, sample)
    sources: dict[Job, list[Job | int]] = {job: [job] for job in direct}
    for number, task in enumerate(tasks):
        if task.job:
            sources.setdefault(task.job, []).extend([task.shared] * (task.shared >= 0) + [number])
    parts = read_once(tree, files, tasks, sample, skipped, progress) if tasks else ()
    for part in candidates.decided(parts, tasks):
        if part.rows:
            rows.add(part.task, part.rows)
        elif unsure := tasks[part.task].job:
            sources.pop(unsure, None)
    parallel_map(partial(_count_directly, rows, tree), direct)
    return sources, skipped


def _cost(task: Task, sample: Sample) -> float:
    return sum(
        each.estimate(sample, exact=True) * EXACT_COST
        + each.estimate(sample, exact=False) * CANDIDATE_COST
        for each in {task.regex, task.literal}
    )


def _count_directly(spool: Spool[Job | int], tree: Tree, job: Job) -> None:
    """`rg -c` over the tree, for a job that matches too much for a prefilter."""
    arguments = job.arguments(literal=not job.two_readings)
    argv = [*ripgrep.command(), "-c", "-H", "--null", *arguments, *tree.walk]
    paths, numbers = output.counted(process.run(argv, tree.options))
    files = np.fromiter(map(tree.index.get, paths, repeat(-1)), np.int64)
    lines = np.fromiter(map(int, numbers), np.int64)
    regex, literal = job.valid, not job.two_readings
    counts = np.outer(lines, (regex, literal, regex and literal))
    rows = np.column_stack([files, counts, counts[:, :2] * UNSIZED])
    spool.add(job, tables.as_table(rows[files >= 0]).tobytes())
