"""Counting the lines of many queries, by whichever path is quickest. All give the same answer."""

import re
import resource
from array import array
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from codesearch_drift.core.globs import Scope
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence import absent, plain
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.evidence.job import UNSIZED, Job, Row
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.model.finding import MAX_EXAMPLES
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.regex.basic_syntax import as_basic_meant
from codesearch_drift.regex.tokens import tokenize
from codesearch_drift.tools import running

# The plain path is taken while it would cost less than loading the batch engine, in bytes read.
PLAIN_BUDGET = 600_000_000
_RUN_COST = 12_000_000
_FILE_COST = 25_000
_BATCH_ADDRESS_SPACE = 2_000_000_000
_MAX_UNSIZED_FILES = 5000
TIMEOUT_SECONDS = 600
_NO_LINES = Row(0, 0, 0, 0, 0, 0)
Task = tuple[Job, Scope]


class Tally(NamedTuple):
    """What one job finds in one scope."""

    totals: Row
    rows: Sequence[Row]
    differences: plain.Differences | None = None
    # The files with matches, where they are few and some of their lines were not measured.
    unsized: Sequence[int] | None = None


class Measurement:
    """The tallies of many queries on one tree, measured together.

    Unless `all_files` is set, only the first few files with matches are remembered.
    """

    def __init__(
        self,
        tree: Tree,
        queries: Sequence[Search],
        *,
        more: Sequence[Task] = (),
        cache: bool = False,
        all_files: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.tree = tree
        self._all_files = all_files
        self._searchable: dict[Scope, int] = {}
        asked = [(query, pattern) for query in queries for pattern in _patterns(query)]
        tasks = list(dict.fromkeys([*parallel_map(lambda each: task_for(*each), asked), *more]))
        is_absent = absent.quick_check(tree, len(tasks))
        self._tallies = {task: Tally(_NO_LINES, ()) for task in tasks if is_absent(task[0])}
        tasks = [task for task in tasks if task not in self._tallies]
        if _is_small(tree, len(tasks)) or not _batch_engine_loads():
            tallies = parallel_map(self.run_plain, tasks)
        else:
            tallies = self._run_batch(tasks, cache, progress or Progress())
        self._tallies |= dict(zip(tasks, tallies, strict=True))

    def tally(self, task: Task) -> Tally:
        """A task that was not foreseen is run now."""
        return self._tallies.get(task) or self._tallies.setdefault(task, self.run_plain(task))

    def run_plain(self, task: Task, files: Sequence[int] | None = None) -> Tally:
        """One ripgrep run for each reading."""
        found = plain.compare(self.tree, task[0], files or self.tree.scoped(task[1]))
        return Tally(Row(*map(sum, zip(_NO_LINES, *found.rows, strict=True))), found.rows, found)

    def _run_batch(self, tasks: list[Task], cache: bool, progress: Progress) -> list[Tally]:
        import numpy as np

        from codesearch_drift.evidence.batch import tables

        count = import_module(f"{__package__}.batch.{'index' if cache else 'count'}").count
        size = len(self.tree.files)
        masks = {
            scope: tables.mask(self.tree.scoped(scope), size) for scope in {s for _, s in tasks}
        }
        wanted = np.flatnonzero(np.any(list(masks.values()), axis=0)).tolist()
        scopes: dict[Job, list[Scope]] = {}
        for job, scope in tasks:
            scopes.setdefault(job, []).append(scope)
        progress.total += len(scopes)
        tallies = {}
        for job, whole in count(self.tree, list(scopes), wanted, progress):
            for scope in scopes[job]:
                table = whole if scope == Scope() else whole[masks[scope][whole[:, 0]]]
                totals = [int(column.sum(dtype=np.int64)) for column in table.T]
                _, regex, literal, both, _, _ = table.T
                few = max(totals[-2:]) >= UNSIZED and len(table) <= _MAX_UNSIZED_FILES
                unsized = array("I", table[:, 0].tolist()) if few else None
                if not self._all_files:
                    kinds = (regex, literal, regex > both, literal > both)
                    table = table[
                        sorted({at for kind in kinds for at in np.flatnonzero(kind)[:MAX_EXAMPLES]})
                    ]
                tallies[job, scope] = Tally(
                    Row(*totals), list(map(Row._make, table.tolist())), unsized=unsized
                )
        return [tallies[task] for task in tasks]

    def searchable(self, scope: Scope) -> int:
        """As `plain.searchable`, once for each scope."""
        if scope not in self._searchable:
            self._searchable[scope] = plain.searchable(self.tree, scope)
        return self._searchable[scope]


def task_for(query: Search, pattern: str) -> Task:
    """The work of counting a pattern with a query's flags, in its scope."""
    valid = Evidence(query, TIMEOUT_SECONDS).rejection(Reading((pattern,), "rust")) is None
    flags = running.passed_on(query, running.MATCHING)
    # To a guard, CRLF ends a line as LF does, unless the guard is about CR itself.
    if query.query.is_guard and not re.search(r"(?i)\\r|\\x\{?0*d\b|\\x0d", pattern):
        regex = query.dialect != "fixed"
        if regex and "--multiline" in flags:
            tokens = tokenize(pattern, "rust")
            pattern = "".join(r"(?:\r?\n)" if t.text == r"\n" else t.text for t in tokens)
        if "--line-regexp" in flags or (regex and re.search(r"[${]", pattern)):
            flags = [*flags, "--crlf"]
    return Job(pattern, tuple(flags), valid), query.query.scope


def _patterns(query: Search) -> list[str]:
    """The pattern, then what basic grep would make of it where that differs."""
    other = None if query.dialect == "fixed" else as_basic_meant(query.pattern, "rust")
    return [query.pattern, *filter(None, [other])]


def batch_engine_fits() -> bool:
    """Under a tight memory limit, numpy's start-up ends the process, and cannot be caught."""
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return not any(0 <= limit < _BATCH_ADDRESS_SPACE for limit in limits)


def _batch_engine_loads() -> bool:
    try:
        return batch_engine_fits() and bool(import_module(f"{__package__}.batch.count"))
    except (ImportError, MemoryError, OSError):
        return False


def _is_small(tree: Tree, tasks: int) -> bool:
    budget = PLAIN_BUDGET / max(2 * tasks, 1) - _RUN_COST - _FILE_COST * len(tree.files)
    return budget >= 0 and budget >= tree.size
