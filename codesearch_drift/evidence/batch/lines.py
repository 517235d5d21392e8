"""Where a chunk's lines are, without a Python loop over all of them."""

from __future__ import annotations

from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.evidence.batch.chunks import LF, Chunk
from codesearch_drift.evidence.batch.tables import Numbers

# Looking for one line's ends costs as much as listing this many.
LISTED_PER_SOUGHT = 14


class Lines:
    """Numbers come from a bit for each byte, which is far quicker than listing the line ends."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.text = memoryview(chunk.data)[: chunk.size]
        self._breaks = np.frombuffer(self.text, np.uint8) == LF
        self._words = _as_bits(self._breaks)
        self._through = np.cumsum(np.bitwise_count(self._words), dtype=np.int64)
        self.count = int(self._through[-1])

    def numbers(self, offsets: Numbers) -> Numbers:
        """The line of each offset, from 0."""
        word = offsets >> 6
        later = np.bitwise_count(self._words.take(word) >> (offsets & 63).view(np.uint64))
        numbers: Numbers = self._through.take(word) - later
        return numbers

    def files(self, numbers: Numbers) -> Numbers:
        """The file of each line."""
        firsts = self.numbers(np.array(self.chunk.starts))
        return np.repeat(self.chunk.files, np.diff(firsts, append=self.count)).take(numbers)

    def bounds(self, numbers: Numbers, offsets: Numbers) -> tuple[Numbers, Numbers]:
        """Where these lines start, and where the next ones do. `offsets[n]` lies in line n."""
        if len(numbers) * LISTED_PER_SOUGHT > self.count:
            starts = np.append(0, np.flatnonzero(self._breaks) + 1)
            return starts.take(numbers), starts.take(numbers + 1)
        data, inside = self.chunk.data, offsets.take(numbers).tolist()
        before = np.fromiter(map(data.rfind, repeat(LF), repeat(0), inside), np.int64)
        return before + 1, np.fromiter(map(data.find, repeat(LF), inside), np.int64) + 1


def _as_bits(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    bits = np.packbits(flags, bitorder="little")
    return np.concatenate([bits, np.zeros(8 - len(bits) % 8, np.uint8)]).view("<u8")


def where(flags: NDArray[np.bool_]) -> Numbers:
    """As `np.flatnonzero`, in any order. For sparse flags it is quicker to look at 64 at once."""
    words = _as_bits(flags)
    busy, found = np.flatnonzero(words != 0), []
    words, at = words.take(busy), busy << 6
    while True:
        # Subtracting one clears the lowest bit, and sets all those below it.
        below = words - np.uint64(1)
        found.append(at + np.bitwise_count(below & ~words))
        words &= below
        if not len(left := np.flatnonzero(words != 0)):
            return np.concatenate(found)
        words, at = words.take(left), at.take(left)
