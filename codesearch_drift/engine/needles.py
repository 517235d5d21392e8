"""Choosing the text by which each job's candidate lines are found."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from codesearch_drift.engine.job import Job
from codesearch_drift.engine.tree import Tree
from codesearch_drift.pattern.literals import may_fold, required_text
from codesearch_drift.pattern.rewrite import escape
from codesearch_drift.pattern.tokens import branches, tokenize

_SIZED_FILES = 2000
_SPOTS = 200
_SPOT_BYTES = 512
# Measured costs in nanoseconds: of a line that goes through a pool, and of a walk.
_LINE_COST = 300
_FILE_COST = 7000
_START_COST = 3_000_000
_BYTE_COST = 0.25


class Needles(NamedTuple):
    """Every line that a job matches, in either reading, holds one of these texts."""

    texts: frozenset[str]
    fold: bool

    def count_in(self, sample: bytes) -> int:
        """Roughly how often they occur."""
        return sum(_occurrences(text, self.fold, sample) for text in self.texts)

    @property
    def match_numbers(self) -> bool:
        """Whether a line of digits alone may hold one."""
        return any(text.isdigit() or not text for text in self.texts)


@lru_cache(maxsize=4096)
def _occurrences(text: str, fold: bool, sample: bytes) -> int:
    return sample.lower().count(text.encode().lower()) if fold else sample.count(text.encode())


class Chooser:
    """Picks the rarest required text, as judged from a sample of the tree."""

    def __init__(self, tree: Tree, files: Sequence[int], jobs: int) -> None:
        # The more jobs, the more often each line of a pool is read again.
        self._line_cost = _LINE_COST * max(jobs / 10, 1) ** 0.2
        self._tree = tree
        self._files = files

    @cached_property
    def _sample(self) -> tuple[bytes, int]:
        """Pieces spread evenly over the tree's bytes, and about how many bytes it has."""
        stride = len(self._files) // _SIZED_FILES + 1
        root = os.fsencode(self._tree.root) + b"/"
        sizes = {}
        for file in self._files[::stride]:
            path = root + self._tree.files[file]
            with suppress(OSError):
                sizes[path] = os.stat(path).st_size
        total = sum(sizes.values())
        step, spot, pieces = max(total // _SPOTS, _SPOT_BYTES), 0, []
        for path, size in sizes.items():
            spots = range(spot, size, step)
            spot += len(spots) * step - size
            if spots:
                with suppress(OSError), open(path, "rb", buffering=0) as stream:
                    pieces += [os.pread(stream.fileno(), _SPOT_BYTES, at) for at in spots]
        return b"".join(pieces), total * stride

    def _estimate(self, text: str) -> float:
        return _occurrences(text, False, self._sample[0]) + 10 / len(text) ** 2

    def divide(self, job: Job) -> tuple[Job, Needles] | None:
        """For a job like `rare|common`: the common part, and the needles of all the rest.

        Other jobs often have the same common part, and then it is counted only once.
        """
        tokens = tokenize(job.pattern, "rust")
        # Smart case and inline flags reach across alternatives.
        if not job.two_readings or "-S" in job.flags or "(?" in job.pattern:
            return None
        common, rest = [], {job.pattern}
        for branch in branches(tokens):
            text = "".join(token.text for token in branch)
            needles = Needles(required_text(text, self._estimate) or frozenset([""]), False)
            if self.too_common(needles):
                common.append(text)
            else:
                rest |= needles.texts
        if len(rest) == 1 or not common or "" in common:
            return None
        return Job("|".join(common), job.flags), Needles(frozenset(rest), "-i" in job.flags)

    def too_common(self, needles: Needles) -> bool:
        """Whether a walk of their own costs less than the lines that they would add to a pool."""
        sample, size = self._sample
        found = min(needles.count_in(sample), _occurrences("\n", False, sample))
        lines = found * size / max(len(sample), 1)
        walk = _START_COST + len(self._files) * _FILE_COST + size * _BYTE_COST
        return "" in needles.texts or lines * self._line_cost > walk

    def needles(self, job: Job) -> Needles | None:
        """None for a job that cannot be sieved exactly."""
        texts: frozenset[str] | None = frozenset()
        if job.two_readings:
            texts = required_text(job.pattern, self._estimate)
        if texts is None or not job.pattern or "\r" in job.pattern:
            return None
        if not any(text in job.pattern for text in texts):
            texts |= {job.pattern}
        return Needles(texts, "-i" in job.flags or "-S" in job.flags or may_fold(job.pattern))


@contextmanager
def as_arguments(needles: Iterable[Needles], folder: str) -> Iterator[list[str]]:
    """ripgrep arguments that find them all. Only ripgrep knows how ripgrep folds case."""
    lines = {
        f"(?i:{escape(text, 'rust')})" if group.fold else escape(text, "rust")
        for group in needles
        for text in group.texts
    }
    with tempfile.NamedTemporaryFile("wb", dir=folder, buffering=0) as file:
        file.write("\n".join(sorted(lines)).encode())
        yield ["--dfa-size-limit=24M", "--regex-size-limit=1G", "-f", file.name]
