"""Evidence for queries, by whichever path is quickest. All paths give the same answer."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from codesearch_drift.engine import plain, ripgrep
from codesearch_drift.engine.job import Job, Row
from codesearch_drift.engine.tree import Tree
from codesearch_drift.model import MAX_EXAMPLES, Counts, Evidence, Example, Query, Scope
from codesearch_drift.parallel import parallel_map
from codesearch_drift.pattern.foreign import as_basic_meant
from codesearch_drift.progress import Progress
from codesearch_drift.text import clip

if TYPE_CHECKING:
    from codesearch_drift.engine.sieve import Table

# The plain path is taken while it would cost less than loading the sieve. Costs are in bytes.
PLAIN_BUDGET = 600_000_000
_RUN_COST = 12_000_000
_FILE_COST = 25_000
_EXAMPLE_WIDTH = 200


class _Tally(NamedTuple):
    totals: Row
    rows: Sequence[Row] | Table
    comparison: plain.Comparison | None = None


class Measurement:
    """Counts for a list of queries, and their lines on request."""

    def __init__(
        self,
        tree: Tree,
        queries: Sequence[Query],
        *,
        cache: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self.tree = tree
        readings = list(dict.fromkeys(r for query in queries for r in _readings(query)))
        reasons = parallel_map(lambda reading: ripgrep.rejection(*reading), readings)
        self._rejections = dict(zip(readings, reasons, strict=True))
        tasks = [(self._job(*r), query.scope) for query in queries for r in _readings(query)]
        tasks = list(dict.fromkeys(tasks))
        if _is_small(tree, len(tasks)):
            tallies = parallel_map(self._plain, tasks)
        else:
            tallies = self._bulk(tasks, cache, progress or Progress())
        self._tallies = dict(zip(tasks, tallies, strict=True))

    def _job(self, pattern: str, flags: tuple[str, ...]) -> Job:
        return Job(pattern, flags, valid=self._rejections[pattern, flags] is None)

    def _tally(self, query: Query) -> _Tally:
        return self._tallies[self._job(query.pattern, query.flags), query.scope]

    def _plain(self, task: tuple[Job, Scope]) -> _Tally:
        comparison = plain.compare(self.tree, task[0], self.tree.scoped(task[1]))
        totals = map(sum, zip(Row(0, 0, 0, 0, 0, 0), *comparison.rows, strict=True))
        return _Tally(Row(*totals), comparison.rows, comparison)

    def _bulk(
        self, tasks: list[tuple[Job, Scope]], cache: bool, progress: Progress
    ) -> list[_Tally]:
        import numpy as np

        from codesearch_drift.engine import sieve

        count = sieve.count
        if cache:
            from codesearch_drift.engine.index import count  # type: ignore[no-redef]
        masks = {}
        for scope in {scope for _, scope in tasks}:
            files = self.tree.scoped(scope)
            masks[scope] = np.zeros(len(self.tree.files), bool)
            masks[scope][slice(None) if isinstance(files, range) else files] = True
        wanted = np.flatnonzero(np.any(list(masks.values()), axis=0)).tolist()
        jobs = list(dict.fromkeys(job for job, _ in tasks))
        progress.total += len(jobs)
        tables = count(self.tree, jobs, wanted, progress) if wanted else {}
        tallies = []
        for job, scope in tasks:
            table = tables.get(job, sieve.as_table([]))
            if scope != Scope():
                table = table[masks[scope][table[:, 0]]]
            totals = [int(column.sum(dtype=np.int64)) for column in table.T]
            tallies.append(_Tally(Row(*totals), table))
        return tallies

    def evidence(self, query: Query) -> Evidence:
        """What a query finds under each reading."""
        _, regex, literal, both, regex_bytes, literal_bytes = self._tally(query).totals
        rejection = self._rejections[query.pattern, query.flags]
        counts = Counts(regex, literal, regex - both, literal - both)
        in_force = (literal, literal_bytes) if query.declared == "fixed" else (regex, regex_bytes)
        others = [self._tallies[self._job(*r), query.scope] for r in _readings(query)[1:]]
        return Evidence(
            Counts(literal_lines=literal) if rejection else counts,
            *in_force,
            files_in_scope=len(self.tree.scoped(query.scope)),
            rejection=rejection,
            lines_as_basic=others[0].totals.regex if others else 0,
        )

    def rows(self, query: Query) -> Iterator[Row]:
        """The files with a match, in order."""
        rows = self._tally(query).rows
        if isinstance(rows, Sequence):
            return iter(rows)
        slices = (rows[start : start + 64].tolist() for start in range(0, len(rows), 64))
        return (Row(*cells) for part in slices for cells in part)

    def examples(self, query: Query) -> tuple[Example, ...]:
        """The first few stray lines and missed lines."""
        tally = self._tally(query)
        comparison = tally.comparison or plain.compare(
            self.tree, self._job(query.pattern, query.flags), self._differing(query), tally.totals
        )
        stray = self._shown(comparison.stray, query, "regex")
        return stray + self._shown(comparison.missed, query, "literal")

    def files(self, query: Query) -> Iterator[tuple[int, int]]:
        """Each file in which the reading in force finds lines, and how many."""
        for row in self.rows(query):
            if lines := row.literal if query.declared == "fixed" else row.regex:
                yield row.file, lines

    def lines(self, query: Query, most: int) -> list[plain.Line]:
        """The first lines that the reading in force finds."""
        files, found = [], 0
        for file, lines in self.files(query):
            if found >= most:
                break
            files.append(file)
            found += lines
        arguments = Job(query.pattern, query.flags).arguments(literal=query.declared == "fixed")
        return plain.lines(self.tree, ["-m", str(most), *arguments], files)[:most]

    def first_lines(self, query: Query) -> tuple[Example, ...]:
        """A few lines that the reading in force finds."""
        reading = "literal" if query.declared == "fixed" else "regex"
        return self._shown(self.lines(query, MAX_EXAMPLES), query, reading)

    def _shown(self, lines: list[plain.Line], query: Query, reading: str) -> tuple[Example, ...]:
        return tuple(
            Example(self.tree.shown(file), number, excerpt(text, query.pattern), reading)
            for file, number, text in lines
        )

    def _differing(self, query: Query) -> list[int]:
        """The first files, as many as hold enough stray lines and enough missed ones."""
        totals = self._tally(query).totals
        stray = min(totals.regex - totals.both, MAX_EXAMPLES)
        missed = min(totals.literal - totals.both, MAX_EXAMPLES)
        files = []
        for row in self.rows(query):
            if stray <= 0 and missed <= 0:
                break
            if (stray > 0 and row.regex > row.both) or (missed > 0 and row.literal > row.both):
                files.append(row.file)
                stray -= row.regex - row.both
                missed -= row.literal - row.both
        return files


def excerpt(line: bytes, pattern: str, width: int = _EXAMPLE_WIDTH) -> str:
    """A matched line as text, cut near the longest word of the pattern if it is long."""
    text = line.decode(errors="backslashreplace").removesuffix("\r")
    if len(text) <= width:
        return text
    words = "".join(char if char.isalnum() else " " for char in pattern).split()
    places = (text.find(piece) for piece in [pattern, *sorted(words, key=len, reverse=True)])
    return clip(text, width, next((place for place in places if place >= 0), 0))


def _readings(query: Query) -> list[tuple[str, tuple[str, ...]]]:
    """The pattern, then what basic grep would make of it where that differs."""
    other = None if query.declared == "fixed" else as_basic_meant(query.pattern, "rust")
    return [(pattern, query.flags) for pattern in (query.pattern, other) if pattern is not None]


def _is_small(tree: Tree, tasks: int) -> bool:
    budget = PLAIN_BUDGET / max(2 * tasks, 1) - _RUN_COST - _FILE_COST * len(tree.files)
    root = os.fsencode(tree.root) + b"/"
    for path in tree.files:
        if budget < 0:
            break
        try:
            budget -= os.stat(root + path).st_size
        except OSError:
            continue
    return budget >= 0
