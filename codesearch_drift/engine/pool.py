"""Pools: temporary files of candidate lines, which ripgrep narrows and counts.

No Python loop ever runs over the lines. A line is known by its offset in the first pool.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from codesearch_drift import process
from codesearch_drift.engine import ripgrep
from codesearch_drift.engine.needles import Needles

Numbers = NDArray[np.int64]

_SAMPLE_SPOTS = 128
_SPOT_BYTES = 512
_PEEK_BYTES = 4 << 20


class Pool:
    """Candidate lines. In a narrowed pool each follows a line that holds its first offset."""

    def __init__(self, path: str, *, narrowed: bool) -> None:
        self.path = path
        self.narrowed = narrowed
        self.size = os.path.getsize(path)

    def _argv(self, arguments: Sequence[str]) -> list[str]:
        offsets = ["-B1", "--no-context-separator"]
        if not self.narrowed:
            offsets = ["--byte-offset", "--field-match-separator", r"\n"]
        # A candidate may begin like a BOM, so nothing may be decoded a second time.
        exact = ["--text", "--encoding=none", "--no-ignore", "-N", "-j1"]
        return [*ripgrep.command(), *exact, *offsets, *arguments, "--", self.path]

    def sample(self) -> bytes:
        """Evenly spread pieces of the pool."""
        with open(self.path, "rb", buffering=0) as file:
            step = max(self.size // _SAMPLE_SPOTS, _SPOT_BYTES)
            spots = range(0, step * _SAMPLE_SPOTS, step)
            return b"".join(os.pread(file.fileno(), _SPOT_BYTES, spot) for spot in spots)

    @cached_property
    def _content(self) -> bytes:
        with open(self.path, "rb") as file:
            return file.read()

    def may_hold(self, needles: Needles) -> bool:
        """False only where a look is cheaper than starting ripgrep, and shows no candidate."""
        if self.size > _PEEK_BYTES or needles.fold:
            return self.size > 0
        return any(text.encode() in self._content for text in needles.texts)

    @contextmanager
    def narrow(self, arguments: Sequence[str]) -> Iterator[Pool]:
        """A pool of the lines that match."""
        with tempfile.NamedTemporaryFile(dir=os.path.dirname(self.path)) as file:
            list(process.save(self._argv(arguments), process.Options(), file))
            yield Pool(file.name, narrowed=True)

    def output(self, arguments: Sequence[str]) -> bytes:
        """Each matching line, after a line with its offset."""
        return process.run(self._argv(arguments))

    def matches(self, arguments: Sequence[str]) -> Iterator[tuple[Numbers, Numbers]]:
        """The offsets and lengths of the matching lines, in blocks."""
        waiting: list[bytes] = []
        for block in process.stream(self._argv(arguments), process.Options()):
            waiting.append(block)
            if b"\n" not in block:
                continue
            data = b"".join(waiting)
            chars = np.frombuffer(data, np.uint8)
            ends = np.flatnonzero(chars == ord("\n"))
            ends = ends[: len(ends) // 2 * 2]
            waiting = [data[ends[-1] + 1 :] if len(ends) else data]
            if len(ends):
                number_ends, text_ends = ends[0::2], ends[1::2]
                starts = np.concatenate(([0], text_ends[:-1] + 1))
                yield _decimals(chars, starts, number_ends - starts), text_ends - number_ends


def _decimals(chars: NDArray[np.uint8], starts: Numbers, widths: Numbers) -> Numbers:
    """Parse ascending numbers. Those of one width lie together and are parsed as one matrix."""
    parsed = np.empty(len(starts), np.int64)
    for width in range(widths[0], widths[-1] + 1):
        first, last = np.searchsorted(widths, (width, width + 1))
        digits = sliding_window_view(chars, width)[starts[first:last]] - ord("0")
        parsed[first:last] = digits.astype(float) @ 10.0 ** np.arange(width - 1, -1, -1)
    return parsed
