"""One reading finds lines and the other finds none."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.rules.for_queries import undeclared
from codesearch_drift.text import counted


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    regex, literal = evidence.counts.regex_lines, evidence.counts.literal_lines
    if query.declared is None and literal and not regex:
        message = f"finds nothing as a regex, though the text is on {counted(literal, 'line')}"
        yield undeclared("INVERT", message, query, evidence)
    elif query.undeclared and regex and not literal:
        message = f"finds {counted(regex, 'line')} as a regex, though the text is on none"
        yield undeclared("INVERT", message, query, evidence)
