"""The one walk: every job's candidate lines, gathered into pools of bounded size."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codesearch_drift import process
from codesearch_drift.engine import plain, ripgrep
from codesearch_drift.engine.tree import Tree

MAX_POOL_BYTES = 1 << 30
# Longer than any path.
_LOOK_BACK = 1 << 14
_BREAK = b"\n\n"


class Batch(NamedTuple):
    """A pool's file, and whose lines it holds: `owners[i]` has those from `bounds[i]` on.

    The owner is -1 for headings and for files outside the tree's list.
    """

    path: str
    bounds: list[int]
    owners: list[int]


class Walk:
    """Follows ripgrep's `PATH NUL LINE LF LINE LF LF PATH NUL ...`, where no line is empty."""

    def __init__(self, tree: Tree, arguments: Sequence[str], files: Sequence[int]) -> None:
        self._tree = tree
        self._blocks = self._output(arguments, files)
        self._notice = re.compile(plain.BINARY_NOTICE + rb"\Z")
        self._suspects: set[int] = set()
        self._before = _BREAK
        self._bounds, self._owners, self._size = [0], [-1], 0

    def _output(self, arguments: Sequence[str], files: Sequence[int]) -> Iterator[bytes]:
        for target in self._tree.targets(files):
            argv = [*ripgrep.command(), "-H", "--heading", "--null", "-N", *arguments, *target]
            block = b""
            for block in process.stream(argv, self._tree.options):
                yield block
            if block:
                yield b"\n"
        # An empty heading closes the last file.
        yield b"\0"

    def batches(self, folder: str) -> Iterator[Batch]:
        """ripgrep waits on its pipe while the caller works on a full pool."""
        path = os.path.join(folder, "candidates")
        rest: bytes | None = b""
        while rest is not None:
            with open(path, "wb") as pool:
                pool.write(self._follow(rest))
                rest = None
                for block in self._blocks:
                    cut = self._safe_cut(block) if self._size > MAX_POOL_BYTES else 0
                    pool.write(self._follow(block[:cut] if cut else block))
                    if cut:
                        rest = block[cut:]
                        break
            yield Batch(path, self._bounds, self._owners)
            self._bounds, self._owners, self._size = [0], self._owners[-1:], 0

    def binary_files(self) -> set[int]:
        """Files that gave lines before a NUL turned up. `rg -c` leaves them out."""
        return plain.binary_files(self._tree, sorted(self._suspects - {-1}))

    def _safe_cut(self, block: bytes) -> int:
        """A place between two lines of one file, or 0."""
        if b"\0" in block:
            return block.rindex(b"\0") + 1
        return 0 if _BREAK in self._before + block else block.rfind(b"\n") + 1

    def _follow(self, block: bytes) -> bytes:
        """Note where files begin and end, and put each heading on a line of its own."""
        data = self._before + block
        shift = self._size - len(self._before)
        index, bounds, owners = self._tree.index, self._bounds, self._owners
        nul = data.find(b"\0", len(self._before))
        while nul >= 0:
            end = data.rfind(_BREAK, 0, nul) + 1
            file = index.get(data[end + 1 : nul], -1)
            if data[end - 2 : end] == b")\n":
                end = self._before_notices(data, end)
            bounds += (max(end + shift, bounds[-1]), nul + shift)
            owners += (-1, file)
            nul = data.find(b"\0", nul + 1)
        kept = len(data) - _LOOK_BACK
        if (notices := data.find(_BREAK, data.rfind(b"\0") + 1)) >= 0:
            # Named binary files give notices without headings, any number in a row.
            kept = min(kept, notices)
        self._before = data[max(kept, 0) :]
        self._size += len(block)
        return block.replace(b"\0", b"\n")

    def _before_notices(self, data: bytes, end: int) -> int:
        """Where a file's lines end, given that notices of binary files may follow them."""
        if not self._notice.search(data, max(end - 200, 0), end):
            return end
        self._suspects.add(self._owners[-1])
        others = data.find(_BREAK, data.rfind(b"\0", 0, end) + 1, end)
        return end if others < 0 else others + 1
