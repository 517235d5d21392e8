"""The repository index: per-file results are reused for as long as their files are unchanged.

A job's entry is the name of a snapshot and a table whose rows point into it. A snapshot is
the stamps of the files that were searched. Neither holds any file's text, or even its name.
"""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from codesearch_drift import __version__
from codesearch_drift.core import ripgrep
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence.batch import cache_file, stamps, tables
from codesearch_drift.evidence.batch import count as batch
from codesearch_drift.evidence.batch.tables import Table
from codesearch_drift.evidence.job import Job
from codesearch_drift.evidence.tree import Tree

_NAME_BYTES = 32
_UNSAVED_EVERY = 1000
Stamps = NDArray[np.int64]


def count(
    tree: Tree, jobs: Sequence[Job], files: Sequence[int], progress: Progress
) -> Iterator[tuple[Job, Table]]:
    """As `batch.count`, searching only the files that have no result that still holds."""
    now = stamps.of_files(tree, files)
    versions = (__version__, sys.version, ripgrep.version())
    context = (versions, os.path.realpath(tree.root), tree.as_text, os.getuid())
    keys = {job: _digest(repr((context, job)).encode()) for job in jobs}
    by_snapshot: dict[bytes, list[Job]] = {}
    with cache_file.Store() as saved:
        for job, key in keys.items():
            by_snapshot.setdefault(saved.peek(key, _NAME_BYTES), []).append(job)
        new_name = _digest(now.tobytes())
        for name, group in by_snapshot.items():
            moved = _whereabouts(np.frombuffer(saved.read(name) or b"", np.int64), now)
            todo = tables.mask(files, len(now))
            todo[moved[moved >= 0]] = False
            changed = np.flatnonzero(todo).tolist()
            lost = []
            # A few files are searched again sooner than every entry is written anew.
            is_worth_saving = len(changed) * _UNSAVED_EVERY > len(files)
            for job, found in batch.count(tree, group, changed, progress):
                entry = saved.read(keys[job]) if len(moved) else name
                if entry is None or not entry.startswith(name):
                    # Damaged, or replaced by another run since it was first looked at.
                    lost.append(job)
                    continue
                table = tables.added(_still_true(entry[len(name) :], moved), found)
                if is_worth_saving:
                    saved.write(keys[job], new_name + table.tobytes())
                yield job, table
            for job, table in batch.count(tree, lost, files, progress):
                saved.write(keys[job], new_name + table.tobytes())
                yield job, table
            if is_worth_saving or lost:
                saved.write(new_name, now.tobytes())
                # A file that a walk did not meet would be stored as having no match.
                walked = tree.worth_a_walk(files if lost else changed)
                saved.end(keep=not walked or stamps.same_layout(tree))


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _whereabouts(then: Stamps, now: Stamps) -> Stamps:
    """For each file of a snapshot, its present index, or -1 if it changed or is gone."""
    order = np.argsort(now)
    found = order[np.minimum(np.searchsorted(now[order], then), len(now) - 1)]
    return np.where((now[found] == then) & (then != stamps.UNSETTLED), found, -1)


def _still_true(rows: bytes, moved: Stamps) -> Table:
    table = tables.from_bytes(rows)
    files = moved[table[:, 0]]
    table = table.compress(files >= 0, axis=0)
    table[:, 0] = files[files >= 0]
    return table
