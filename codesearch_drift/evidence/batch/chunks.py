"""The text of many files, in chunks of whole lines that are small enough to stay in the cache."""

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codesearch_drift.core.files import UTF_16_MARKS
from codesearch_drift.core.ripgrep import MAX_LINE_BYTES
from codesearch_drift.evidence.output import size

CHUNK_BYTES = 1 << 20
# The first read is short, as a binary file nearly always has a NUL near its start.
_FIRST_BYTES = 1 << 16
LF = ord("\n")


class Chunk(NamedTuple):
    """Lines that fill `data` up to `size`. Those of `files[i]` start at `starts[i]`."""

    data: bytes | bytearray
    size: int
    files: list[int]
    starts: list[int]


class SkippedFiles(NamedTuple):
    """The files that the reader passed over."""

    binary: list[int]
    # Only ripgrep can read these, or say why they cannot be read.
    unread: list[int]
    with_long_line: list[int]


def read(root: str, files: Iterable[tuple[int, bytes]], skipped: SkippedFiles) -> Iterator[Chunk]:
    """Files straight from the disk. Each chunk is overwritten by the next."""
    buffer, room = _buffer(CHUNK_BYTES)
    filled, owners, starts = 0, [], []
    for file, fd in _opened(root, files, skipped):
        owners.append(file)
        starts.append(filled)
        fresh = True
        while True:
            if len(room) - filled < len(codecs.BOM_UTF8):
                if cut := buffer.rfind(LF, 0, filled) + 1:
                    yield Chunk(buffer, cut, owners, starts)
                rest = buffer[cut:filled]
                filled, owners, starts = len(rest), [file], [0]
                if filled >= MAX_LINE_BYTES:
                    skipped.with_long_line.append(file)
                    filled = 0
                    break
                if (needed := max(CHUNK_BYTES, 2 * filled)) != len(room):
                    buffer, room = _buffer(needed)
                room[:filled] = rest
            end = filled + os.readv(fd, [room[filled : filled + _FIRST_BYTES if fresh else None]])
            if end == filled:
                break
            utf_16 = False
            # No BOM starts with a lower byte than that of UTF-8.
            if fresh and buffer[filled] >= codecs.BOM_UTF8[0]:
                utf_16 = buffer.startswith(UTF_16_MARKS, filled, end)
                first = buffer[filled:end].removeprefix(codecs.BOM_UTF8)
                room[filled : (end := filled + len(first))] = first
            if utf_16 or buffer.find(0, filled, end) >= 0:
                (skipped.unread if utf_16 else skipped.binary).append(file)
                filled = starts[-1]
                break
            filled, fresh = end, False
        if filled and buffer[filled - 1] != LF:
            buffer[filled] = LF
            filled += 1
    yield Chunk(buffer, filled, owners, starts)


def _buffer(size: int) -> tuple[bytearray, memoryview]:
    """One byte is kept for the line break that a file may lack."""
    buffer = bytearray(size + 1)
    return buffer, memoryview(buffer)[:size]


def _opened(
    root: str, files: Iterable[tuple[int, bytes]], skipped: SkippedFiles
) -> Iterator[tuple[int, int]]:
    folder = os.open(root, os.O_RDONLY)
    try:
        for file, path in files:
            try:
                fd = os.open(path, os.O_RDONLY, dir_fd=folder)
            except OSError:
                # ripgrep will name the cause.
                skipped.unread.append(file)
                continue
            try:
                yield file, fd
            finally:
                os.close(fd)
    finally:
        os.close(folder)


def joined(pieces: Iterable[tuple[int, Sequence[bytes]]], skipped: SkippedFiles) -> Iterator[Chunk]:
    """Files' lines as ripgrep printed them. A piece without lines marks its file as binary."""
    data, owners, starts = bytearray(), [], []
    for file, lines in pieces:
        if not lines:
            skipped.binary.append(file)
            continue
        if size(lines) >= MAX_LINE_BYTES:
            skipped.with_long_line.append(file)
            continue
        owners.append(file)
        starts.append(len(data))
        data += b"\n".join(lines)
        data.append(LF)
        if len(data) >= CHUNK_BYTES:
            yield Chunk(data, len(data), owners, starts)
            data, owners, starts = bytearray(), [], []
    yield Chunk(data, len(data), owners, starts)
