"""Per-file results as arrays: a row of the columns of `Row` for each file with a match."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.evidence.job import UNSIZED, Row

Table = NDArray[np.uint32]
Numbers = NDArray[np.int64]

# A line's marks say which readings match it. Shifted left, they say which only may.
REGEX, LITERAL = 1, 2
MAYBE_SHIFT = 2
# The line is counted as regex elsewhere: with an alternative that many tasks share.
SHARED = 16
MARK_BITS = 5
# A line's share of `regex`, `literal` and `both` by its marks, in one number to be added up once.
# No portion of a chunk, and no batch of candidates, has two million lines.
_COUNT_BITS = 21
_COUNTS = np.array(
    [
        (marks & (REGEX | SHARED) == REGEX)
        | bool(marks & LITERAL) << _COUNT_BITS
        | (marks & (REGEX | LITERAL) == REGEX | LITERAL) << 2 * _COUNT_BITS
        for marks in range(1 << MARK_BITS)
    ]
)


def as_table(rows: Sequence[Row] | Numbers) -> Table:
    """Rows in the compact form. A size past 4 GB becomes UNSIZED."""
    cells = np.asarray(rows, np.int64).reshape(-1, len(Row._fields))
    return np.minimum(cells, UNSIZED).astype(np.uint32)


def from_bytes(data: bytes) -> Table:
    """The inverse of `tobytes`."""
    return np.frombuffer(data, np.uint32).reshape(-1, len(Row._fields))


def changes(values: Numbers) -> Numbers:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.append(len(values) > 0, values[1:] != values[:-1]))


def add_up(starts: Numbers, marks: Numbers, sized: Numbers, sizes: Numbers) -> Numbers:
    """A row, less its file, for each run of lines. Only the lines at `sized` have `sizes`."""
    packed = np.add.reduceat(_COUNTS.take(marks), starts)
    rows = np.zeros((len(starts), 5), np.int64)
    for column in range(3):
        rows[:, column] = packed >> _COUNT_BITS * column & (1 << _COUNT_BITS) - 1
    runs, counts = np.searchsorted(starts, sized, "right") - 1, _COUNTS.take(marks.take(sized))
    for column in range(2):
        counted = counts >> _COUNT_BITS * column & 1
        known = np.bincount(runs, counted, len(starts)) == rows[:, column]
        rows[:, 3 + column] = np.where(
            known, np.bincount(runs, counted * sizes, len(starts)), UNSIZED
        )
    return rows


def mask(files: Sequence[int], length: int) -> NDArray[np.bool_]:
    """True for each of these files, out of so many."""
    chosen = np.zeros(length, bool)
    chosen[slice(None) if len(files) == length else files] = True
    return chosen


def from_records(records: Iterable[bytes]) -> Table:
    """Rows in any order, added up by file and put in order."""
    rows = from_bytes(b"".join(records))
    rows = rows.take(np.argsort(rows[:, 0], kind="stable"), axis=0)
    again = np.flatnonzero(rows[1:, 0] == rows[:-1, 0]) + 1
    if not len(again):
        return rows
    first = np.searchsorted(rows[:, 0], rows[again, 0])
    wide = rows.astype(np.int64)
    np.add.at(wide[:, 1:], first, wide[again, 1:])
    return as_table(np.delete(wide, again, axis=0))


def added(large: Table, small: Table) -> Table:
    """The sum of two tables that are in order."""
    if not len(large) or not len(small):
        return large if len(large) else small
    at = np.searchsorted(large[:, 0], small[:, 0])
    known = large[:, 0].take(at, mode="clip") == small[:, 0]
    total = large.copy()
    total[at[known], 1:] = np.minimum(
        large[at[known], 1:] + small[known, 1:].astype(np.int64), UNSIZED
    )
    return total if known.all() else np.insert(total, at[~known], small[~known], axis=0)
