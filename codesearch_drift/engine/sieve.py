"""Many jobs for about one walk: find every job's candidate lines at once, then count them."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import repeat
from operator import call

import numpy as np

from codesearch_drift import process
from codesearch_drift.engine import chunks, crew, needles, plain, ripgrep, tables
from codesearch_drift.engine.chunks import Leftovers
from codesearch_drift.engine.job import UNSIZED, Job
from codesearch_drift.engine.needles import Task
from codesearch_drift.engine.pools import Pools
from codesearch_drift.engine.sample import Sample
from codesearch_drift.engine.sorter import Part, Sorter
from codesearch_drift.engine.tables import Ledger, Table
from codesearch_drift.engine.tree import Tree
from codesearch_drift.parallel import parallel_map
from codesearch_drift.progress import Progress

# Measured costs in nanoseconds: of a needle's occurrence, and of a walk.
EXACT_COST = 50
CANDIDATE_COST = 500
_FILE_COST = 7000
_START_COST = 3_000_000
_BYTE_COST = 0.25
# ripgrep starts sooner than our readers, but slows down with more needles or lines.
FEW_NEEDLES = 24
_FEW_LINES = 300_000


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> Iterator[tuple[Job, Table]]:
    """Each job's table over these files."""
    with ExitStack() as stack:
        wanted = tables.mask(files, len(tree.files))
        try:
            ledger = Ledger(stack.enter_context(tempfile.TemporaryFile(buffering=0)))
            sieved, binary = _fill(ledger, tree, jobs, files)
            wanted[binary] = False
        except OSError:
            # The plain path needs no temporary files, and names any fault of the tree's.
            sieved = set()
        for job in jobs:
            if job in sieved:
                table = ledger.table(job)
                yield job, table.compress(wanted[table[:, 0]], axis=0)
            else:
                yield job, tables.as_table(plain.compare(tree, job, files).rows)
            progress.advance()


def _fill(
    ledger: Ledger, tree: Tree, jobs: Sequence[Job], files: Sequence[int]
) -> tuple[set[Job], list[int]]:
    """Enter the rows of every job that can be sieved. Returns those jobs, and binary files."""
    if not jobs or not files or tree.single:
        return set(), []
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
    binary: list[int] = []
    pools = Pools(tasks, ledger)
    steps = [partial(_sift, pools, tree, tasks, files, sample, binary)] * bool(tasks)
    parallel_map(call, [*steps, *(partial(_count_directly, ledger, tree, job) for job in direct)])
    return {*direct, *(task.job for task in tasks)} - pools.unsure, binary


def _sift(
    pools: Pools,
    tree: Tree,
    tasks: list[Task],
    files: Sequence[int],
    sample: Sample,
    binary: list[int],
) -> None:
    wishes = [needles.as_wish(task, sample) for task in tasks]
    unread: list[int] = []

    def take(messages: Iterable[Part | Leftovers]) -> None:
        for message in messages:
            if isinstance(message, Part):
                pools.add(message)
            else:
                binary.extend(message.binary)
                unread.extend(message.unread)

    groups = {task.needles for task in tasks}
    few = sum(len(group.texts) for group in groups) <= FEW_NEEDLES
    if few and sum(group.estimate(sample) for group in groups) <= _FEW_LINES:
        unread += files
    else:
        crew.read(tree, files, sample.size, wishes, take)
    if unread:
        with needles.as_arguments(groups) as arguments:
            pieces = plain.hits(tree, arguments, sorted(unread))
            lines = ((piece.file, piece.texts) for piece in pieces)
            take(Sorter(wishes).parts(chunks.joined(lines, Leftovers(binary, []))))
    pools.finish()


def _count_directly(ledger: Ledger, tree: Tree, job: Job) -> None:
    """`rg -c` over the tree, for a job that matches too much to sieve."""
    arguments = job.arguments(literal=not job.two_readings)
    argv = [*ripgrep.command(), "-c", "-H", "--null", *arguments, *tree.walk]
    # Each record is `PATH NUL COUNT LF`, and a path may hold a line break.
    fields = re.split(rb"\0([0-9]+)\n", process.run(argv, tree.options))
    files = np.fromiter(map(tree.index.get, fields[0:-1:2], repeat(-1)), np.int64)
    lines = np.fromiter(map(int, fields[1::2]), np.int64)
    regex, literal = job.valid, not job.two_readings
    counts = np.outer(lines, (regex, literal, regex and literal))
    rows = np.column_stack([files, counts, counts[:, :2] * UNSIZED])
    ledger.add(job, tables.as_table(rows[files >= 0]))
