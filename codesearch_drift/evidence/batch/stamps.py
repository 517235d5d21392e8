"""What a cached result rests on: each file's path, identity, size and times."""

from __future__ import annotations

import os
import time
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.core import workers
from codesearch_drift.core.parallel import cores
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence.tree import Tree

# On a coarse clock a second write may leave the times as they are.
SETTLE_SECONDS = 2.0
UNSETTLED = 0
# File times lag the clock by up to a tick.
_TICK_NS = 10_000_000
# Looking at this many files takes longer than a worker costs.
_SHARE_FILES = 10_000
_SLASH = ord("/")
_IGNORE_FILES = (b".gitignore", b".ignore", b".rgignore")


def of_files(tree: Tree, files: Sequence[int]) -> NDArray[np.int64]:
    """A number for each of the tree's files that changes whenever the file may have.

    It is UNSETTLED for the files not asked for, and for those changed a moment ago.
    """
    settled = time.time_ns() - int(SETTLE_SECONDS * 1e9)
    paths, stat, root = tree.files, os.stat, os.open(tree.root, os.O_RDONLY)

    def work(numbers: Iterator[int]) -> Iterator[array[int]]:
        own = array("q", bytes(8 * len(paths)))
        for file in map(files.__getitem__, numbers):
            try:
                s = stat(path := paths[file], dir_fd=root)
            except OSError:
                continue
            if (changed := s.st_ctime_ns) < settled:
                own[file] = hash(
                    (crc32(path), s.st_dev, s.st_ino, s.st_size, s.st_mtime_ns, changed)
                )
        yield own

    found, count = np.full(len(paths), UNSETTLED), min(len(files) // _SHARE_FILES, cores())
    try:
        # The files of a worker that fails stay unsettled, and so are searched.
        with suppress(workers.WorkerFailed):
            for own in workers.shared_out(work, len(files), count, Progress()):
                found |= own
    finally:
        os.close(root)
    return found


def same_layout(tree: Tree) -> bool:
    """Whether no folder or ignore file has changed since the listing, so a walk saw every file."""
    folders = {path[: path.rindex(b"/") + 1] for path in tree.files}
    folders |= {
        path[: at + 1] for path in folders for at, byte in enumerate(path) if byte == _SLASH
    }
    root, since = os.fsencode(tree.root) + b"/", tree.listed_at - _TICK_NS
    for folder in folders:
        for name in (b".", *_IGNORE_FILES):
            with suppress(OSError):
                if os.stat(root + folder + name).st_ctime_ns >= since:
                    return False
    return True
