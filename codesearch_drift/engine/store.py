"""The cache file: checksummed blobs by key. Any trouble with it is a miss, never an error."""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

import platformdirs

MAX_BYTES = 256 << 20
_BUSY_SECONDS = 0.2
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA page_size = 32768;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS blobs (key BLOB PRIMARY KEY, written REAL, crc INTEGER, data BLOB);
"""


def location() -> str:
    """The one file that holds the index of every repository."""
    return os.path.join(platformdirs.user_cache_dir("codesearch-drift"), "index.sqlite")


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    path = location()
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as database:
            if not os.path.getsize(path):
                database.executescript(_SCHEMA)
            database.execute("PRAGMA synchronous = OFF")
            with database:
                yield database
    except sqlite3.Error as error:
        busy = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
        if not busy:
            os.unlink(path)
        raise


def read(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """The blobs that are there and whole."""
    found = {}
    with suppress(OSError, ValueError, sqlite3.Error), _database() as database:
        for key in keys:
            row = database.execute("SELECT crc, data FROM blobs WHERE key = ?", (key,)).fetchone()
            if row and isinstance(row[1], bytes) and row[0] == zlib.crc32(row[1], zlib.crc32(key)):
                found[key] = row[1]
    return found


def write(blobs: Iterable[tuple[bytes, bytes]]) -> None:
    """Store blobs in one transaction, and drop the oldest ones past the size limit."""
    with suppress(OSError, ValueError, sqlite3.Error), _database() as database:
        now, written = time.time(), 0
        for key, data in blobs:
            if (written := written + len(data)) > MAX_BYTES:
                break
            crc = zlib.crc32(data, zlib.crc32(key))
            database.execute("REPLACE INTO blobs VALUES (?, ?, ?, ?)", (key, now, crc, data))
        database.execute(
            "DELETE FROM blobs WHERE rowid IN (SELECT rowid FROM (SELECT rowid,"
            " sum(length(data) + 100) OVER (ORDER BY written DESC, rowid) AS total FROM blobs)"
            " WHERE total > ?)",
            (MAX_BYTES,),
        )
