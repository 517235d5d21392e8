"""Bytes that wait on disk, so that memory stays flat."""

from __future__ import annotations

import os
import tempfile
import threading
from array import array
from collections.abc import Hashable, Iterator
from functools import partial
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)


class Spool(Generic[K]):
    """Records by key, from many threads. The file has no name, so it goes when the process does."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._lock = threading.Lock()
        # The size and the offset of each record, in turn.
        self._places: dict[K, array[int]] = {}
        self.size = 0

    def close(self) -> None:
        """Give the room back."""
        self._file.close()

    def add(self, key: K, record: bytes) -> None:
        """Raises OSError if there is no room."""
        with self._lock:
            self._places.setdefault(key, array("q")).extend((len(record), self.size))
            self.size += len(record)
            if self._file.write(record) < len(record):
                raise OSError("no room for a temporary file")

    def largest_first(self) -> list[K]:
        """The keys, by the bytes that they hold."""
        return sorted(self._places, key=lambda key: -sum(self._places[key][::2]))

    def records(self, key: K) -> Iterator[bytes]:
        """In the order in which they came."""
        places = self._places.get(key, ())
        return map(partial(os.pread, self._file.fileno()), places[::2], places[1::2])
