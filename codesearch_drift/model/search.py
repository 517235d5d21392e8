"""A search, whether it comes from a query line, a script or an agent's call."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from codesearch_drift.core.globs import Scope
from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.settings import Severity
from codesearch_drift.core.text import UNKNOWN, Span
from codesearch_drift.model.context import Context
from codesearch_drift.regex.tokens import Dialect
from codesearch_drift.shell.flow import Flow
from codesearch_drift.shell.words import BARE_VARIABLE, Word

if TYPE_CHECKING:
    from codesearch_drift.shell.shapes import Shape

MAX_PATTERN_LENGTH = 10_000
# With one of these options, a search prints less than each matching line.
BRIEF = ("--quiet", "--count", "--count-matches", "--files-with-matches", "--files-without-match")


class Reading(NamedTuple):
    """One way to take a search's patterns. `flags` are added to its own."""

    patterns: tuple[str, ...]
    dialect: Dialect
    flags: tuple[str, ...] = ()


class Option(NamedTuple):
    """An option by its long name. `spelled` is just its letter or name, within its word."""

    name: str
    spelled: Word
    value: Word | None = None

    @staticmethod
    def of(name: str, value: str | None = None) -> Option:
        """An option for a repair to add."""
        return Option(name, Word.given(name), None if value is None else Word.given(value))

    @property
    def is_implied(self) -> bool:
        """Whether a tool or its settings add it, so that the search does not spell it."""
        return not self.spelled.value


class Misuse(NamedTuple):
    """An argument that the program refuses, or takes for something else."""

    kind: Literal[
        "unknown option",
        "no value",
        "conflict",
        "pattern as option",
        "delimiter in value",
        "no such group",
        "broken script",
        "quoted operator",
        "backslash in string",
    ]
    word: Word
    spelling: str = ""


# What a doubtful word was probably meant as. `either` is as likely to be text.
Likelihood = Literal["a guard", "syntax", "either"]


class Doubt(NamedTuple):
    """A part of a query's pattern that looks like syntax. `span` is within the pattern."""

    cause: str
    span: Span
    likely: Likelihood = "syntax"


class Query(NamedTuple):
    """What a query line says beside its pattern. `declared` is the reading of -F or -E."""

    declared: Dialect | None = None
    scope: Scope = Scope()
    expect: int | None = None
    # The word `max:N`, with N as its value.
    most: Word | None = None
    name: str = ""
    message: str = ""
    level: Severity = "error"
    examples: tuple[Word, ...] = ()
    quoted: bool = False
    doubt: Doubt | None = None

    @property
    def is_guard(self) -> bool:
        """Whether it exists to forbid lines, so that it must never be narrowed."""
        return self.expect == 0 or self.most is not None

    @property
    def limit(self) -> int:
        """How many lines a guard allows."""
        return int(self.most.value) if self.most else 0


class Tool(NamedTuple):
    """A search program. Each module of `tools` defines one."""

    name: str
    # From a command, whose words are known, to the searches that it makes.
    read: Callable[[Search], Iterable[Search]]
    # The flag that selects each dialect that it has; "" for its default.
    dialects: Mapping[Dialect, str]
    # Its options, in the notation of `tools.options`.
    options: str = ""
    # Why the program rejects a reading's patterns, or None.
    rejection: Callable[[Search, Reading, float], str | None] = lambda *_: None
    # The arguments that print a reading's lines in these paths, for `evidence.output`.
    listing: Callable[[Search, Reading, list[str]], list[str]] | None = None
    # Whether it descends into folders without being asked.
    recurses: bool = False
    # Whether its paths are git's pathspecs, which git expands itself.
    takes_pathspecs: bool = False
    # Whether it parses options as getopt does, which takes the start of a long one.
    abbreviates: bool = False
    # For a platform whose build has fewer options: a regex for the spellings that it refuses.
    lacks: Mapping[str, str] = {}
    # The arguments that print those lines of stdin which a reading matches.
    probe: Callable[[Search, Reading], list[str]] | None = None
    # Whether its patterns are parts of its arguments, for a job other than listing lines.
    embeds: bool = False


