"""Fitting several answers into one reply."""

from __future__ import annotations

from collections.abc import Sequence

# Copilot CLI shows only a preview of a reply that has over 20,480 bytes.
REPLY_BYTES = 20_000


def shares(wants: Sequence[int], total: int) -> list[int]:
    """Equal shares, where what one does not need goes to the others."""
    given = [0] * len(wants)
    for done, at in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        given[at] = min(wants[at], max(total, 0) // (len(wants) - done))
        total -= given[at]
    return given


def size(lines: Sequence[str]) -> int:
    """Bytes, with a line end after each line."""
    return sum(len(line.encode()) for line in lines) + len(lines)


def fitting(lines: Sequence[str], room: int) -> int:
    """How many of the first lines fit."""
    for count, line in enumerate(lines):
        room -= size([line])
        if room < 0:
            return count
    return len(lines)
