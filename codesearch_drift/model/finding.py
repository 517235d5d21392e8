"""A fault with its level and its fixes, and the result for one search."""

from typing import NamedTuple

from codesearch_drift.core.settings import SEVERITIES, Severity
from codesearch_drift.core.text import Edit, Source, Span
from codesearch_drift.model.search import Query

MAX_EXAMPLES = 3
# Of the lines that a guard forbids, so many are listed.
MAX_OFFENDING = 5000


class Example(NamedTuple):
    """A line of the tree, and the reading that alone finds it."""

    path: str
    line: int
    text: str
    reading: str


class Witness(NamedTuple):
    """A line of our own, and whether the real program matches it, which is the wrong answer."""

    line: str
    matches: bool


class Counts(NamedTuple):
    """Matching lines. Stray lines match only as regex, missed ones only as literal."""

    regex_lines: int | None = None
    literal_lines: int | None = None
    stray_lines: int | None = None
    missed_lines: int | None = None


class Comparison(NamedTuple):
    """How a search's lines would change if it were read as meant.

    `written` is None if it cannot run. `literal` says that what is meant is its own text.
    """

    written: int | None
    meant: int
    stray: int
    missed: int
    same: bool
    literal: bool

    def drifts(self, threshold: float) -> bool:
        """Whether the lines that differ are more than this share of those that are meant."""
        return self.stray + self.missed > threshold * self.meant

    @property
    def counts(self) -> Counts:
        """The counts that have a name in reports."""
        if not self.literal:
            return Counts(self.written)
        if self.written is None:
            return Counts(None, self.meant)
        return Counts(self.written, self.meant, self.stray, self.missed)


class Fix(NamedTuple):
    """The corrected search, and the edits of the file that make it. Without edits it is advice."""

    text: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


class Lowered(NamedTuple):
    """The exception that lowered a finding, and why it applies."""

    exception: str
    reason: str


class Finding(NamedTuple):
    """`rule` is the group of its `code`. `label` says what the text at `span` means there."""

    rule: str
    code: str
    message: str
    severity: Severity
    span: Span | None = None
    label: str = ""
    # The search does not run, or ends with an error.
    fatal: bool = False
    lowered: Lowered | None = None
    # Only `--strict` shows it.
    hidden: bool = False
    fixes: tuple[Fix, ...] = ()
    examples: tuple[Example, ...] = ()
    comparison: Comparison | None = None
    # The examples are the lines that a guard forbids.
    forbids: bool = False
    witness: Witness | None = None

    @property
    def rank(self) -> int:
        """0 for an error, and more for each lower level."""
        return SEVERITIES.index(self.severity)

    @property
    def changes_the_result(self) -> bool:
        """Whether its fix may give other lines on today's tree."""
        same = self.comparison and self.comparison.same
        return self.rule != "SWALLOWED" and (self.fatal or not same)

    def is_named_by(self, names: tuple[str, ...]) -> bool:
        """Whether its code or its group is among the names."""
        return self.code in names or self.rule in names


class Result(NamedTuple):
    """One search, judged."""

    source: Source
    span: Span
    tool: str
    pattern: str
    counts: Counts = Counts()
    findings: tuple[Finding, ...] = ()
    # Why it could be judged only in part, if so.
    incomplete: str = ""
    query: Query = Query()
    # The lines that count against a guard, where they were counted.
    offending: int | None = None

    @property
    def is_comment(self) -> bool:
        """Whether it is about an ignore comment, and no search."""
        return self.tool == "comment"

    @property
    def line(self) -> int:
        """Where the search starts."""
        return self.source.line(self.span[0])

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """A search is shown once, with the fixes of its first finding that has any."""
        return next((finding.fixes for finding in self.findings if finding.fixes), ())
