"""The query has no scope.

Applies to queries, and only with `--strict`. A query without a scope drifts as the repository
grows: vendored code, fixtures and generated files all join its results.

    -F retry_count            # bad
    -F retry_count f:src      # good

There is no fix: only the author knows where the query should look.
"""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if settings.strict and not query.scope.include and not query.scope.exclude:
        yield Finding("UNSCOPED", "has no scope; close it with f:FOLDER or f:GLOB")
