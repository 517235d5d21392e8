"""The regex and the literal text find different lines."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.rules.for_queries import undeclared
from codesearch_drift.text import counted


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    regex, literal, stray, missed = evidence.counts
    differing = (stray or 0) + (missed or 0)
    if query.undeclared and regex and literal and differing / literal > settings.drift_threshold:
        message = f"the regex and the literal text disagree on {counted(differing, 'line')}"
        yield undeclared("DRIFT", message, query, evidence)
