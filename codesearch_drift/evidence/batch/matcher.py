"""Which lines of a chunk hold which needles."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import NamedTuple

import hyperscan
import numpy as np

from codesearch_drift.evidence.batch import edges
from codesearch_drift.evidence.batch.lines import Lines, where
from codesearch_drift.evidence.batch.tables import Numbers

# Every occurrence in a window is held at once, and there may be several for each byte.
WINDOW_BYTES = 1 << 19
_CROWDED = 50_000
# Between these numbers of needles, Hyperscan's engine is up to twice as slow as that for more.
_FEW, _MANY = 8, 70
# Fillers make up the number. No UTF-8 text holds them, and their places are dropped.
_FILLERS = [bytes([*range(0xF5, 0xFB), 0xC0 + n // 16, 0xE0 + n % 16]) for n in range(_MANY)]


class Needle(NamedTuple):
    """Bytes to find. `fold` ignores the case of ASCII letters.

    A needle on a large share of all lines has an `order`: its offsets, rarest byte first.
    """

    text: bytes
    fold: bool = False
    order: tuple[int, ...] = ()


class Places(NamedTuple):
    """Line `lines[i]` holds offset `offsets[i]`, and there a needle.

    `kinds[i]` is the needle's number times `edges.SURROUNDINGS`, plus its surroundings.
    """

    kinds: Numbers
    lines: Numbers
    offsets: Numbers

    def distinct(self) -> Places:
        """One place of each kind on each line."""
        _, firsts = np.unique(self.lines << 32 | self.kinds, return_index=True)
        return Places(*(column[firsts] for column in self))


class Matcher:
    """Hyperscan finds any number of needles in one pass, but calls Python for each place.

    For the very commonest needles it is quicker to compare whole arrays. The surroundings are
    looked at only for the needles that are `edged`; for the others they are 0.
    """

    def __init__(self, needles: Sequence[Needle], edged: Sequence[bool]) -> None:
        self._lengths = np.array([len(needle.text) for needle in needles], np.int64)
        self._longest, self._edged = int(self._lengths.max(initial=0)), np.array(edged, bool)
        self._common = {at: needle for at, needle in enumerate(needles) if needle.order}
        others = {at: needle for at, needle in enumerate(needles) if not needle.order}
        self._has_fillers = _FEW < len(others) < _MANY
        if self._has_fillers:
            others |= dict(enumerate(map(Needle, _FILLERS[len(others) :]), len(needles)))
        self._database = hyperscan.Database() if others else None
        if self._database:
            texts = [needle.text for needle in others.values()]
            flags = [needle.fold * hyperscan.HS_FLAG_CASELESS for needle in others.values()]
            self._database.compile(texts, ids=list(others), flags=flags, literal=True)

    def find(self, lines: Lines) -> Places:
        """Every needle on every line, at least once with each of its surroundings."""
        found, chars = [], np.frombuffer(lines.text, np.uint8)
        for start in range(0, len(chars) or 1, WINDOW_BYTES):
            needles, ends = self._scan(lines.text[start : start + WINDOW_BYTES + self._longest])
            ends += start
            kinds = needles * edges.SURROUNDINGS
            if len(at := np.flatnonzero(self._edged.take(needles))):
                own = ends.take(at)
                kinds[at] += edges.surroundings(
                    chars, own - self._lengths.take(needles.take(at)), own
                )
            ends -= 1
            places = Places(kinds, lines.numbers(ends), ends)
            found.append(places.distinct() if len(ends) > _CROWDED else places)
        return Places(*map(np.concatenate, zip(*found, strict=True)))

    def _scan(self, text: memoryview) -> tuple[Numbers, Numbers]:
        """The number and the end of each occurrence."""
        found: list[int] = []

        def note(number: int, _start: int, end: int, _flags: int, _context: object) -> None:
            found.append(number)
            found.append(end)

        if self._database:
            self._database.scan(text, note)  # type: ignore[type-var]
        pairs = np.frombuffer(struct.pack(f"{len(found)}q", *found), np.int64)
        if self._has_fillers:
            pairs = pairs.compress((pairs[::2] < len(self._lengths)).repeat(2))
        needles, ends = [pairs[::2]], [pairs[1::2]]
        for number, needle in self._common.items():
            ends.append(_starts(text, needle) + len(needle.text))
            needles.append(np.full(len(ends[-1]), number))
        return np.concatenate(needles), np.concatenate(ends)


def _starts(text: memoryview, needle: Needle) -> Numbers:
    chars = np.frombuffer(text, np.uint8)
    room = max(len(chars) - len(needle.text) + 1, 0)
    first, second, *rest = needle.order
    likely = chars[first : first + room] == needle.text[first]
    likely &= chars[second : second + room] == needle.text[second]
    starts = where(likely)
    for at in rest:
        starts = starts.compress(chars[at:].take(starts) == needle.text[at])
    return starts
