"""The search program rejects the pattern."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern.repair import diagnose
from codesearch_drift.rules.for_queries import at_token
from codesearch_drift.sources.queries import rewrite


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if evidence.rejection is None or query.declared == "fixed":
        return
    cause, cures = diagnose(query.pattern, "rust")
    message = f"ripgrep rejects this regex: {evidence.rejection}"
    fixes = []
    for cure in cures:
        if cure.dialect == "perl" or cure.multiline:
            needed = "-U" if cure.multiline else "-P"
            message += f". It needs `rg {needed}`, which a query file cannot ask for"
        else:
            flag = "-F" if cure.dialect == "fixed" else "-E"
            fixes.append(rewrite(query, flag, cure.pattern, safe=True))
    yield at_token(Finding("SYNTAX", message, fixes=tuple(fixes)), query, cause)
