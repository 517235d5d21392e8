"""The spellings under which ripgrep finds a text when it ignores case."""

from __future__ import annotations

import unicodedata
from functools import cache
from itertools import chain

from codesearch_drift import process
from codesearch_drift.engine import ripgrep

_MAX_SPELLINGS = 32
# The Kelvin sign and the long s.
_BEYOND_ASCII = {"k": "\u212a", "s": "\u017f"}


def spellings(text: str) -> list[str]:
    """Of the text, or of as much of its start as has few. ASCII letters are in lower case."""
    found = [""]
    for char in text:
        others = _letters(char)
        if len(found) * len(others) > _MAX_SPELLINGS:
            break
        found = [start + other for start in found for other in others]
    return found


@cache
def _letters(char: str) -> str:
    if char.isascii():
        return char.lower() + _BEYOND_ASCII.get(char.lower(), "")
    if unicodedata.category(char) == "Lo":
        return char
    # Python's own tables differ from ripgrep's.
    argv = [*ripgrep.command(), "--encoding=none", "-o", "-i", "-F", "-e", char, "-"]
    same = process.run(argv, stdin=_alphabet()).decode().replace("\n", "")
    return "".join(sorted({char, *(c.lower() if c.isascii() else c for c in same)}))


@cache
def _alphabet() -> bytes:
    """The two planes of Unicode that hold scripts with case."""
    return "".join(map(chr, chain(range(0x20, 0xD800), range(0xE000, 0x20000)))).encode()
