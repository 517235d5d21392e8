"""Running the rules, and applying the settings that choose among their findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from codesearch_drift import rules
from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query


@cache
def _checks(kind: str) -> list[Callable[..., Iterable[Finding]]]:
    modules = map(rules.module, rules.NAMES)
    return [getattr(module, kind) for module in modules if hasattr(module, kind)]


def query_findings(query: Query, evidence: Evidence, settings: Settings) -> tuple[Finding, ...]:
    """What the rules say of a query. One that cannot run gets no other finding."""
    found = []
    for check in _checks("check_query"):
        found += check(query, evidence, settings)
        if found and found[0].rule == "SYNTAX":
            break
    return chosen(found, settings)


def chosen(findings: Iterable[Finding], settings: Settings) -> tuple[Finding, ...]:
    """The findings of the rules that are switched on, at their configured severity."""
    return tuple(
        finding._replace(severity=settings.severity.get(finding.rule, finding.severity))
        for finding in findings
        if finding.rule not in settings.ignore
        and (not settings.select or finding.rule in settings.select)
    )
