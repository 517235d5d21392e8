"""One line a finding, as compilers write them. All else goes to stderr."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.core.text import printable
from codesearch_drift.model.finding import Finding
from codesearch_drift.model.report import Report
from codesearch_drift.render import wording


def render(report: Report) -> Iterator[str]:
    """A line that a guard forbids is named at its own place."""
    for result in report:
        for finding in result.findings:
            for example in finding.examples if finding.forbids else ():
                yield _line(
                    example.path, example.line, 1, finding, wording.forbidden(result, example)
                )
            if not (finding.forbids and finding.examples):
                place = result.source.locate((finding.span or result.span)[0])
                yield _line(result.source.path, *place, finding, finding.message)


def _line(path: str, line: int, column: int, finding: Finding, message: str) -> str:
    return (
        printable(f"{path}:{line}:{column}: {finding.severity}: {message} [{finding.code}]") + "\n"
    )
