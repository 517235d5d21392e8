"""Which database holds a repository's notes.

A repository is known by a random name in its git folder, which moves with it and is not cloned.
A folder without git is known by its path, as every repository was before it had a name.
"""

from __future__ import annotations

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from codesearch_drift.core import git
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import repository_top
from codesearch_drift.notes import database

_NAME_FILE = "codesearch-drift-id"
_BY_NAME = "repository-"


def of(root: str, *, create: bool = False) -> str:
    """The database for a resolved root. It need not exist. Worktrees share it."""
    if (top := repository_top(root)) is None:
        return str(_file(root))
    git_folder = Path(top, git.run(top, "rev-parse", "--git-common-dir")).resolve()
    name_file, below = git_folder / _NAME_FILE, os.path.relpath(root, top)
    by_path = _file(os.path.normpath(git_folder / below))

    def by_name() -> Path:
        return _file(f"{name_file.read_bytes().strip().hex()}/{below}", _BY_NAME)

    if name_file.exists() and by_name().exists():
        # Version 0.3.0, as in a server that still runs, goes on storing notes by path.
        if by_path.exists() and _stored_by_path(by_path, git_folder, anywhere=False):
            database.merge(str(by_path), into=str(by_name()))
            _set_aside(by_path)
        return str(by_name())
    older = _stored_by_path(by_path, git_folder, anywhere=below == ".")
    # Notes from before `git init`.
    if not older and _file(root).exists() and not database.revisions(str(_file(root))):
        older = by_path = _file(root)
    if not older and not create:
        return ""
    try:
        _create(name_file, secrets.token_hex(16).encode() + b"\n")
    except OSError as error:
        if older:
            return str(older)
        raise CheckError(f"{name_file}: cannot write: {error.strerror}") from error
    with suppress(FileNotFoundError):
        if older:
            _create(by_name(), database.copy(str(older)))
        # One that was found elsewhere may be another clone's too, so it stays.
        if older == by_path:
            _set_aside(by_path)
    return str(by_name())


def _set_aside(path: Path) -> None:
    """A database whose notes were taken over is kept, under a name that is not looked for."""
    with suppress(FileNotFoundError):
        path.rename(path.with_suffix(f".{secrets.token_hex(4)}.moved"))


def _file(key: str, prefix: str = "") -> Path:
    name = hashlib.sha256(os.fsencode(key)).hexdigest()[:24]
    return Path(platformdirs.user_data_dir("codesearch-drift"), "notes", f"{prefix}{name}.sqlite")


def _create(path: Path, data: bytes) -> None:
    """Make a whole file appear, unless another process was first."""
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
        os.chmod(draft.name, 0o600 if path.suffix else 0o644)
        os.link(draft.name, path)


def _stored_by_path(own: Path, git_folder: Path, *, anywhere: bool) -> Path | None:
    """A database that was keyed by a path, and holds this repository's notes.

    There are two signs: the repository has a commit that a note was made at, and it is older
    than the last note. At its own path the first will do, or the second if no note has a commit.
    After a move, both are needed.
    """
    born = min(entry.lstat().st_mtime for entry in git_folder.iterdir())

    def has_a_commit(path: Path) -> bool:
        commits = database.revisions(str(path))
        return any(git.ask(str(git_folder), "cat-file", "-e", each) is not None for each in commits)

    with suppress(FileNotFoundError):
        is_older = born <= own.stat().st_mtime
        if has_a_commit(own) or (is_older and not database.revisions(str(own))):
            return own
    others = [p for p in own.parent.glob("*.sqlite") if not p.name.startswith(_BY_NAME)]
    for path in others if anywhere else ():
        with suppress(CheckError, FileNotFoundError):
            if born <= path.stat().st_mtime and has_a_commit(path):
                return path
    return None
