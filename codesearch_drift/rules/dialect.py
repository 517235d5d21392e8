"""The pattern uses operators of another regex dialect."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern import foreign
from codesearch_drift.rules.for_queries import at_token
from codesearch_drift.sources.queries import rewrite
from codesearch_drift.text import counted


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if evidence.lines or not evidence.lines_as_basic:
        return
    token = foreign.basic_operators(query.pattern, "rust")[0]
    message = (
        f"finds nothing, because `{token.text}` is an operator only in basic grep; "
        f"read that way it finds {counted(evidence.lines_as_basic, 'line')}"
    )
    fix = rewrite(query, "-E", foreign.as_basic_meant(query.pattern, "rust"), safe=False)
    yield at_token(Finding("DIALECT", message, fixes=(fix,)), query, token)
