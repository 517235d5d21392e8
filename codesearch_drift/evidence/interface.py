"""The questions that a rule may ask about a search. None always means "not measured"."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from codesearch_drift.core import process
from codesearch_drift.core.errors import TimeLimit
from codesearch_drift.core.globs import Scope
from codesearch_drift.model.finding import Comparison, Counts, Example
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.regex.tokens import expanded_size, surely_valid, tokenize
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import running
from codesearch_drift.tools.running import Unavailable

# `other` is anything that must not be read: outside the root, unknown, or not a plain file.
PathKind = Literal["file", "folder", "missing", "other"]
_MAX_EXPANDED = 50_000


class Volume(NamedTuple):
    """What a reading returns. If not `complete`, the search was stopped at a limit."""

    lines: int
    size: int
    complete: bool = True
    # The path and the size of its longest line, where that is known.
    longest: tuple[str, int] = ("", 0)
    # The files that hold the lines, and for an agent the bytes of paths and line numbers.
    files: int = 0
    prefix_bytes: int = 0


class NearPath(NamedTuple):
    """A real path, as the search must spell it and from the root.

    `same` says that the missing path is right from another folder.
    """

    spelled: str
    name: str
    same: bool
    is_folder: bool


class Evidence:
    """This class knows no tree. `failure` says why something that was asked could not be run."""

    def __init__(self, search: Search, timeout: float) -> None:
        self.search = search
        self.timeout = timeout
        self.failure = ""

    def rejection(self, reading: Reading) -> str | None:
        """Why the search's own program rejects the patterns."""
        if all(surely_valid(pattern, reading.dialect) for pattern in reading.patterns):
            return None
        sizes = (expanded_size(tokenize(pattern, reading.dialect)) for pattern in reading.patterns)
        try:
            # ripgrep and Perl have size limits of their own.
            if reading.dialect in ("basic", "extended") and sum(sizes) > _MAX_EXPANDED:
                raise Unavailable(f"its repeats multiply to over {_MAX_EXPANDED:,} items")
            return self.search.tool.rejection(self.search, reading, self.timeout)
        except (Unavailable, TimeLimit) as error:
            self.failure = str(error)
            return None

    def matching(self, reading: Reading, lines: Sequence[str]) -> set[str] | None:
        """Those of some lines of our own that the real program matches."""
        search = self.search
        if search.tool.probe is None or search.has("--null-data", "--multiline", "--file"):
            return None
        try:
            given = "".join(f"{line}\n" for line in lines).encode(errors="replace")
            printed = running.printed((*search.tool.probe(search, reading),), given, self.timeout)
        except (Unavailable, TimeLimit, process.Failed, UnicodeError):
            return None
        return {*printed.decode(errors="replace").split("\n")} & {*lines}

    def counts(self) -> Counts | None:
        """Its lines as regex and as literal, where they are always measured."""
        return None

    def volume(self, reading: Reading) -> Volume | None:
        """How much a reading finds."""
        return None

    def finds_any(self, reading: Reading) -> bool | None:
        """Whether a reading finds a line. It may stop at the first."""
        found = self.volume(reading)
        return found and found.lines > 0

    def hits(self, reading: Reading) -> list[Example]:
        """The lines of a reading that finds few, with their paths from the root. Else none."""
        return []

    def hidden_files(self) -> list[str]:
        """The project's own files under its paths that a walk skips as hidden."""
        return []

    def spelled(self, name: str) -> str:
        """How the search must spell a path that starts at the root."""
        return name

    def nearest_path(self, path: Word) -> NearPath | None:
        """What a path that does not exist was probably meant to be."""
        return None

    def offending(self) -> int | None:
        """How many lines count against a guard."""
        return None

    def offending_lines(self) -> list[Example]:
        """Those lines, up to a limit. Of a change, the new ones."""
        return []

    def new_lines(self) -> int | None:
        """How many of them a change added, if only a change is judged."""
        return None

    def lines(self, reading: Reading, most: int) -> list[Example]:
        """The first lines that a reading finds."""
        return []

    def matches(self, text: str) -> bool | None:
        """Whether the search finds anything in a text."""
        return None

    def compare(self, meant: Reading) -> Comparison | None:
        """How the lines of another reading differ from those of the search as written."""
        return None

    def examples(self, meant: Reading) -> tuple[Example, ...]:
        """A few of the lines that differ."""
        return ()

    def files_in_scope(self) -> int | None:
        """How many files it searches."""
        return None

    def holds_files(self, scope: Scope) -> bool:
        """Whether a part of its scope has any file."""
        return True

    def path_kind(self, path: Word) -> PathKind:
        """What a path of the search names."""
        return "other"

    def expansions(self, glob: Word) -> list[str] | None:
        """The file names that the shell would put in an unquoted glob's place."""
        return None

    def is_ignored(self, path: Word) -> bool:
        """Whether git ignores a path, which marks it as something that a build makes."""
        return False

    def lines_with(self, text: str) -> list[str]:
        """Some lines that hold a text, from anywhere in the repository."""
        return []

    def about(self, search: Search) -> Evidence:
        """The same kind of evidence for a changed search."""
        return Evidence(search, self.timeout)
