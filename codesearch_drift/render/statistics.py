"""Findings counted by code, in the place of the findings themselves."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator

from codesearch_drift import rules
from codesearch_drift.core.settings import SEVERITIES
from codesearch_drift.model.report import Report
from codesearch_drift.render import wording


def _counted(report: Report) -> list[tuple[str, str, int]]:
    """Each code at each level, the commonest first."""
    counts = Counter((f.code, f.severity) for result in report for f in result.findings)
    rows = ((code, level, count) for (code, level), count in counts.items())
    return sorted(rows, key=lambda row: (-row[2], SEVERITIES.index(row[1]), row[0]))


def as_text(report: Report) -> Iterator[str]:
    """A table, then the summary."""
    rows = _counted(report)
    width = max((len(code) for code, _, _ in rows), default=0)
    for code, level, count in rows:
        yield f"{count:>6,}  {level:<7}  {code:<{width}}  {rules.GROUP_OF[code]}\n"
    yield from wording.closing_lines(report)


def as_json(report: Report) -> Iterator[str]:
    """The same rows, with the number of searches that could not be checked."""
    rows = [
        {"code": code, "rule": rules.GROUP_OF[code], "severity": level, "count": count}
        for code, level, count in _counted(report)
    ]
    not_checked = len(report.not_checked) + report.not_listed
    yield json.dumps({"version": 1, "statistics": rows, "not_checked": not_checked}) + "\n"
