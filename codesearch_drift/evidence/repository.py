"""The tree that found commands are measured on. Nothing outside its root is ever read."""

from __future__ import annotations

import math
import os
import re
import threading
from collections.abc import Iterator
from copy import copy
from itertools import islice

from codesearch_drift.core import git, process, ripgrep, secrets
from codesearch_drift.core.files import inside, is_plain_file
from codesearch_drift.core.ripgrep import WITH_HIDDEN
from codesearch_drift.evidence.interface import PathKind
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.shell.words import BARE, BARE_VARIABLE, Word

_MAX_EXPANSIONS = 2000
_MAX_REMEMBERED = 500
_MAX_REMEMBERED_BYTES = 100_000
_MAX_HIDDEN_FILES = 1000
# Hidden files, but nothing that git ignores, whatever a `.ignore` file says.
NOT_IGNORED = [*WITH_HIDDEN, "--no-ignore-dot"]
# An unpacked archive has no .git, but its .gitignore still marks what is private.
_SHOWN = [*NOT_IGNORED, "--no-require-git"]


def _is_secret(name: str) -> bool:
    return re.search(secrets.ANYWHERE, f"./{name}", re.I) is not None


class Repository:
    """A root, and answers about paths under it."""

    def __init__(self, root: str) -> None:
        # No search of the tree may take longer, whatever its own limit.
        self.patience = math.inf
        self.root = os.path.realpath(root)
        self._lock = threading.Lock()
        # At most one. It is in a list so that a hurried copy shares it.
        self._trees: list[Tree] = []
        self._lines: dict[str, list[str]] = {}
        self._outputs: dict[tuple[str | None, ...], list[bytes]] = {}
        self._listed: dict[str, bool] = {}

    def in_a_hurry(self, seconds: float) -> Repository:
        """The same, with what it remembers, but giving up on a slow search."""
        hurried = copy(self)
        hurried.patience = seconds
        return hurried

    def kind(self, folder: str, path: str) -> PathKind:
        """What a path names, from a folder."""
        full = os.path.join(folder, path)
        if "\0" in full or not inside(self.root, full):
            return "other"
        if os.path.isdir(full):
            return "folder"
        return "file" if os.path.isfile(full) else "other" if os.path.lexists(full) else "missing"

    def expansions(self, folder: str, word: Word) -> list[str] | None:
        """The names that the shell would put in a word's place; None if it reaches outside."""
        import glob

        pairs = zip(word.value, word.quoting, strict=True)
        pattern = "".join(c if q in BARE + BARE_VARIABLE else glob.escape(c) for c, q in pairs)
        found = ["/" if pattern.startswith("/") else ""]
        # Part by part, so that no folder outside the root is even listed.
        for part in filter(None, pattern.split("/")):
            if not glob.has_magic(part):
                found = [os.path.join(path, part) for path in found]
                continue
            if any(self.kind(folder, path) == "other" for path in found):
                return None
            names = (
                os.path.join(path, name)
                for path in found
                for name in glob.iglob(part, root_dir=os.path.join(folder, path))
            )
            found = list(islice(names, _MAX_EXPANSIONS + 1))
            if len(found) > _MAX_EXPANSIONS:
                return None
        return sorted(path for path in found if os.path.lexists(os.path.join(folder, path)))

    def lines_with(self, text: str, timeout: float) -> list[str]:
        """A few short lines from each file that holds a text. Git-ignored files are left out."""
        with self._lock:
            if text not in self._lines:
                limits = ["--max-count=20", "--max-columns=500", "--no-filename"]
                argv = [*ripgrep.command(), *_SHOWN, *limits, "-F", "-e", text, "."]
                output = process.run(argv, process.Options(self.root, min(timeout, self.patience)))
                self._lines[text] = output.decode(errors="replace").split("\n")
        return self._lines[text]

    def output(self, argv: list[str], options: process.Options) -> Iterator[bytes]:
        """A search's output. If it is small it is remembered, as the same search often recurs."""
        if (key := (options.cwd, *argv)) in self._outputs:
            yield from self._outputs[key]
            return
        blocks, size = [], 0
        for block in process.stream(
            argv, options._replace(timeout=min(options.timeout, self.patience))
        ):
            size += len(block)
            blocks += [block] * (size <= _MAX_REMEMBERED_BYTES)
            yield block
        if size <= _MAX_REMEMBERED_BYTES and len(self._outputs) < _MAX_REMEMBERED:
            self._outputs[key] = blocks

    def hidden_files(self, folder: str, paths: list[str]) -> list[str]:
        """The hidden files below some paths, from a folder. In git, only those that it tracks."""
        if os.path.exists(os.path.join(self.root, ".git")):
            listed = git.run(self.root, "ls-files", "-z", "--", ".*", "*/.*").split("\0")
        else:
            listed = [
                self.tree.name(at) for at, path in enumerate(self.tree.files) if b"/." in path
            ]
        listed = [name for name in listed if not _is_secret(name)]
        found = []
        for path in paths:
            start = os.path.join(os.path.realpath(os.path.join(folder, path)), "")
            names = (os.path.join(self.root, name) for name in listed)
            below = (name[len(start) :] for name in names if name.startswith(start))
            found += [os.path.join(path, name) for name in below if "/." in f"/{name}"]
        # A walk does not follow links, and a named link might lead anywhere.
        files = (os.path.join(folder, name) for name in found[:_MAX_HIDDEN_FILES])
        return [name for name, file in zip(found, files, strict=False) if is_plain_file(file)]

    @property
    def tree(self) -> Tree:
        """The files that git does not ignore."""
        with self._lock:
            if not self._trees:
                self._trees.append(Tree(self.root, walk_flags=_SHOWN, needed=()))
        return self._trees[0]

    def is_listed(self, path: str) -> bool:
        """Whether a file is one that git does not ignore."""
        if path not in self._listed:
            name = os.path.relpath(os.path.realpath(path), self.root)
            self._listed[path] = self.tree.find_name(name) >= 0
        return self._listed[path]

    def may_show(self, path: str) -> bool:
        """Whether a file's lines may be printed."""
        return self.is_listed(path) and not _is_secret(
            os.path.realpath(path).removeprefix(self.root)
        )
