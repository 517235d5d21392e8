"""One pass over a tree's files, which finds the lines of every task."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from codesearch_drift.core import workers
from codesearch_drift.core.parallel import cores
from codesearch_drift.core.progress import Progress
from codesearch_drift.evidence import plain
from codesearch_drift.evidence.batch import candidates, chunks, needles
from codesearch_drift.evidence.batch.chunks import SkippedFiles
from codesearch_drift.evidence.batch.needles import Task
from codesearch_drift.evidence.batch.sample import Sample
from codesearch_drift.evidence.batch.sorter import Part, Sorter
from codesearch_drift.evidence.tree import Tree

# ripgrep reads sooner than we do, but slows down with more needles or lines.
FEW_NEEDLES = 24
_FEW_LINES = 300_000
# Reading this much takes longer than a worker costs.
SHARE_BYTES = 30_000_000


def read_once(
    tree: Tree,
    files: Sequence[int],
    tasks: Sequence[Task],
    sample: Sample,
    skipped: SkippedFiles,
    progress: Progress,
) -> Iterator[Part]:
    """The tasks' parts. Those of the files that it enters in `skipped` must not count."""
    sorter = Sorter(tasks, sample)

    def work(numbers: Iterator[int]) -> Iterator[Part | SkippedFiles]:
        # Once it has freed a large block, glibc stops handing each chunk's arrays to the kernel.
        np.empty(4 << 20, np.uint8)
        own, paths = SkippedFiles([], [], []), ((files[n], tree.files[files[n]]) for n in numbers)
        parts = sorter.parts(chunks.read(tree.root, paths, own))
        yield from candidates.decided(parts, tasks, leave_rest=True)
        yield own

    groups = {group for task in tasks for group in (task.regex, task.literal)}
    lines = sum(each.estimate(sample, exact=exact) for each in groups for exact in (True, False))
    if sum(len(group.pieces) for group in groups) <= FEW_NEEDLES and lines <= _FEW_LINES:
        skipped.unread.extend(files)
    else:
        count = min(sample.size // SHARE_BYTES, cores())
        for message in workers.shared_out(work, len(files), count, progress):
            if isinstance(message, Part):
                yield message
            else:
                for ours, theirs in zip(skipped, message, strict=True):
                    ours.extend(theirs)
    if skipped.unread:
        with needles.as_arguments(groups) as arguments:
            found = plain.hits(tree, arguments, sorted(skipped.unread))
            printed = chunks.joined(((piece.file, piece.texts) for piece in found), skipped)
            yield from sorter.parts(printed)
