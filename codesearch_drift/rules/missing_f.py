"""Text that holds regex operators is searched without `-F`."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern.intent import operators
from codesearch_drift.rules.for_queries import undeclared


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if not query.undeclared:
        return
    if found := operators(query.pattern, "rust"):
        message = f"`{found[0].text}` is a regex operator, and neither -F nor -E says it is meant"
        yield undeclared("MISSING_F", message, query, evidence)
    elif settings.strict:
        yield undeclared("MISSING_F", "neither -F nor -E says how to read it", query, evidence)
