"""Evidence for one command: its own program is run on the tree, only when a rule asks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice

from codesearch_drift import tools
from codesearch_drift.core import git, process
from codesearch_drift.core.errors import CheckError, TimeLimit
from codesearch_drift.core.globs import Scope, selects_any
from codesearch_drift.core.text import UNKNOWN, excerpt
from codesearch_drift.evidence import output
from codesearch_drift.evidence.interface import Evidence, NearPath, PathKind, Volume
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.model.finding import MAX_EXAMPLES, Comparison, Example
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import running

_MAX_LINES = 100_000
_FEW_LINES = 1000
_MAX_BYTES = 32 << 20
_MAX_MEMORY = 1 << 30
_RUN_ERRORS = (running.Unavailable, TimeLimit, process.Failed)
# Matching lines by path and number.
Lines = dict[tuple[bytes, int], bytes]


class DirectEvidence(Evidence):
    """The file that holds the command is left out of every search."""

    def __init__(self, search: Search, timeout: float, repository: Repository) -> None:
        super().__init__(search, timeout)
        self._repository = repository
        self._found: dict[Reading, tuple[Lines, bool] | None] = {}

    def found_nothing(self) -> DirectEvidence:
        """The same evidence, told that the search has just been run in vain."""
        if self._can_run(self.search.reading):
            self._found[self.search.reading] = {}, True
        return self

    def about(self, search: Search) -> Evidence:
        return DirectEvidence(search, self.timeout, self._repository)

    @cached_property
    def _folder(self) -> str | None:
        """Where the command runs: the first of its possible folders that has all its paths."""
        context, kind = self.search.context, self._repository.kind
        if (moved := context.environment.folder) is None:
            return None
        folders = [os.path.join(start, moved) for start in context.start_folders]
        folders = [folder for folder in folders if kind(folder, ".") == "folder"]
        plain = [word.value for word in self.search.paths if word.known and not word.globs]
        complete = (f for f in folders if all(kind(f, path) != "missing" for path in plain))
        return next(complete, folders[0] if folders else None)

    def path_kind(self, path: Word) -> PathKind:
        if not path.known or path.globs or self._folder is None:
            return "other"
        return self._repository.kind(self._folder, path.value)

    def spelled(self, name: str) -> str:
        root = self._repository.root
        return os.path.relpath(os.path.join(root, name), os.path.realpath(self._folder or root))

    def nearest_path(self, path: Word) -> NearPath | None:
        from codesearch_drift.evidence.near_paths import nearest

        with suppress(CheckError):
            return nearest(self._repository, self._folder, path.value) if self._folder else None
        return None

    def hidden_files(self) -> list[str]:
        with suppress(CheckError):
            kind, folder = self._repository.kind, self._folder or ""
            if folders := [path for path in self._paths or () if kind(folder, path) == "folder"]:
                return self._repository.hidden_files(folder, folders)
        return []

    def expansions(self, glob: Word) -> list[str] | None:
        known = glob.known and self._folder
        return self._repository.expansions(known, glob) if known else None

    def holds_files(self, scope: Scope) -> bool:
        with suppress(CheckError):
            return self._paths is not None and selects_any(self._repository.tree.files, scope)
        return False

    def is_ignored(self, path: Word) -> bool:
        names = (path.value, path.value.rstrip("/") + "/")
        with suppress(CheckError):
            return bool(git.ask(self._folder or ".", "check-ignore", "--no-index", "--", *names))
        return False

    def lines_with(self, text: str) -> list[str]:
        try:
            return self._repository.lines_with(text, self.timeout)
        except (TimeLimit, process.Failed) as error:
            self.failure = f"the repository could not be searched: {error}"
            return []

    @cached_property
    def _paths(self) -> list[str] | None:
        """What to search; None unless the command's own files are here."""
        search = self.search
        if not search.reads_tree or search.misuses or search.has(*running.UNMEASURED):
            return None
        if search.context.call.has_unknown_filter:
            return None
        values = [o.value for o in search.named(*running.SELECTING) if o.value is not None]
        if not all(word.known for word in (*search.paths, *values)) or self._folder is None:
            return None
        if search.tool.takes_pathspecs:
            in_git = os.path.exists(os.path.join(self._repository.root, ".git"))
            # Before `--`, a name that is no path is a revision.
            names = (word for word in search.paths if not search.is_after_dashes(word))
            revisions = any(self.path_kind(word) == "missing" for word in names)
            return [word.value for word in search.paths] if in_git and not revisions else None
        paths = []
        for word in search.paths:
            paths += (self.expansions(word) or [word.value]) if word.globs else [word.value]
        wanted = ("file", "folder") if search.recursive else ("file",)
        if any(self._repository.kind(self._folder, path) not in wanted for path in paths):
            return None
        return paths or ["."]

    @cached_property
    def _place(self) -> tuple[str, list[str]]:
        """The folder in which the program runs, and the paths that it is given."""
        folder, paths = self._folder or "", self._paths or []
        if self.search.context.call.runs_in_path and len(paths) == 1:
            if self._repository.kind(folder, paths[0]) == "folder":
                return os.path.join(folder, paths[0]), ["."]
        return folder, paths

    def _can_run(self, reading: Reading) -> bool:
        known = reading.patterns and UNKNOWN not in "".join(reading.patterns)
        return bool(
            known and self._paths is not None and not (self.rejection(reading) or self.failure)
        )

    def _lines(self, reading: Reading, most: int = _MAX_LINES) -> tuple[Lines, bool] | None:
        """The lines, and whether they are all. The search is stopped past `most`."""
        if reading in self._found:
            return self._found[reading]
        try:
            found = self._run(reading, most) if self._can_run(reading) else None
        except _RUN_ERRORS as error:
            found, self.failure = None, f"it could not be run on the tree: {error}"
        if not found or found[1] or most == _MAX_LINES:
            self._found[reading] = found
        return found

    def _command(self, reading: Reading) -> tuple[list[str], process.Options]:
        assert self.search.tool.listing is not None
        folder, paths = self._place
        options = running.options(folder, self.timeout)._replace(memory=_MAX_MEMORY)
        return self.search.tool.listing(self.search, reading, paths), options

    def _run(self, reading: Reading, most: int) -> tuple[Lines, bool]:
        search, lines, size = self.search, Lines(), 0
        own = os.path.relpath(os.path.realpath(search.context.file.source.path), self._place[0])
        printed = self._repository.output(*self._command(reading))
        separator = b"\0" if search.tool.takes_pathspecs else b":"
        try:
            for path, records in output.by_file(printed, _MAX_BYTES):
                numbers, texts = output.numbered(records, separator)
                if path.removeprefix(b"./") != os.fsencode(own) and not self._skips(path):
                    lines.update(((path, n), text) for n, text in zip(numbers, texts, strict=True))
                    size += output.size(texts)
                if len(lines) > most or size > _MAX_BYTES:
                    return lines, False
        except OverflowError:
            return lines | {(b"", 0): output.OMITTED_LINE}, False
        return lines, True

    def _skips(self, path: bytes) -> bool:
        """ugrep, and some agents' tools, leave out ignored files that our run of theirs meets."""
        # A path that is named is searched, ignored or not.
        return (
            self._may_skip
            and not self._repository.is_listed(self._full(path))
            and not self._names_ignored
        )

    @cached_property
    def _may_skip(self) -> bool:
        search, context = self.search, self.search.context
        is_ugrep = context.other_grep == "ugrep" and search.tool.name == "grep" and search.recursive
        return is_ugrep or bool(context.call.skips_ignored and search.filters)

    @cached_property
    def _names_ignored(self) -> bool:
        return any(map(self.is_ignored, self.search.paths))

    def finds_any(self, reading: Reading) -> bool | None:
        # Whether ugrep or GNU grep runs is not known, so what either would find counts.
        if (reading in self._found and not self._may_skip) or not self._can_run(reading):
            return super().finds_any(reading)
        try:
            if process.finds(*self._command(reading._replace(flags=(*reading.flags, "-q")))):
                return True
        except _RUN_ERRORS as error:
            self.failure = f"it could not be run on the tree: {error}"
            return None
        self._found[reading] = {}, True
        return False

    def hits(self, reading: Reading) -> list[Example]:
        lines, complete = self._lines(reading, _FEW_LINES) or ({}, False)
        few = complete and len(lines) <= _FEW_LINES
        return list(self._shown(lines, "meant", self._repository.root)) if few else []

    def volume(self, reading: Reading) -> Volume | None:
        if not (found := self._lines(reading)):
            return None
        lines, complete = found
        (path, _), text = max(lines.items(), key=lambda each: len(each[1]), default=((b"", 0), b""))
        longest = os.fsdecode(path), output.size([text])
        counts = len({name for name, _ in lines}), self._prefix_bytes(lines)
        return Volume(len(lines), output.size([*lines.values()]), complete, longest, *counts)

    def _prefix_bytes(self, lines: Lines) -> int:
        """The paths and numbers printed before the lines, where a host cuts output by size."""
        search, (folder, paths) = self.search, self._place
        if not search.context.call.cut_at:
            return 0
        several = len(paths) > 1 or self._repository.kind(folder, [*paths, "."][0]) == "folder"
        names = several and not search.has("--no-filename", "--heading")
        numbers = search.has("--line-number") or search.form == "fields"
        return sum(
            names * (len(name.removeprefix(b"./")) + 1) + numbers * (len(str(number)) + 1)
            for name, number in lines
        )

    def lines(self, reading: Reading, most: int) -> list[Example]:
        found = self._lines(reading)
        return list(
            islice(self._shown(_without_searches(found[0]) if found else {}, "written"), most)
        )

    def _both(self, meant: Reading) -> tuple[Lines, Lines, bool] | None:
        """The lines as written and as meant, and whether it runs as written."""
        runs = not (self.search.known and self.rejection(self.search.reading))
        before = self._lines(self.search.reading) if runs else (Lines(), True)
        after = self._lines(meant) if before and before[1] else None
        return (before[0], after[0], runs) if before and after and after[1] else None

    def _is_literal(self, meant: Reading) -> bool:
        return meant.dialect == "fixed" and meant.patterns == self.search.reading.patterns

    def compare(self, meant: Reading) -> Comparison | None:
        if not (both := self._both(meant)):
            return None
        before, after, runs = both
        stray, missed = len(_only_in(before, after)), len(_only_in(after, before))
        written, same = len(before) if runs else None, before.keys() == after.keys()
        return Comparison(written, len(after), stray, missed, same, self._is_literal(meant))

    def examples(self, meant: Reading) -> tuple[Example, ...]:
        before, after, _ = self._both(meant) or ({}, {}, True)
        names = ("regex", "literal") if self._is_literal(meant) else ("written", "meant")
        sides = zip((_only_in(before, after), _only_in(after, before)), names, strict=True)
        return tuple(each for side in sides for each in islice(self._shown(*side), MAX_EXAMPLES))

    def _full(self, name: bytes) -> str:
        return os.path.join(self._place[0], os.fsdecode(name))

    def _shown(self, lines: Lines, reading: str, start: str = ".") -> Iterable[Example]:
        for name, number in sorted(lines):
            if self._repository.may_show(self._full(name)):
                path = os.path.relpath(self._full(name), start)
                yield Example(
                    path, number, excerpt(lines[name, number], self.search.pattern), reading
                )


def _without_searches(lines: Lines) -> Lines:
    """A line that quotes a search says nothing about what this one is for."""
    quotes_a_search = re.compile(tools.KEYWORDS.encode()).search
    return {place: text for place, text in lines.items() if not quotes_a_search(text)}


def _only_in(lines: Lines, others: Lines) -> Lines:
    return _without_searches({place: lines[place] for place in lines.keys() - others.keys()})
