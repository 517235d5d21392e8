"""The one parser of matching lines, as ripgrep, grep and git grep print them for us.

Each line is `PATH NUL NUMBER`, one separator and the text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from codesearch_drift.core.ripgrep import MAX_LINE_BYTES

OMITTED = b"[Omitted long "
OMITTED_LINE = OMITTED + b"matching line]"
_BINARY_NOTICE = (
    rb": (?:WARNING: stopped searching binary file after match|binary file matches)"
    rb' \(found "\\0" byte around offset \d+\)\n'
)


def by_file(blocks: Iterable[bytes], limit: int = 0) -> Iterator[tuple[bytes, list[bytes]]]:
    """Each path with some of its lines, unparsed. No lines means that it turned out binary.

    Raises OverflowError at a line that is longer than a `limit`.
    """
    one_file = re.compile(rb"([^\0]*+)\0(.*+(?:\n\1\0.*+(?=\n))*+)\n")
    binary = re.compile(rb"([^\0]*?)" + _BINARY_NOTICE)
    waiting: list[bytes] = []
    for block in blocks:
        waiting.append(block)
        if b"\n" not in block:
            if 0 < limit < sum(map(len, waiting)):
                raise OverflowError
            continue
        data, at = b"".join(waiting), 0
        while True:
            found = one_file.match(data, at)
            # A notice has no NUL, so it runs into the next path.
            if (not found or b"\n" in found[1]) and (notice := binary.match(data, at)):
                yield notice[1], []
                at = notice.end()
            elif found:
                yield found[1], found[2].split(b"\n" + found[1] + b"\0")
                at = found.end()
            else:
                break
        waiting = [data[at:]]


def numbered(lines: Sequence[bytes], separator: bytes = b":") -> tuple[list[int], list[bytes]]:
    """The numbers and the texts of some lines from `by_file`."""
    parts = [line.partition(separator) for line in lines]
    return [int(part[0]) for part in parts], [part[2] for part in parts]


def counted(printed: bytes) -> tuple[list[bytes], list[bytes]]:
    """The paths and the counts from `rg -c --null`. A path may hold a line break.

    Under `--crlf`, ripgrep ends its own lines so too.
    """
    fields = re.split(rb"\0([0-9]+)\r?\n", printed)
    return fields[:-1:2], fields[1::2]


def size(texts: Sequence[bytes]) -> int:
    """The bytes of some lines, with their line ends. An omitted one counts as the limit."""
    omitted = texts.count(OMITTED_LINE)
    return sum(map(len, texts)) + len(texts) + omitted * MAX_LINE_BYTES
