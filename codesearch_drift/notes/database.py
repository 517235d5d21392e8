"""The notes' database. It is the user's data: it is never dropped, repaired or replaced."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from codesearch_drift.core.errors import CheckError

VERSION = 1
_BUSY_SECONDS = 30
_TRIGRAM = 3
_MAX_WORDS = 50
# Trigrams find words in languages that are written without spaces.
_SCHEMA = (
    """CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, claim TEXT NOT NULL,
    evidence TEXT NOT NULL, confidence REAL NOT NULL, author TEXT NOT NULL, created TEXT NOT NULL,
    revision TEXT, confirmed TEXT NOT NULL, uses INTEGER NOT NULL)""",
    "CREATE VIRTUAL TABLE claims USING fts5(claim, tokenize = 'trigram')",
    f"PRAGMA user_version = {VERSION}",
)


class Note(NamedTuple):
    """`confirmed` is when its evidence last held; `revision` the commit that it was made at."""

    id: int
    claim: str
    evidence: list[dict[str, Any]]
    confidence: float
    author: str
    created: str
    revision: str | None
    confirmed: str
    uses: int


@contextmanager
def _transaction(path: str) -> Iterator[sqlite3.Connection]:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
    try:
        with closing(
            sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
        ) as database:
            database.execute("BEGIN IMMEDIATE")
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    database.execute(statement)
            elif version != VERSION:
                raise CheckError(
                    f"{path}: has format version {version}; this release reads version {VERSION}"
                )
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise CheckError(
            f"{path}: cannot use the notes ({error}); the file was left as it is"
        ) from error


def revisions(path: str) -> list[str]:
    """The commits that the newest notes were made at."""
    with _transaction(path) as database:
        rows = database.execute(
            "SELECT revision FROM notes WHERE revision IS NOT NULL"
            " GROUP BY revision ORDER BY max(id) DESC LIMIT 20"
        )
        return [row[0] for row in rows]


def copy(path: str) -> bytes:
    """The whole database, between two writes."""
    with _transaction(path) as database:
        return database.serialize()


def insert(path: str, note: Note) -> int:
    """Store a note and return its id."""
    with _transaction(path) as database:
        return _insert(database, (note.claim, json.dumps(note.evidence), *note[3:]))


def _insert(database: sqlite3.Connection, values: Sequence[object]) -> int:
    row = database.execute("INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", values)
    database.execute("INSERT INTO claims (rowid, claim) VALUES (?, ?)", (row.lastrowid, values[0]))
    return row.lastrowid or 0


def merge(path: str, *, into: str) -> None:
    """Add one database's notes to another, under new ids. Doing it twice adds nothing."""
    with _transaction(path) as database:
        rows = database.execute("SELECT * FROM notes ORDER BY id").fetchall()
    with _transaction(into) as database:
        known = {*database.execute("SELECT claim, evidence, created FROM notes")}
        for _, claim, evidence, confidence, author, created, *rest in rows:
            if (claim, evidence, created) not in known:
                _insert(database, (claim, evidence, confidence, author, created, *rest))


def delete(path: str, number: int) -> bool:
    """Whether there was such a note."""
    with _transaction(path) as database:
        database.execute("DELETE FROM claims WHERE rowid = ?", (number,))
        return bool(database.execute("DELETE FROM notes WHERE id = ?", (number,)).rowcount)


def search(path: str, words: str, limit: int) -> tuple[list[Note], int]:
    """The notes with the most of these words, best first, and how many match in all."""
    if not os.path.exists(path):
        return [], 0
    terms = list(dict.fromkeys(words.split()))[:_MAX_WORDS]
    long = ['"{}"'.format(term.replace('"', '""')) for term in terms if len(term) >= _TRIGRAM]
    # The index cannot find a shorter word. In English those are noise; in Japanese, most words.
    short = [term for term in terms if len(term) < _TRIGRAM and not (long and term.isascii())]
    tests = ["id IN (SELECT rowid FROM claims(?))"] * len(long)
    tests += ["instr(lower(claim), lower(?)) > 0"] * len(short)
    score = " + ".join(f"({test})" for test in tests) or "1"
    with _transaction(path) as database:
        ranked = database.execute(
            f"SELECT id FROM (SELECT id, {score} AS score FROM notes) WHERE score"
            " ORDER BY score DESC, id DESC",
            (*long, *short),
        ).fetchall()
        rows = [
            database.execute("SELECT * FROM notes WHERE id = ?", key).fetchone()
            for key in ranked[:limit]
        ]
        return [Note(row[0], row[1], json.loads(row[2]), *row[3:]) for row in rows], len(ranked)


def mark_used(path: str, numbers: Sequence[int], now: str) -> None:
    """Count a use of each note, whose evidence has just held."""
    with _transaction(path) as database:
        update = "UPDATE notes SET uses = uses + 1, confirmed = ? WHERE id = ?"
        database.executemany(update, [(now, number) for number in numbers])
