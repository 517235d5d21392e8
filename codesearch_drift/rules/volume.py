"""The search returns more than anyone will read."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.text import counted


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if query.expect is not None and evidence.lines <= query.expect * settings.expect_factor:
        return
    if excess := _excess(evidence.lines, evidence.size, settings):
        yield Finding("VOLUME", f"{excess}; narrow it with f:, or say expect:{evidence.lines}")


def _excess(lines: int, size: int, settings: Settings) -> str:
    if lines > settings.volume_ceiling:
        return f"returns {counted(lines, 'line')}, over the ceiling of {settings.volume_ceiling:,}"
    if size > settings.volume_bytes:
        amount = f"{size:,} bytes on {counted(lines, 'line')}"
        return f"returns {amount}, over the ceiling of {settings.volume_bytes:,}"
    return ""
