"""Sorting the lines that hold needles by the task that they serve."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from codesearch_drift.engine import tables
from codesearch_drift.engine.chunks import Chunk
from codesearch_drift.engine.finder import Finder, Needle, Places
from codesearch_drift.engine.job import UNSIZED
from codesearch_drift.engine.lines import Lines
from codesearch_drift.engine.tables import LITERAL, REGEX, Numbers

HELD_BYTES = 12 << 20
# A task's size is wanted only while it is under the volume ceiling.
SIZED_LINES = 5000
MAX_PAIRS = 300_000
_LINE_OVERHEAD = 50


class Wish(NamedTuple):
    """A task's needles for each reading. If `exact`, a line that holds one is a match."""

    regex: frozenset[Needle]
    literal: frozenset[Needle]
    exact: bool


class Part(NamedTuple):
    """Some results of a task, as the bytes of a table.

    For an exact task these are rows of files. Otherwise each row is `file, marks, size` for a
    line of `text`.
    """

    task: int
    rows: bytes
    text: bytes = b""


class Sorter:
    """Turns chunks into parts."""

    def __init__(self, wishes: Sequence[Wish]) -> None:
        users: dict[Needle, list[tuple[int, int]]] = {}
        for task, wish in enumerate(wishes):
            for needle in sorted(wish.regex | wish.literal):
                marks = (needle in wish.regex) * REGEX + (needle in wish.literal) * LITERAL
                users.setdefault(needle, []).append((task, marks))
        self._finder = Finder(list(users))
        self._users = np.array([t << 34 | m for each in users.values() for t, m in each], np.int64)
        self._fans = np.array([len(each) for each in users.values()], np.int64)
        self._firsts = np.cumsum(self._fans) - self._fans
        self._exact = np.array([wish.exact for wish in wishes])
        self._unsized = np.full(len(wishes), SIZED_LINES)
        self._rows: list[Numbers] = []
        self._candidates: list[Numbers] = []
        self._texts: list[bytes | bytearray] = []
        self._held = 0

    def parts(self, chunks: Iterable[Chunk]) -> Iterator[Part]:
        """They are held back for a while, as many small ones would cost more."""
        for chunk in chunks:
            lines = Lines(chunk)
            for places in self._portions(self._finder.find(lines)):
                self._add(lines, places)
                if self._held > HELD_BYTES:
                    yield from self._release()
        yield from self._release()

    def _portions(self, places: Places) -> Iterator[Places]:
        """Bounds the memory where many tasks share a common needle."""
        count = -(-int(self._fans.take(places.needles).sum()) // MAX_PAIRS)
        for portion in range(count):
            chosen = places.lines % count == portion if count > 1 else slice(None)
            if len((some := Places(*(column[chosen] for column in places))).lines):
                yield some

    def _pairs(self, places: Places) -> tuple[Numbers, Numbers, Numbers]:
        """The task, line and marks of each distinct pair of task and line, in order."""
        fans = self._fans.take(places.needles)
        users, lines = self._firsts.take(places.needles), places.lines << 2
        if (total := fans.sum()) > len(fans):
            users = np.repeat(users - (np.cumsum(fans) - fans), fans) + np.arange(total)
            lines = np.repeat(lines, fans)
        keys = self._users.take(users) | lines
        keys.sort()
        again = np.flatnonzero((keys[1:] ^ keys[:-1]) < 4)
        if len(again):
            # Marks rise within a pair, so its last key lacks at most the lowest mark.
            np.bitwise_or.at(keys, np.searchsorted(keys, keys[again] | 3, "right") - 1, keys[again])
            keys = np.delete(keys, again)
        return keys >> 34, keys >> 2 & 0xFFFFFFFF, keys & 3

    def _add(self, lines: Lines, places: Places) -> None:
        tasks, numbers, marks = self._pairs(places)
        files = lines.files(numbers)

        needed = np.flatnonzero((~self._exact | (self._unsized > 0)).take(tasks))
        self._unsized -= np.bincount(tasks[needed], minlength=len(self._exact))
        sizes = np.full(len(tasks), UNSIZED)
        offsets = np.empty(lines.count, np.int64)
        offsets[places.lines] = places.offsets
        starts, ends = lines.bounds(offsets[numbers[needed]])
        sizes[needed] = ends - starts

        if len(inexact := np.flatnonzero(~self._exact[tasks[needed]])):
            # Tasks share one copy of a line.
            starts, firsts, copies = np.unique(starts[inexact], True, True)
            at = needed[inexact]
            columns = [tasks[at], files[at], marks[at], sizes[at], copies + len(self._texts)]
            self._candidates.append(np.column_stack(columns))
            ends = ends[inexact[firsts]]
            data = bytes(lines.text) if len(starts) > 500 else lines.chunk.data
            self._texts += [data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
            self._held += int((ends - starts).sum()) + 2 * _LINE_OVERHEAD * len(at)

        groups = tables.changes(tasks << 32 | files)
        rows = np.column_stack([tasks[groups], tables.add_up(groups, files, marks, sizes)])
        self._rows.append(rows.compress(self._exact[tasks[groups]], axis=0))
        self._held += self._rows[-1].nbytes

    def _release(self) -> Iterator[Part]:
        for task, rows in _by_task(self._rows):
            yield Part(task, tables.as_table(rows).tobytes())
        for task, rows in _by_task(self._candidates):
            text = b"".join(map(self._texts.__getitem__, rows[:, 3].tolist()))
            yield Part(task, rows[:, :3].tobytes(), text)
        self._rows, self._candidates, self._texts, self._held = [], [], [], 0


def _by_task(blocks: list[Numbers]) -> Iterator[tuple[int, Numbers]]:
    """Each task's rows, less the first column, which names the task."""
    if len(rows := np.concatenate(blocks) if blocks else np.empty((0, 1), np.int64)):
        rows = rows.take(np.argsort(rows[:, 0], kind="stable"), axis=0)
        for start, end in pairwise([*tables.changes(rows[:, 0]).tolist(), len(rows)]):
            yield int(rows[start, 0]), rows[start:end, 1:]
