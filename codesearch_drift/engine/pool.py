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
from numpy.typing import NDArray

from codesearch_drift import process
from codesearch_drift.engine import ripgrep
from codesearch_drift.engine.needles import Needles

Numbers = NDArray[np.int64]

_SAMPLE_SPOTS = 128
_SPOT_BYTES = 512
_PEEK_BYTES = 4 << 20
_DIGIT_MASKS = np.array([0x0F0F0F0F0F0F0F0F >> 8 * n << 8 * n for n in range(8, -1, -1)], np.uint64)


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
                widths = number_ends - np.concatenate(([0], text_ends[:-1] + 1))
                yield _decimals(data, number_ends, widths), text_ends - number_ends


def _decimals(data: bytes, ends: Numbers, widths: Numbers) -> Numbers:
    """Parse the numbers of up to 16 digits that end at these offsets, eight digits at a time."""
    words = np.ndarray(len(data) + 9, "<u8", bytes(16) + data, strides=(1,))
    parsed = _eight_digits(words[ends + 8], widths)
    if widths[-1] > 8:
        parsed += 10**8 * _eight_digits(words[ends], widths - 8)
    return parsed


def _eight_digits(words: NDArray[np.uint64], widths: Numbers) -> Numbers:
    """The last `widths` bytes of each word are digits. Neighbours merge: by 10, 100 and 10,000."""
    value = words & _DIGIT_MASKS.take(widths, mode="clip")
    for bits, factor, mask in (
        (8, 10, 0x00FF00FF00FF00FF),
        (16, 100, 0x0000FFFF0000FFFF),
        (32, 10_000, 0xFFFFFFFF),
    ):
        value *= np.uint64((factor << bits) + 1)
        value >>= np.uint64(bits)
        value &= np.uint64(mask)
    return value.view(np.int64)
