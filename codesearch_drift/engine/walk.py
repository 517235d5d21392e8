"""The one walk: every job's candidate lines, gathered into pools of bounded size."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import IO, NamedTuple

import numpy as np

from codesearch_drift import process
from codesearch_drift.engine import plain, ripgrep
from codesearch_drift.engine.pool import Numbers, Pool
from codesearch_drift.engine.tree import Tree

MAX_POOL_BYTES = 1200 << 20
# No candidate holds a NUL, so with NUL between a path's parts, only headings and notices do.
_FORMAT = ["-H", "--heading", "-N", "--path-separator", r"\x00"]


class Batch(NamedTuple):
    """A pool, and whose lines it holds: `owners[i]` has those from offset `bounds[i]` on.

    The owner is -1 for headings, for binary files and for files outside the tree's list.
    """

    pool: Pool
    bounds: Numbers
    owners: Numbers


def batches(
    tree: Tree, arguments: Sequence[str], files: Sequence[int], folder: str
) -> Iterator[Batch]:
    """Usually one batch. If the walk outgrows its pool, the files left are searched by name."""
    path = os.path.join(folder, "candidates")
    argv = [*ripgrep.command(), *_FORMAT, *arguments]
    if tree.worth_a_walk(files):
        with open(path, "wb") as file:
            whole = _gather([*argv, *tree.walk], tree, file, MAX_POOL_BYTES)
        batch = _survey(tree, path)
        if not whole:
            # The last file's lines may be cut short.
            batch.owners[-1] = -1
        yield batch
        files = [] if whole else sorted(set(files).difference(batch.owners.tolist()))
    targets = tree.named(files)
    target = next(targets, None)
    while target:
        with open(path, "wb") as file:
            while target and os.path.getsize(path) <= MAX_POOL_BYTES // 2:
                _gather([*argv, *target], tree, file, None)
                target = next(targets, None)
        yield _survey(tree, path)


def _gather(argv: process.Argv, tree: Tree, file: IO[bytes], limit: int | None) -> bool:
    """Append ripgrep's output to the file. False if ripgrep was stopped at the limit."""
    for size in process.save(argv, tree.options, file):
        if limit is not None and size > limit:
            return False
    return True


def _survey(tree: Tree, path: str) -> Batch:
    pool = Pool(path, narrowed=False)
    marked = pool.output(["-e", r"\x00"]).replace(b"\0", b"/").split(b"\n")
    lines = marked[1::2]
    starts = np.fromiter(map(int, marked[0:-1:2]), np.int64)
    files = np.fromiter(map(tree.index.get, lines, repeat(-1)), np.int64)
    for at in np.flatnonzero(files < 0):
        # `rg -c` leaves a binary file out, even one that gave lines before its first NUL.
        notice = re.search(plain.BINARY_NOTICE + rb"\Z", lines[at] + b"\n")
        if notice and at and lines[at - 1] == lines[at][: notice.start()]:
            files[at - 1] = -1
    ends = starts + np.fromiter(map(len, lines), np.int64)
    bounds = np.append(0, np.column_stack([starts, ends]))
    return Batch(pool, bounds, np.append(-1, np.column_stack([np.full_like(files, -1), files])))
