"""Choosing the text by which each job's candidate lines are found."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from typing import NamedTuple

from codesearch_drift.engine.job import Job
from codesearch_drift.engine.tree import Tree
from codesearch_drift.pattern.literals import may_fold, required_text
from codesearch_drift.pattern.rewrite import escape

_SAMPLE_FILES = 100
_SAMPLE_BYTES = 1500


class Needles(NamedTuple):
    """Every line that a job matches, in either reading, holds one of these texts."""

    texts: frozenset[str]
    fold: bool

    def count_in(self, sample: bytes) -> int:
        """Roughly how often they occur."""
        if self.fold:
            return sum(sample.lower().count(text.encode().lower()) for text in self.texts)
        return sum(sample.count(text.encode()) for text in self.texts)


class Chooser:
    """Picks the rarest required text, as judged from a sample of the tree."""

    def __init__(self, tree: Tree, files: Sequence[int]) -> None:
        self._tree = tree
        self._files = files
        self._cost = cache(self._estimate)

    @cached_property
    def _sample(self) -> bytes:
        pieces = []
        for file in self._files[:: len(self._files) // _SAMPLE_FILES + 1]:
            path = os.path.join(self._tree.root, self._tree.name(file))
            with suppress(OSError), open(path, "rb", buffering=0) as stream:
                middle = max(os.path.getsize(path) - _SAMPLE_BYTES, 0) // 2
                pieces.append(os.pread(stream.fileno(), _SAMPLE_BYTES, middle))
        return b"".join(pieces)

    def _estimate(self, text: str) -> float:
        return self._sample.count(text.encode()) + 10 / len(text) ** 2

    def needles(self, job: Job) -> Needles | None:
        """None for a job that cannot be sieved exactly."""
        texts: frozenset[str] | None = frozenset()
        if job.two_readings:
            texts = required_text(job.pattern, self._cost)
        if texts is None or not job.pattern or "\r" in job.pattern:
            return None
        if not any(text in job.pattern for text in texts):
            texts |= {job.pattern}
        return Needles(texts, "-i" in job.flags or "-S" in job.flags or may_fold(job.pattern))


@contextmanager
def as_arguments(needles: Iterable[Needles], folder: str) -> Iterator[list[str]]:
    """ripgrep arguments that find them all. ripgrep folds the case, so it folds as it will later."""
    lines = {
        f"(?i:{escape(text, 'rust')})" if group.fold else escape(text, "rust")
        for group in needles
        for text in group.texts
    }
    with tempfile.NamedTemporaryFile("wb", dir=folder, buffering=0) as file:
        file.write("\n".join(sorted(lines)).encode())
        yield ["--dfa-size-limit=24M", "--regex-size-limit=1G", "-f", file.name]
