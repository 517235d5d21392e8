"""Evidence for one command, measured only when a rule asks for it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from codesearch_drift import mention, process
from codesearch_drift.engine import programs, ripgrep
from codesearch_drift.engine.workspace import Kind, Workspace
from codesearch_drift.errors import CheckError, TimeLimit
from codesearch_drift.model import MAX_EXAMPLES, Effect, Example
from codesearch_drift.pattern.tokens import surely_valid
from codesearch_drift.shell.words import Word
from codesearch_drift.text import UNKNOWN, excerpt
from codesearch_drift.tools import options
from codesearch_drift.tools.command import Command, Reading

_MAX_LINES = 100_000
_MAX_BYTES = 32 << 20
_RECORD = re.compile(rb"([^\0\n]*)\0(\d+)[:\0](.*)\n")
_quotes_a_search = re.compile(mention.PATTERN.encode()).search
_rejection = lru_cache(maxsize=10_000)(programs.rejection)


class Found(NamedTuple):
    """Matching lines by path and number. If not `whole`, the search was stopped at a limit."""

    lines: dict[tuple[bytes, int], bytes]
    whole: bool

    @property
    def telling(self) -> dict[tuple[bytes, int], bytes]:
        """Without the lines that quote a search: they say nothing about what this one is for."""
        return {key: text for key, text in self.lines.items() if not _quotes_a_search(text)}


class Probe:
    """None always means "not measured". `trouble` then says why, if measuring was tried."""

    def __init__(
        self, command: Command, workspace: Workspace | None, timeout: float, *, show: bool = True
    ) -> None:
        self.trouble = ""
        self._command = command
        self._workspace = workspace
        self._timeout = timeout
        self._show = show
        self._found: dict[Reading, Found | None] = {}

    def rejection(self, reading: Reading) -> str | None:
        """Why the command's own program rejects the patterns."""
        if all(surely_valid(pattern, reading.dialect) for pattern in reading.patterns):
            return None
        if self._command.tool == "pygrep":
            return programs.python_rejection(reading.patterns[0])
        return self.refusal(*programs.matching(self._command, reading))

    def refusal(self, *arguments: str) -> str | None:
        """Why the program refuses these arguments. Only harmless options may be given."""
        try:
            return _rejection(self._command.tool, arguments, self._timeout)
        except (programs.Unavailable, TimeLimit) as error:
            self.trouble = str(error)
            return None

    def newer_option(self, spelling: str) -> bool:
        """Whether the ripgrep in use has an option that our table lacks."""
        return self._command.tool == "rg" and spelling in ripgrep.long_options()

    @cached_property
    def folder(self) -> str | None:
        """Where the command runs: the first of its possible folders that has all its paths."""
        command, workspace = self._command, self._workspace
        if workspace is None or command.around.folder is None:
            return None
        folders = [os.path.join(start, command.around.folder) for start in command.origin.folders]
        folders = [folder for folder in folders if workspace.kind(folder, ".") == "folder"]
        plain = [word.value for word in command.paths if word.known and not word.globs]
        complete = (f for f in folders if all(workspace.kind(f, p) != "missing" for p in plain))
        return next(complete, folders[0] if folders else None)

    def kind(self, word: Word) -> Kind:
        """What a path of the command names."""
        if self._workspace is None or self.folder is None or not word.known or word.globs:
            return "other"
        return self._workspace.kind(self.folder, word.value)

    def expansions(self, word: Word) -> list[str] | None:
        """The file names that an unquoted glob matches."""
        if self._workspace is None or self.folder is None or not word.known:
            return None
        return self._workspace.expansions(self.folder, word)

    def ignored(self, word: Word) -> bool:
        """Whether git ignores a path, which marks it as something that a build makes."""
        git, run = process.find("git"), process.Options(self.folder, env=programs.environment())
        argv = [git or "git", *programs.GIT_SAFELY, "check-ignore", "--no-index", "--"]
        try:
            return bool(process.run([*argv, word.value, word.value.rstrip("/") + "/"], run))
        except CheckError:
            return False

    def tracked(self, name: bytes) -> bool:
        """Whether a file that the search found is one that git does not ignore."""
        path = os.path.join(self.folder or "", os.fsdecode(name))
        return self._workspace is not None and self._workspace.may_show(path)

    def lines_with(self, text: str) -> list[str]:
        """Some lines that hold a text, from anywhere in the repository."""
        try:
            return self._workspace.lines_with(text, self._timeout) if self._workspace else []
        except (TimeLimit, process.Failed) as error:
            self.trouble = f"the repository could not be searched: {error}"
            return []

    def without_tree(self) -> Probe:
        """A probe that measures nothing."""
        return Probe(self._command, None, self._timeout)

    def with_paths(self, paths: tuple[Word, ...]) -> Probe:
        """A probe of the same command on other paths."""
        command = self._command._replace(paths=paths)
        return Probe(command, self._workspace, self._timeout, show=self._show)

    @cached_property
    def _paths(self) -> list[str] | None:
        command, workspace, folder = self._command, self._workspace, self.folder
        if workspace is None or folder is None or not command.reads_tree or command.misuses:
            return None
        values = [o.value for o in command.named(*options.SELECTING) if o.value is not None]
        if command.has(*options.UNMEASURED) or not all(w.known for w in (*command.paths, *values)):
            return None
        if command.tool == "git grep":
            in_repository = os.path.exists(os.path.join(workspace.root, ".git"))
            words = [word.value for word in command.words]
            # Before `--`, a name that is no path is a revision.
            bare = command.words[: words.index("--")] if "--" in words else command.words
            revisions = any(self.kind(word) == "missing" for word in command.paths if word in bare)
            return [w.value for w in command.paths] if in_repository and not revisions else None
        paths = []
        for word in command.paths:
            paths += (self.expansions(word) or [word.value]) if word.globs else [word.value]
        wanted = ("file", "folder") if command.recursive else ("file",)
        if any(workspace.kind(folder, path) not in wanted for path in paths):
            return None
        return paths or ["."]

    @property
    def measurable(self) -> bool:
        """Whether the files that the command searches are here."""
        return self._paths is not None

    def found(self, reading: Reading) -> Found | None:
        """The lines that a reading matches, leaving out the file that holds the command."""
        if reading not in self._found:
            self._found[reading] = None
            known = UNKNOWN not in "".join(reading.patterns)
            if reading.patterns and known and self._paths is not None and not self.trouble:
                try:
                    self._found[reading] = self._search(reading, self._paths)
                except (programs.Unavailable, TimeLimit, process.Failed) as error:
                    if not self.rejection(reading):
                        self.trouble = f"it could not be run on the tree: {error}"
        return self._found[reading]

    def _search(self, reading: Reading, paths: list[str]) -> Found:
        assert self._workspace is not None
        argv = programs.listing(self._command, reading, paths, self._workspace.root)
        run = process.Options(self.folder, self._timeout, programs.environment())
        own = os.path.relpath(os.path.realpath(self._command.origin.source.path), self.folder)
        own_names = (os.fsencode(own), b"./" + os.fsencode(own))
        lines: dict[tuple[bytes, int], bytes] = {}
        rest, size = b"", 0
        for block in process.stream(argv, run):
            size += len(block)
            complete, newline, tail = block.rpartition(b"\n")
            for path, number, text in _RECORD.findall(
                rest + complete + newline if newline else b""
            ):
                if path not in own_names:
                    lines[path, int(number)] = text
            rest = tail if newline else rest + tail
            if len(lines) > _MAX_LINES or size > _MAX_BYTES:
                return Found(lines | {(b"", 0): rest}, whole=False)
        return Found(lines, whole=True)

    def effect(self, meant: Reading) -> Effect | None:
        """How the lines of another reading differ from those of the command as written."""
        rejected = self._command.known and self.rejection(self._command.reading)
        before = Found({}, True) if rejected else self.found(self._command.reading)
        if before is None or not before.whole:
            return None
        after = self.found(meant)
        if after is None or not after.whole:
            return None
        stray, missed = (
            Found({key: a[key] for key in a.keys() - b.keys()}, whole=True).telling
            for a, b in ((before.lines, after.lines), (after.lines, before.lines))
        )
        literal = meant.dialect == "fixed" and meant.patterns == self._command.reading.patterns
        names = ("regex", "literal") if literal else ("written", "meant")
        examples = (*self._examples(stray, names[0]), *self._examples(missed, names[1]))
        written = None if rejected else len(before.lines)
        same = before.lines.keys() == after.lines.keys()
        return Effect(written, len(after.lines), len(stray), len(missed), same, literal, examples)

    def _examples(self, lines: dict[tuple[bytes, int], bytes], reading: str) -> Iterator[Example]:
        shown = 0
        for name, number in sorted(lines) if self._show else ():
            path = os.path.join(self.folder or "", os.fsdecode(name))
            if self.tracked(name):
                text = excerpt(lines[name, number], self._command.patterns[0].value)
                yield Example(os.path.relpath(path), number, text, reading)
                if (shown := shown + 1) == MAX_EXAMPLES:
                    return
