"""Finding the files that may hold a search, with one walk."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from codesearch_drift import tools
from codesearch_drift.core import git, globs, process, ripgrep
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import inside, repository_top
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.settings import rebased
from codesearch_drift.evidence.repository import NOT_IGNORED
from codesearch_drift.evidence.tree import Tree

# pre-commit's hooks, a program that knows where ripgrep is, and an ignore comment.
OTHER_SIGNS = ("repos:", "rgPath", "rg_path", "codesearch-drift: ")
WORTH_READING = "|".join([tools.ALL_KEYWORDS, *OTHER_SIGNS])
# No reader takes these, and in a large project they are most of the bytes.
_NEVER_READ = ("--type-add=unread:*.{c,h,cc,cpp,hpp,S,rs,java,dts,dtsi,rst}", "--type-not=unread")


class Candidate(NamedTuple):
    """A file, the root that its searches may read, and whether it was asked for by name."""

    path: str
    root: str
    named: bool


def candidates(
    paths: Sequence[str], exclude: Sequence[str], only: Collection[str] | None = None
) -> list[Candidate]:
    """The files among and under these paths, each once. With `only`, no folder is walked."""
    found: dict[str, Candidate] = {}
    for path in paths:
        if not (os.path.lexists(path) or os.path.relpath(path) in (only or ())):
            hint = "; to read stdin, name it with --stdin-filename" * (path == "-")
            raise CheckError(f"{path}: no such file or folder{hint}")
        root = root_of(path)
        named = not os.path.isdir(path)
        if not named and not inside(root, path):
            raise CheckError(f"{path}: leads out of {root}")
        if only is not None:
            files: Iterable[str] = [each for each in only if inside(os.path.realpath(path), each)]
        else:
            files = [path] if named else _mentioning(path, root, exclude)
        for file in files:
            if not _is_excluded(_unlinked(file), root, exclude):
                candidate = Candidate(os.path.relpath(file), root, named)
                found.setdefault(os.path.realpath(file), candidate)
    return sorted(found.values())


def is_among(file: str, paths: Sequence[str], exclude: Sequence[str]) -> bool:
    """Whether a scan of these paths covers a resolved path, which need not exist."""
    holders = (path for path in paths if inside(os.path.realpath(path), file))
    return any(not _is_excluded(file, root_of(path), exclude) for path in holders)


def _is_excluded(file: str, root: str, exclude: Sequence[str]) -> bool:
    return not globs.select(
        [b"./" + os.fsencode(os.path.relpath(file, root))], Scope((), tuple(exclude))
    )


def _unlinked(path: str) -> str:
    """The place of a path itself, even if it is a symlink."""
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def root_of(path: str) -> str:
    """The repository that holds a path; else the folder given, or the one that we are in."""
    folder = os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path) or ".")
    here = os.path.realpath(".")
    under_here = not os.path.isdir(path) and inside(here, folder)
    return repository_top(folder) or (here if under_here else folder)


def _mentioning(folder: str, root: str, exclude: Sequence[str]) -> Iterator[str]:
    down = os.path.relpath(os.path.realpath(folder), root)
    skips = globs.as_exclusions(each for glob in exclude for each in rebased(glob, down))
    argv = [*ripgrep.command(), *NOT_IGNORED, *skips, *_NEVER_READ, "-l", "--null"]
    argv += ["-e", f"(?-u){WORTH_READING}", "."]
    names = process.run(argv, process.Options(folder)).split(b"\0")[:-1]
    # A walk leaves out the tracked files that an ignore rule matches.
    if repository_top(folder):
        skipped = (
            git.ask(folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard") or ""
        )
        paths = (
            name for name in skipped.split("\0") if not os.path.islink(os.path.join(folder, name))
        )
        names += [
            b"./" + os.fsencode(name)
            for name in paths
            if os.path.isfile(os.path.join(folder, name))
        ]
    if not names and not Tree(folder, walk_flags=NOT_IGNORED, needed=()).files:
        raise CheckError(f"{folder}: nothing to scan; it holds no file that is not ignored")
    return (os.path.join(folder, os.fsdecode(name[2:])) for name in names)
