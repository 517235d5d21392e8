"""What passes from sources through the engine and the rules to the renderers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from codesearch_drift.text import Source, Span

Dialect = Literal["fixed", "basic", "extended", "perl", "rust", "python"]
Severity = Literal["error", "warning", "note"]

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
MAX_PATTERN_LENGTH = 10_000
MAX_EXAMPLES = 3


class Scope(NamedTuple):
    """Globs that narrow a search. With none, the whole tree is searched."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class Query(NamedTuple):
    """One line of a query file. `declared` is the reading that -F or -E asks for."""

    pattern: str
    declared: Dialect | None
    flags: tuple[str, ...]
    scope: Scope
    expect: int | None
    source: Source
    span: Span
    pattern_start: int

    @property
    def undeclared(self) -> bool:
        """Nothing says whether a regex is meant: no -F, no -E and no backslash."""
        return self.declared is None and "\\" not in self.pattern


class Example(NamedTuple):
    """A line that only one reading finds."""

    path: str
    line: int
    text: str
    reading: str


class Counts(NamedTuple):
    """Matching lines. Stray lines match only as regex, missed ones only as literal."""

    regex_lines: int | None = None
    literal_lines: int | None = None
    stray_lines: int | None = None
    missed_lines: int | None = None


class Evidence(NamedTuple):
    """What a query finds. `lines` and `size` (in bytes) are those of the reading in force."""

    counts: Counts
    lines: int
    size: int
    files_in_scope: int
    rejection: str | None = None
    lines_as_basic: int = 0


class Effect(NamedTuple):
    """How a command's lines would change if it were read as meant.

    `written` is None if it cannot run. `literal` says that what is meant is its own text.
    """

    written: int | None
    meant: int
    stray: int
    missed: int
    same: bool
    literal: bool
    examples: tuple[Example, ...]

    @property
    def counts(self) -> Counts:
        """The counts that have a name in reports."""
        if not self.literal:
            return Counts(self.written)
        if self.written is None:
            return Counts(None, self.meant)
        return Counts(self.written, self.meant, self.stray, self.missed)


class Edit(NamedTuple):
    """Replace a span of a source."""

    start: int
    end: int
    text: str


class Fix(NamedTuple):
    """The corrected search, and the edits that make it. Without edits it is advice only."""

    text: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


class Finding(NamedTuple):
    """One rule's complaint. `label` says what the text at `span` means there.

    `fatal` says that the search does not run, or ends with an error.
    """

    rule: str
    message: str
    severity: Severity = "error"
    span: Span | None = None
    label: str = ""
    fixes: tuple[Fix, ...] = ()
    examples: tuple[Example, ...] = ()
    effect: Effect | None = None
    fatal: bool = False


class Result(NamedTuple):
    """One search, judged."""

    source: Source
    span: Span
    tool: str
    pattern: str
    counts: Counts
    findings: tuple[Finding, ...]

    @property
    def line(self) -> int:
        """Where the search starts."""
        return self.source.line(self.span[0])

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """A search is shown once, with the fixes of its first finding that has any."""
        return next((finding.fixes for finding in self.findings if finding.fixes), ())


class NotChecked(NamedTuple):
    """A search, or a file that may hold one, that could not be judged."""

    path: str
    line: int
    reason: str
    # The fault is in how the file was saved, so the text report always names it.
    mendable: bool = False


class Report:
    """Results that are tallied as they stream past, so that none need be kept."""

    def __init__(self, results: Iterable[Result], noun: tuple[str, str]) -> None:
        self.results = results
        self.noun = noun
        self.not_checked: list[NotChecked] = []
        # Those beyond what a stream keeps in `not_checked`.
        self.not_listed = 0
        self.searches = 0
        self.flagged = 0
        self.severities: set[Severity] = set()
        # More figures for the JSON summary, and their wording for the summary line.
        self.figures: dict[str, object] = {}
        self.remarks: list[str] = []
        # For the text format: lines above the summary, and whether to list what was not checked.
        self.passages: list[str] = []
        self.list_not_checked = False

    def __iter__(self) -> Iterator[Result]:
        for result in self.results:
            self.searches += 1
            self.flagged += bool(result.findings)
            self.severities.update(finding.severity for finding in result.findings)
            yield result

    def fails(self, fail_on: str) -> bool:
        """Whether a finding is at or above the level that fails the run."""
        if fail_on not in SEVERITIES:
            return False
        return bool(self.severities.intersection(SEVERITIES[: SEVERITIES.index(fail_on) + 1]))
