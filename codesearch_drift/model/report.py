"""What a run found, and what it could not check."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codesearch_drift.core.settings import SEVERITIES, Severity
from codesearch_drift.model.finding import Result


class NotChecked(NamedTuple):
    """A search, or a file that may hold one, that could not be judged."""

    path: str
    line: int
    reason: str
    # The input is broken, as opposed to beyond what we read. The text report always names it.
    broken: bool = False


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
        # Of both, how many are ignore comments and no searches.
        self.comments = 0
        self.severities: set[Severity] = set()
        # More figures for the JSON summary, and their wording for the summary line.
        self.figures: dict[str, object] = {}
        self.remarks: list[str] = []
        # For the text format: lines above the summary, and whether to add these lists.
        self.passages: list[str] = []
        self.list_not_checked = False
        self.list_counts = False
        # Why the run ends with exit 2 after it is shown, if it does.
        self.failure = ""

    def __iter__(self) -> Iterator[Result]:
        for result in self.results:
            self.searches += 1
            self.flagged += bool(result.findings)
            self.comments += result.is_comment
            self.severities.update(finding.severity for finding in result.findings)
            yield result

    def fails(self, fail_on: str) -> bool:
        """Whether a finding is at or above the level that fails the run."""
        if fail_on not in SEVERITIES:
            return False
        return bool(self.severities.intersection(SEVERITIES[: SEVERITIES.index(fail_on) + 1]))
