"""A search command, as its own program would understand it."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.model import Dialect, Query
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.shell.words import BARE, Word
from codesearch_drift.text import Source, Span
from codesearch_drift.tools import options


class Option(NamedTuple):
    """An option by its full name. `spelled` is just its letter or name, within its word."""

    name: str
    spelled: Word
    value: Word | None = None


class Misuse(NamedTuple):
    """An argument that the program refuses."""

    kind: Literal["unknown option", "no value", "conflict"]
    word: Word
    spelling: str


class Outcome(NamedTuple):
    """What a transcript recorded of a search. `never run`: the shell stopped at a glob."""

    kind: Literal[
        "found",
        "empty",
        "rejected",
        "never run",
        "no program",
        "path missing",
        "flooded",
        "unknown",
    ]
    detail: str = ""


class Origin(NamedTuple):
    """Where a command comes from, which decides how much its tree can prove.

    A script runs in this tree. A document may describe another one. An agent's call is about to
    run here, or did. `folders` are where it may start; with none, the tree is out of sight.
    """

    source: Source
    kind: Literal["script", "document", "agent"]
    folders: tuple[str, ...] = ()
    in_table: bool = False
    in_make: bool = False
    in_test: bool = False
    # Whether a document talks about the command, and does not give it to be run.
    quoted: bool = False
    # Set for a pasted `/codesearch`, which is corrected as a query is.
    query: Query | None = None
    # The name of a host's own search tool, which takes fields and no flags.
    native: str = ""
    # Whether `grep` may be a build that knows `\\d` and `\\t`, such as ugrep or macOS's.
    other_grep: bool = False
    # Whether the host's tool may have run `grep -E`, as Gemini CLI's does without a ripgrep.
    may_fall_back: bool = False
    outcome: Outcome | None = None


class Reading(NamedTuple):
    """One way to take a command's patterns."""

    patterns: tuple[str, ...]
    dialect: Dialect
    flags: tuple[str, ...] = ()


class Command(NamedTuple):
    """Words' offsets are in `script`. `program` is the word after which options may go."""

    tool: str
    program: Word
    words: tuple[Word, ...]
    dialect: Dialect
    patterns: tuple[Word, ...]
    options: tuple[Option, ...]
    paths: tuple[Word, ...]
    misuses: tuple[Misuse, ...]
    script: Excerpt
    around: Surroundings
    origin: Origin

    def has(self, *names: str) -> bool:
        """Whether any of these options is given."""
        return any(option.name in names for option in self.options)

    def named(self, *names: str) -> list[Option]:
        """The options of these names."""
        return [option for option in self.options if option.name in names]

    @property
    def values(self) -> list[Word]:
        """The values of its options."""
        return [option.value for option in self.options if option.value is not None]

    def whole(self, part: Word) -> Word:
        """The word that an option's name or value is part of."""
        return next(word for word in self.words if word.start == part.start)

    def could_be_the_pattern(self, word: Word) -> bool:
        """Whether a word that was read as an option stands where a pattern would, and looks it."""
        if self.has("--regexp", "--file") or any(p.start < word.start for p in self.patterns):
            return False
        odd = not re.fullmatch(r"--?[A-Za-z][\w-]*(?:=.*)?", word.value)
        return odd or word.quoting[0] != BARE or not self.patterns

    @property
    def pattern(self) -> str:
        """For reports: its patterns, or the word that was meant as one."""
        meant = [each.word for each in self.misuses if self.could_be_the_pattern(each.word)]
        return "\n".join(word.value for word in meant[:1] or self.patterns)

    @property
    def span(self) -> Span:
        """Where the command lies in its file."""
        return self.script.span(self.words[0].start, self.words[-1].end)

    @property
    def text(self) -> str:
        """The command as its shell gets it."""
        return self.script.text[self.words[0].start : self.words[-1].end]

    @property
    def trailing(self) -> str:
        """The few characters after its last word, where a redirection or find's `;` stands."""
        end = self.words[-1].end
        return self.script.text[end : end + 20]

    @property
    def reading(self) -> Reading:
        """The command as it is written."""
        return Reading(tuple(word.value for word in self.patterns), self.dialect)

    @property
    def known(self) -> bool:
        """Whether every pattern is in sight."""
        return bool(self.patterns) and all(word.known for word in self.patterns)

    @property
    def recursive(self) -> bool:
        """Whether it descends into folders."""
        recurses = any(o.value and o.value.value == "recurse" for o in self.named("--directories"))
        return self.tool != "grep" or recurses or self.has(*options.RECURSIVE)

    @property
    def reads_tree(self) -> bool:
        """Whether it searches files that it names or walks, and nothing else."""
        if self.around.fed or self.tool == "pygrep":
            return False
        if self.paths or self.tool == "git grep":
            return all(word.value != "-" for word in self.paths)
        return self.recursive and not (self.tool == "rg" and self.around.input)
