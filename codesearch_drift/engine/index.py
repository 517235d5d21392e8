"""The repository index: per-file results are reused for as long as their files are unchanged.

A job's entry is the name of a snapshot and a table whose rows point into it. A snapshot is
the stamps of the files that were searched. Neither holds any file's text, or even its name.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from codesearch_drift import __version__
from codesearch_drift.engine import identity, ripgrep, sieve, store
from codesearch_drift.engine.job import Job, Row
from codesearch_drift.engine.sieve import Table
from codesearch_drift.engine.tree import Tree
from codesearch_drift.progress import Progress

_NAME_BYTES = 32
Stamps = NDArray[np.int64]


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> dict[Job, Table]:
    """As `sieve.count`, searching only the files that have no result that still holds."""
    now = np.array(identity.stamps(tree, files))
    versions = (__version__, sys.version, ripgrep.version())
    context = (versions, os.path.realpath(tree.root), tree.single, os.getuid())
    keys = {job: _digest(repr((context, job)).encode()) for job in jobs}
    entries = store.read(keys.values())
    by_snapshot: dict[bytes, list[Job]] = {}
    for job, key in keys.items():
        by_snapshot.setdefault(entries.get(key, b"")[:_NAME_BYTES], []).append(job)
    snapshots = store.read(by_snapshot)

    tables: dict[Job, Table] = {}
    fresh: dict[bytes, Table] = {}
    for name, group in by_snapshot.items():
        moved = _whereabouts(np.frombuffer(snapshots.get(name, b""), np.int64), now)
        todo = np.zeros(len(now), bool)
        todo[slice(None) if len(files) == len(now) else files] = True
        todo[moved[moved >= 0]] = False
        changed = np.flatnonzero(todo).tolist()
        searched = sieve.count(tree, group, changed, progress) if changed else {}
        for job in group:
            entry = entries.pop(keys[job], b"") if name in snapshots else b""
            kept = _still_true(entry[_NAME_BYTES:], moved)
            tables[job] = _merged(kept, searched.pop(job)) if changed else kept
            if changed:
                fresh[keys[job]] = tables[job]
    if fresh:
        store.write(_blobs(now, fresh))
    return tables


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _whereabouts(then: Stamps, now: Stamps) -> Stamps:
    """For each file of a snapshot, its present index, or -1 if it changed or is gone."""
    order = np.argsort(now)
    found = order[np.minimum(np.searchsorted(now[order], then), len(now) - 1)]
    return np.where((now[found] == then) & (then != identity.UNSETTLED), found, -1)


def _still_true(rows: bytes, moved: Stamps) -> Table:
    table = np.frombuffer(rows, np.uint32).reshape(-1, len(Row._fields))
    files = moved[table[:, 0]]
    table = table.compress(files >= 0, axis=0)
    table[:, 0] = files[files >= 0]
    return table


def _merged(kept: Table, new: Table) -> Table:
    if not len(kept) or not len(new):
        return kept if len(kept) else new
    return np.insert(kept, np.searchsorted(kept[:, 0], new[:, 0]), new, axis=0)


def _blobs(now: Stamps, tables: Mapping[bytes, Table]) -> Iterator[tuple[bytes, bytes]]:
    name = _digest(snapshot := now.tobytes())
    yield name, snapshot
    for key, table in tables.items():
        yield key, name + table.tobytes()
