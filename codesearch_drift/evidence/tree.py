"""The files that a search covers, listed afresh on every run."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from codesearch_drift.core import globs, process, ripgrep
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.ripgrep import WITH_HIDDEN

_MAX_ARGUMENT_BYTES = 120_000
_ALWAYS_NAMED = 20
# Up to these limits, one thread on named files is quicker than a walk.
_TINY_FILES = 500
_TINY_BYTES = 8_000_000
_UNREADABLE = r"(?m)^(?:rg: )?\./(.*?): (?:IO error .*: )?Permission denied"


class Place(NamedTuple):
    """A root. With `names`, only those files count. With `copy`, they are read from that folder."""

    root: str
    names: list[bytes] | None = None
    copy: str = ""


class Tree:
    """A root and its files: sorted, each starting with `./`, and known by their index.

    `scope` narrows the whole tree. `needed` are the scopes that will be searched in it: a
    folder that cannot be read is an error only if one of them may reach into it.
    """

    # Whether a file with a NUL is searched. ripgrep leaves it out, unless it is the root.
    as_text = False

    def __init__(
        self,
        place: Place | str,
        *,
        without: Iterable[str] = (),
        scope: Scope | None = None,
        walk_flags: Sequence[str] = (),
        needed: Iterable[Scope] = (Scope(),),
    ) -> None:
        self.place = Place(place) if isinstance(place, str) else place
        root = self.place.copy or self.place.root
        if not (os.path.isdir(root) or os.path.isfile(root)):
            cause = "not a file or folder" if os.path.exists(root) else "no such file or folder"
            raise CheckError(f"{root}: {cause}")
        self.listed_at = time.time_ns()
        self.single = os.path.isfile(root)
        self.as_text |= self.single
        self.root = (os.path.dirname(root) or ".") if self.single else root
        self._shown_root = self.place.root if self.place.copy else self.root
        self.options = process.Options(cwd=self.root)
        self._scope = scope or Scope()
        self.walk = [*walk_flags, *globs.as_exclusions(self._scope.exclude), "--", "."]
        self._scopes: dict[Scope, Sequence[int]] = {}
        single = [b"./" + os.fsencode(os.path.basename(root))]
        files = single if self.single else self.list_files(list(needed))
        self._walked = len(files)
        if self.place.names is not None and files is not self.place.names:
            files = sorted({*files}.intersection(self.place.names))
        self.files = (
            [files[at] for at in globs.select(files, scope)] if scope and any(scope) else [*files]
        )
        for path in without:
            relative = os.path.relpath(os.path.realpath(path), os.path.realpath(self._shown_root))
            if (at := self.find_name(relative)) >= 0:
                del self.files[at]

    def list_files(self, needed: Sequence[Scope]) -> list[bytes]:
        """ripgrep's own list."""
        try:
            return self._walk_once()
        except process.Failed as failure:
            folders = re.findall(_UNREADABLE, failure.stderr)
            skips = globs.as_exclusions(map(globs.literal, folders))
            wanted = [name for name in folders if globs.may_reach(self._scope, name)]
            if {*skips} <= {*self.walk} or any(
                globs.may_reach(scope, name) for name in wanted for scope in needed
            ):
                raise
            self.walk[-2:-2] = skips
            return Tree.list_files(self, needed)

    def _walk_once(self) -> list[bytes]:
        argv = [*ripgrep.command(), "--files", "--null", *self.walk]
        return sorted(process.run(argv, self.options).split(b"\0")[:-1])

    def drop(self, files: Collection[int]) -> None:
        """Take files out. The others get new indexes."""
        if files:
            self.files = [path for at, path in enumerate(self.files) if at not in files]
            self._scopes.clear()
            vars(self).pop("index", None)

    def find(self, path: bytes) -> int:
        """A file's index, or -1."""
        at = bisect_left(self.files, path)
        return at if self.files[at : at + 1] == [path] else -1

    def find_name(self, name: str) -> int:
        """As `find`, for a path relative to the root."""
        return self.find(b"./" + os.fsencode(name))

    @cached_property
    def index(self) -> dict[bytes, int]:
        """As `find`, for many paths."""
        return dict(zip(self.files, range(len(self.files)), strict=True))

    def sizes(self, files: Iterable[int]) -> dict[bytes, int]:
        """The size of each file that is still there, by a path that opens it."""
        root, sizes = os.fsencode(self.root) + b"/", {}
        for file in files:
            path = root + self.files[file]
            with suppress(OSError):
                sizes[path] = os.stat(path).st_size
        return sizes

    @cached_property
    def size(self) -> int:
        """The bytes in all the files."""
        return sum(self.sizes(range(len(self.files))).values())

    @property
    def _tiny(self) -> bool:
        return len(self.files) <= _TINY_FILES and self.size <= _TINY_BYTES

    def name(self, file: int) -> str:
        """A file's path relative to the root."""
        return os.fsdecode(self.files[file][2:])

    def shown(self, file: int) -> str:
        """A file's path relative to the working directory."""
        return os.path.relpath(os.path.join(self._shown_root, self.name(file)))

    def scoped(self, scope: Scope) -> Sequence[int]:
        """The files in a scope."""
        if scope not in self._scopes:
            self._scopes[scope] = globs.select(self.files, scope)
        return self._scopes[scope]

    def worth_a_walk(self, files: Sequence[int]) -> bool:
        """For much of the tree a walk is quicker, as it leaves a binary file at its first NUL."""
        return not self._tiny and len(files) > max(self._walked // 3, _ALWAYS_NAMED)

    def named(self, files: Sequence[int]) -> Iterator[list[str | bytes]]:
        """The last arguments of ripgrep calls that together search exactly these files."""
        one_thread = self._tiny or len(files) < 50
        head = ["--no-ignore", *["--text"] * self.as_text, *["-j1"] * one_thread, "--"]
        names: list[str | bytes] = []
        size = 0
        for file in files:
            names.append(self.files[file])
            size += len(names[-1]) + 9
            if size > _MAX_ARGUMENT_BYTES:
                yield [*head, *names]
                names, size = [], 0
        if names:
            yield [*head, *names]


class HiddenTree(Tree):
    """ripgrep's own files, and the hidden ones that some globs name."""

    def __init__(
        self,
        place: Place,
        named: tuple[str, ...],
        *,
        without: Iterable[str],
        scope: Scope,
        needed: Iterable[Scope],
    ) -> None:
        self._named = Scope(named)
        super().__init__(place, without=without, scope=scope, needed=needed)

    def list_files(self, needed: Sequence[Scope]) -> list[bytes]:
        """The walk that is kept, for searching, is the one that has hidden files."""
        shown = super().list_files(needed)
        self.walk[:0] = WITH_HIDDEN
        every = super().list_files(needed)
        return sorted({*shown, *(every[at] for at in globs.select(every, self._named))})