class Search(NamedTuple):
    """The offsets of its words are in `text`. `program` is the word after which options may go.

    `form` says how it is written, and so how a fix is: as a shell command, a query line, the
    fields of an agent's own tool, or a bare pattern.
    """

    tool: Tool
    form: Literal["shell", "query", "fields", "pattern"]
    text: MappedText
    context: Context
    words: tuple[Word, ...]
    program: Word
    dialect: Dialect = "rust"
    patterns: tuple[Word, ...] = ()
    options: tuple[Option, ...] = ()
    paths: tuple[Word, ...] = ()
    misuses: tuple[Misuse, ...] = ()
    query: Query = Query()

    def has(self, *names: str) -> bool:
        """Whether any of these options is given."""
        return any(option.name in names for option in self.options)

    def named(self, *names: str) -> list[Option]:
        """The options of these names."""
        return [option for option in self.options if option.name in names]

    def number(self, name: str) -> int:
        """The value of an option that takes a count; 0 without one."""
        values = [option.value.value for option in self.named(name) if option.value]
        return int(values[-1]) if values and re.fullmatch(r"[0-9]{1,18}", values[-1]) else 0

    def without(self, *names: str) -> tuple[Option, ...]:
        """Its options, less those of these names that it spells."""
        return tuple(o for o in self.options if o.name not in names or o.is_implied)

    def misused(self, kind: str) -> list[Misuse]:
        """Its misuses of one kind."""
        return [misuse for misuse in self.misuses if misuse.kind == kind]

    def whole(self, part: Word) -> Word:
        """The word that an option's name or value is part of."""
        return next(word for word in self.words if word.start == part.start)

    def is_after_dashes(self, word: Word) -> bool:
        """Whether a word follows `--`."""
        return any(each.value == "--" and each.start < word.start for each in self.words)

    def lacks(self, spelling: str) -> str:
        """A platform where it must run, and where its program has no such option; or ""."""
        replaced = self.tool.name in self.context.installed or self.program.value == "ggrep"
        lacking = (
            each
            for each in self.context.platforms or ("gnu",)
            if each in self.tool.lacks and not replaced
        )
        return next((each for each in lacking if re.fullmatch(self.tool.lacks[each], spelling)), "")

    def span_of(self, word: Word) -> Span:
        """Where a word lies in the file."""
        return self.text.span(word.start, word.end)

    @property
    def span(self) -> Span:
        """Where the search lies in the file."""
        return self.text.span(self.words[0].start, self.words[-1].end)

    @property
    def written(self) -> str:
        """The search as its shell gets it."""
        return self.text.text[self.words[0].start : self.words[-1].end]

    @property
    def flow(self) -> Flow:
        """Its input, output and status."""
        return self.context.environment.flow

    @property
    def values(self) -> list[Word]:
        """The values of its options."""
        return [option.value for option in self.options if option.value is not None]

    @property
    def pattern(self) -> str:
        """Its patterns, one a line."""
        return "\n".join(word.value for word in self.patterns)

    @property
    def reading(self) -> Reading:
        """The search as it is written."""
        return Reading(tuple(word.value for word in self.patterns), self.dialect)

    @property
    def known(self) -> bool:
        """Whether the value of every pattern is known."""
        return bool(self.patterns) and all(word.known for word in self.patterns)

    def shape_at(self, word: Word, at: int) -> Shape:
        """What kind of text an unknown character of a word stands for."""
        from codesearch_drift.shell.shapes import shape_of

        span = self.text.span(*word.spans[at])
        written = self.text.text[slice(*word.spans[at])]
        written = self.context.file.source.text[slice(*span)] if UNKNOWN in written else written
        shape = shape_of(written, self.context.script, word.start)
        return shape or "caller" if span[0] in self.context.parameters else shape

    @property
    def is_query(self) -> bool:
        """Whether it is held to the contract of a query file."""
        return self.context.kind == "query"

    @property
    def undeclared(self) -> bool:
        """Whether nothing in a query says that a regex is meant: no -F, -E or backslash."""
        return self.is_query and self.query.declared is None and "\\" not in self.pattern

    @property
    def may_have_more_options(self) -> bool:
        """Whether an unknown word, such as `$FLAGS` or `"$@"`, may split into options."""
        return any(not word.known and word.quoting == BARE_VARIABLE for word in self.words)

    @property
    def filters(self) -> list[Option]:
        """The globs and types by which it chooses files, as opposed to leaving some out."""
        given = self.named("--glob", "--iglob", "--include", "--type")
        return [o for o in given if o.value and o.value.value[:1] != "!" and not o.is_implied]

    @property
    def folder_is_guess(self) -> bool:
        """Whether its paths start from a folder that an agent's host does not name."""
        is_absolute = self.paths and all(path.value[:1] == "/" for path in self.paths)
        moved = (self.context.environment.folder or "")[:1] == "/"
        return self.context.call.folder_is_guess and not (is_absolute or moved)

    @property
    def recursive(self) -> bool:
        """Whether it descends into folders."""
        recurses = any(o.value and o.value.value == "recurse" for o in self.named("--directories"))
        return self.tool.recurses or recurses or self.has("--recursive", "--dereference-recursive")

    @property
    def reads_tree(self) -> bool:
        """Whether it searches files that it names or walks, and nothing else."""
        if self.flow.gets_file_names or self.tool.listing is None:
            return False
        if self.paths or self.tool.takes_pathspecs:
            return all(word.value != "-" for word in self.paths)
        return self.recursive and not (self.tool.recurses and self.flow.has_input)

    @property
    def spans_lines(self) -> bool:
        """Whether a match may hold a line break, or the pattern is several lines."""
        return self.has("--multiline", "--null-data") or "\n" in self.pattern

    @property
    def allows_empty_match(self) -> bool:
        """Whether an empty alternative does not match every line here, or is meant to."""
        return self.has(
            "--color", "--passthru", "--only-matching", "--line-regexp", "--word-regexp"
        )

    @property
    def prints_every_line(self) -> bool:
        """Whether nothing bounds what it shows."""
        bounds = (*BRIEF, "--max-count", "--invert-match", "--only-matching")
        return self.flow.output == "shown" and not self.has(*bounds)

    @property
    def only_asks(self) -> bool:
        """Whether the script only wants to know if, or how often, it matches."""
        tested = self.flow.status_reader in ("`if`", "`elif`") and self.flow.expects != "absent"
        return self.has("--quiet", "--count") or self.flow.output == "discarded" or tested
