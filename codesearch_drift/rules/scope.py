"""The search looks in a place that holds no file."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if not evidence.files_in_scope:
        message = "the scope holds no file, so this can never match"
        yield Finding("SCOPE", f"{message} (hidden and ignored files do not count)")
