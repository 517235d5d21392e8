"""Evidence for queries, by whichever path is quickest. All paths give the same answer."""

import re
import resource
from array import array
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from codesearch_drift.core import globs, process, ripgrep
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.text import excerpt
from codesearch_drift.evidence import absent, passages, plain
from codesearch_drift.evidence.interface import Evidence, Volume
from codesearch_drift.evidence.job import UNSIZED, Job, Row
from codesearch_drift.evidence.passages import Passage
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.model.finding import MAX_EXAMPLES, Comparison, Counts, Example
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
_TIMEOUT_SECONDS = 600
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


class QueryEvidence(Evidence):
    """A query is always compared with its own text. Past `ceiling` lines, a size may be a guess."""

    def __init__(self, search: Search, measured: Measurement, ceiling: int = 0) -> None:
        super().__init__(search, _TIMEOUT_SECONDS)
        self.tree, self.measured, self._ceiling = measured.tree, measured, ceiling
        self._task = task_for(search, search.pattern)
        self._tally = measured.tally(self._task)

    def counts(self) -> Counts:
        return self.compare(self.search.reading).counts

    def compare(self, meant: Reading) -> Comparison:
        _, regex, literal, both, _, _ = self._tally.totals
        written, stray, missed = (
            regex if self._task[0].valid else None,
            regex - both,
            literal - both,
        )
        return Comparison(written, literal, stray, missed, not (stray or missed), literal=True)

    def volume(self, reading: Reading) -> Volume:
        task = (
            self._task
            if reading.patterns[0] == self.search.pattern
            else task_for(self.search, reading.patterns[0])
        )
        tally = self.measured.tally(task)
        found = _of_reading(reading, tally.totals)
        if found.size >= UNSIZED and found.lines <= self._ceiling:
            found = _of_reading(reading, self.measured.run_plain(task, tally.unsized).totals)
        return found

    def files_in_scope(self) -> int:
        scope, totals = self.search.query.scope, self._tally.totals
        has_lines = totals.regex or totals.literal
        return len(self.tree.scoped(scope)) if has_lines else self.measured.searchable(scope)

    def holds_files(self, scope: Scope) -> bool:
        return globs.selects_any(self.tree.files, scope)

    def offending(self) -> int | None:
        return self.volume(self.search.reading).lines

    def offending_lines(self) -> list[Example]:
        return self.lines(self.search.reading, MAX_EXAMPLES)

    def matches(self, text: str) -> bool | None:
        job, literal = self._task[0], self.search.dialect == "fixed"
        if not (literal or job.valid):
            return None
        if not job.flags and (literal or not job.two_readings):
            return job.pattern in text
        argv = [*ripgrep.command(), *job.arguments(literal=literal), "-"]
        return bool(process.run(argv, stdin=f"{text}\n".encode()))

    def about(self, search: Search) -> Evidence:
        return QueryEvidence(search, self.measured)

    def files(self, reading: Reading) -> Iterator[tuple[int, int]]:
        """Each file in which a reading finds lines, and how many."""
        counts = ((row.file, _of_reading(reading, row).lines) for row in self._tally.rows)
        return (pair for pair in counts if pair[1])

    def passages(self, reading: Reading, most: int) -> list[Passage]:
        """The first lines that a reading finds."""
        files, found = [], 0
        for file, lines in self.files(reading):
            if found >= most:
                break
            files.append(file)
            found += lines
        return self.passages_in(files, most, reading)

    def passages_in(
        self, files: Sequence[int], most: int, reading: Reading | None = None
    ) -> list[Passage]:
        """As `passages`, in files that are known to match."""
        literal = (reading or self.search.reading).dialect == "fixed"
        arguments = self._task[0].arguments(literal=literal)
        return passages.read(self.tree, arguments, files, most, 0)[:most]

    def lines(self, reading: Reading, most: int) -> list[Example]:
        return self._shown(self.passages(reading, most), _name_of(reading))

    def as_examples(self, lines: Sequence[Passage]) -> list[Example]:
        """Lines that the query finds as it is written."""
        return self._shown(lines, _name_of(self.search.reading))

    def examples(self, meant: Reading) -> tuple[Example, ...]:
        tally = self._tally
        found = tally.differences or plain.compare(
            self.tree, self._task[0], self._differing_files(), tally.totals
        )
        return (*self._shown(found.stray, "regex"), *self._shown(found.missed, "literal"))

    def _shown(self, lines: Sequence[plain.Line | Passage], reading: str) -> list[Example]:
        pattern = self.search.pattern
        return [
            Example(self.tree.shown(each.file), each.number, excerpt(each.text, pattern), reading)
            for each in lines
        ]

    def _differing_files(self) -> list[int]:
        """The first files, as many as hold enough stray lines and enough missed ones."""
        totals, files = self._tally.totals, []
        stray, missed = (
            min(lines - totals.both, MAX_EXAMPLES) for lines in (totals.regex, totals.literal)
        )
        for row in self._tally.rows:
            if (stray > 0 and row.regex > row.both) or (missed > 0 and row.literal > row.both):
                files.append(row.file)
                stray -= row.regex - row.both
                missed -= row.literal - row.both
        return files


def task_for(query: Search, pattern: str) -> Task:
    """The work of counting a pattern with a query's flags, in its scope."""
    valid = Evidence(query, _TIMEOUT_SECONDS).rejection(Reading((pattern,), "rust")) is None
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


def _name_of(reading: Reading) -> str:
    return "literal" if reading.dialect == "fixed" else "regex"


def _of_reading(reading: Reading, row: Row) -> Volume:
    return (
        Volume(row.literal, row.literal_bytes)
        if reading.dialect == "fixed"
        else Volume(row.regex, row.regex_bytes)
    )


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
