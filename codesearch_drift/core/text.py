"""Users' text: finding places in it, and showing it harmlessly."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

BOM = "\ufeff"
# Stands for text whose value is unknown. No decoded file can hold this code point.
UNKNOWN = "\ud800"

Span = tuple[int, int]


class Edit(NamedTuple):
    """Replace a span of a text."""

    start: int
    end: int
    text: str


class Unread(NamedTuple):
    """Text at an offset of a file that could not be read as a search.

    Without a reason, it is known to hold none. `broken` means that the file is at fault.
    """

    offset: int
    reason: str
    broken: bool = False
    end: int = 0


class Source:
    """A text that holds searches. `editable` is false for arguments, stdin and transcripts."""

    def __init__(self, path: str, text: str, *, editable: bool = True, line: int = 0) -> None:
        self.path = path
        self.text = text
        self.editable = editable
        self._record_line = line

    @cached_property
    def _line_starts(self) -> list[int]:
        first = int(self.text.startswith(BOM))
        ends = r"\r\n?|\n" if "\r" in self.text else r"\n"
        return [first, *map(re.Match.end, re.finditer(ends, self.text))]

    def _row(self, offset: int) -> int:
        return max(bisect_right(self._line_starts, offset) - 1, 0)

    def line(self, offset: int) -> int:
        """The line of an offset, from 1."""
        return self._record_line or self._row(offset) + 1

    def locate(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        return self.line(offset), offset - self._line_starts[self._row(offset)] + 1

    def line_span(self, offset: int) -> Span:
        """The line around an offset, without its line end."""
        starts, row = self._line_starts, self._row(offset)
        end = starts[row + 1] if row + 1 < len(starts) else len(self.text)
        while end > starts[row] and self.text[end - 1] in "\r\n":
            end -= 1
        return starts[row], end


def unicode(text: str) -> str:
    """Text that any JSON reader accepts: undecodable bytes are spelled out."""
    if text.isascii():
        return text
    return re.sub("[\ud800-\udfff]+", lambda found: printable(found[0]), text)


def printable(text: str) -> str:
    """Text that cannot move a cursor, recolour a terminal or hide itself."""
    if text.isprintable():
        return text
    text = re.sub(f"{UNKNOWN}+", "…", text)
    return "".join(char if char.isprintable() else _spell(char) for char in text)


def _spell(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char if char == "\u3000" else char.encode("unicode_escape").decode()


def clip(text: str, width: int, around: int = 0) -> str:
    """At most `width` characters, cut so that the offset `around` stays in view."""
    if len(text) <= width:
        return text
    start = min(max(around - width // 3, 0), len(text) - width)
    end = start + width
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def is_invisible(char: str) -> bool:
    """Whether a character cannot be seen, or cannot be told from a space."""
    return "\ufe00" <= char <= "\ufe0f" or (char != "\t" and not char.isprintable())


def excerpt(line: bytes, pattern: str, width: int = 200) -> str:
    """A matched line as text, cut near the longest word of the pattern if it is long."""
    text = line.decode(errors="backslashreplace").removesuffix("\r")
    if len(text) <= width:
        return text
    words = "".join(char if char.isalnum() else " " for char in pattern).split()
    places = (text.find(piece) for piece in [pattern, *sorted(words, key=len, reverse=True)])
    return clip(text, width, next((place for place in places if place >= 0), 0))


def followed_by(text: str, word: str, after: re.Pattern[str]) -> Iterator[int]:
    """Where a word stands with something after it. A regex for each word would be slow to make."""
    at = text.find(word) if word else -1
    while at >= 0:
        if after.match(text, at + len(word)):
            yield at
        at = text.find(word, at + 1)


def edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with spans replaced. They must not overlap."""
    parts: list[str] = []
    at = 0
    for start, end, new in sorted(edits):
        parts += (text[at:start], new)
        at = end
    return "".join([*parts, text[at:]])


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 line`, `1,200 lines`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
