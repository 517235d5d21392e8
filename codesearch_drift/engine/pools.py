"""Each task's candidate lines, held in memory until ripgrep runs the task on them."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np

from codesearch_drift import process
from codesearch_drift.engine import ripgrep, tables
from codesearch_drift.engine.needles import Task
from codesearch_drift.engine.sorter import Part
from codesearch_drift.engine.tables import LITERAL, REGEX, Ledger, Numbers
from codesearch_drift.parallel import parallel_map

MAX_BYTES = 32 << 20
_POOL_BYTES = 2 << 20
# A candidate may begin like a BOM, so nothing may be decoded a second time.
_FORMAT = ["--text", "--encoding=none", "-n", "--field-match-separator", r"\n"]


class Pools:
    """Takes parts from many threads, and enters their rows in the ledger."""

    def __init__(self, tasks: Sequence[Task], ledger: Ledger) -> None:
        self._tasks = tasks
        self._ledger = ledger
        self._lock = threading.Lock()
        self._parts: dict[int, list[Part]] = {}
        self._sizes: Counter[int] = Counter()
        self._size = 0

    def add(self, part: Part) -> None:
        """Take a part. Past the limits, count the largest pool."""
        if not part.text:
            self._ledger.add(self._tasks[part.task].job, tables.from_bytes(part.rows))
            return
        with self._lock:
            self._parts.setdefault(part.task, []).append(part)
            self._sizes[part.task] += len(part.text) + len(part.rows)
            self._size += len(part.text) + len(part.rows)
            if self._size <= MAX_BYTES and self._sizes[part.task] <= _POOL_BYTES:
                return
            [(largest, _)] = self._sizes.most_common(1)
            self._size -= self._sizes.pop(largest)
            parts = self._parts.pop(largest)
        self._count(parts)

    def finish(self) -> None:
        """Count what is still held."""
        parallel_map(self._count, [self._parts.pop(task) for task, _ in self._sizes.most_common()])

    def _count(self, parts: list[Part]) -> None:
        task = self._tasks[parts[0].task]
        text = b"".join(part.text for part in parts)
        lines = np.frombuffer(b"".join(part.rows for part in parts), np.int64)
        files, marks, sizes = lines.reshape(-1, 3).T
        literal, regex = marks & LITERAL, marks & REGEX
        if literal.any() and not task.literal.exact:
            literal = LITERAL * _matches(task.job.arguments(literal=True), text, len(files))
        if task.job.valid and not task.job.two_readings:
            regex = REGEX * (literal > 0)
        elif regex.any() and not task.regex.exact:
            regex = REGEX * _matches(task.job.arguments(literal=False), text, len(files))
        rows = tables.add_up(tables.changes(files), files, literal | regex, sizes)
        if not task.counts_regex:
            rows[:, [1, 4]] = 0
        self._ledger.add(task.job, tables.as_table(rows[rows[:, 1:3].any(axis=1)]))


def _matches(arguments: Sequence[str], text: bytes, lines: int) -> Numbers:
    """1 for each line that ripgrep finds, else 0."""
    output = process.run([*ripgrep.command(), *_FORMAT, *arguments, "-"], stdin=text)
    found = np.zeros(lines + 1, np.int64)
    found[np.fromiter(map(int, output.split(b"\n")[0:-1:2]), np.int64)] = 1
    return found[1:]
