"""What the bytes on either side of a needle say of `^`, `\\b` and `-w`."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.evidence.batch.tables import Numbers
from codesearch_drift.regex.literals import Edge, Piece

# Whether a character beyond ASCII belongs to a word is for ripgrep to say.
_WORD, _OTHER, _LINE_BREAK, _BEYOND_ASCII = range(4)
# The number of pairs of those kinds.
SURROUNDINGS = 16
_KINDS = np.full(256, _BEYOND_ASCII, np.uint8)
_KINDS[:128] = [_WORD if chr(byte).isalnum() or chr(byte) == "_" else _OTHER for byte in range(128)]
_KINDS[ord("\n")] = _LINE_BREAK


def surroundings(chars: NDArray[np.uint8], starts: Numbers, ends: Numbers) -> NDArray[np.uint8]:
    """A number for each span. The text ends in a line break, which so stands before it too."""
    return _KINDS.take(chars.take(starts - 1)) * np.uint8(4) + _KINDS.take(chars.take(ends))


def is_a_match(piece: Piece, surrounding: int) -> bool | None:
    """Whether a line with the piece so surrounded matches; None if only ripgrep can tell."""
    sides = [*map(_holds, (piece.before, piece.after), divmod(surrounding, 4))]
    return False if False in sides else None if None in sides or not piece.exact else True


def _holds(edge: Edge, kind: int) -> bool | None:
    if edge == "no word":
        return None if kind == _BEYOND_ASCII else kind != _WORD
    return not edge or kind == _LINE_BREAK
