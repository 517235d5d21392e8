"""Many jobs for about one walk: gather candidate lines, split them, let ripgrep count."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import repeat
from operator import call

import numpy as np

from codesearch_drift import process
from codesearch_drift.engine import plain, ripgrep, tables, walk
from codesearch_drift.engine.job import UNSIZED, Job
from codesearch_drift.engine.needles import Chooser, as_arguments
from codesearch_drift.engine.split import Splitter, Task
from codesearch_drift.engine.tables import Ledger, Table
from codesearch_drift.engine.tree import Tree
from codesearch_drift.parallel import parallel_map
from codesearch_drift.progress import Progress


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> Iterator[tuple[Job, Table]]:
    """Each job's table over these files."""
    with ExitStack() as stack:
        try:
            ledger = Ledger(stack.enter_context(tempfile.TemporaryFile()))
            sieved = _fill(ledger, tree, jobs, files, progress)
        except OSError:
            # The plain path needs no temporary files, and names any fault of the tree's.
            sieved = set()
        wanted = tables.mask(files, len(tree.files))
        for job in jobs:
            if job in sieved:
                table = ledger.table(job)
                yield job, table.compress(wanted[table[:, 0]], axis=0)
            else:
                yield job, tables.as_table(plain.compare(tree, job, files).rows)
                progress.advance()


def _fill(
    ledger: Ledger, tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> set[Job]:
    """Enter the rows of every job that can be sieved exactly, and return those jobs."""
    # A pool cannot tell a line break in a path from the end of a heading.
    if not jobs or not files or tree.single or b"\n" in b"".join(tree.files):
        return set()
    chooser = Chooser(tree, files, len(jobs))
    tasks = []
    # The jobs that get a walk of their own, each with those whose count it adds to.
    direct: dict[Job, list[Job]] = {}
    for job in jobs:
        if (needles := chooser.needles(job)) is None:
            continue
        task = Task(job, needles, narrowable=not needles.match_numbers)
        if not tree.worth_a_walk(files) or not chooser.too_common(needles):
            tasks += [task] * ("" not in needles.texts)
        elif parts := chooser.divide(job):
            direct.setdefault(parts[0], []).append(job)
            tasks.append(task._replace(counted=parts[0], needles=parts[1]))
        else:
            direct.setdefault(job, []).append(job)
            tasks += [task.literal_part] * job.two_readings
    steps = [partial(_sift, ledger, tree, tasks, files, progress)] * bool(tasks)
    steps += [partial(_count_directly, ledger, tree, *pair) for pair in direct.items()]
    parallel_map(call, steps)
    return {*(job for group in direct.values() for job in group), *(task.job for task in tasks)}


def _sift(
    ledger: Ledger, tree: Tree, tasks: list[Task], files: Sequence[int], progress: Progress
) -> None:
    with (
        tempfile.TemporaryDirectory(prefix="codesearch-drift-", ignore_cleanup_errors=True) as tmp,
        as_arguments((task.needles for task in tasks), tmp) as arguments,
    ):
        for batch in walk.batches(tree, arguments, files, tmp):
            Splitter(batch, ledger, progress).count(tasks)


def _count_directly(ledger: Ledger, tree: Tree, job: Job, users: list[Job]) -> None:
    """`rg -c` over the tree, for a job that matches too much to print."""
    arguments = job.arguments(literal=not job.two_readings)
    argv = [*ripgrep.command(), "-c", "-H", "--null", *arguments, *tree.walk]
    fields = process.run(argv, tree.options).replace(b"\0", b"\n").split(b"\n")
    files = np.fromiter(map(tree.index.get, fields[0:-1:2], repeat(-1)), np.int64)
    lines = np.fromiter(map(int, fields[1::2]), np.int64)
    for user in users:
        columns = (1, 0, 0) if user.two_readings else (1, 1, 1) if user.valid else (0, 1, 0)
        rows = np.column_stack([files, np.outer(lines, columns), np.full((len(files), 2), UNSIZED)])
        ledger.add(user, tables.as_table(rows[files >= 0]))
