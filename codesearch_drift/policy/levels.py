"""The one place that gives a fault its level."""

from __future__ import annotations

from codesearch_drift import rules
from codesearch_drift.core.settings import SEVERITIES, Severity
from codesearch_drift.model.fault import Basis, Fault
from codesearch_drift.model.finding import Finding, Lowered
from codesearch_drift.rules.case import Case

_OF_A_QUERY: dict[Basis, Severity] = {"hint": "warning", "principle": "note"}


def decide(code: str, fault: Fault, case: Case) -> tuple[Severity, Lowered | None]:
    """The level that a fault's basis earns, or the lowest that an exception leaves it."""
    if case.search.is_query:
        # A query file is a contract with this very tree.
        if fault.forbids:
            return case.search.query.level, None
        return _OF_A_QUERY.get(fault.basis, "error"), None
    level, lowered = _by_basis(fault, case), None
    if level != "note":
        from codesearch_drift.policy.exceptions import applying

        for lower, why in applying(code, fault, case):
            if SEVERITIES.index(lower) > SEVERITIES.index(level):
                level, lowered = lower, why
            if level == "note":
                break
    return level, lowered


def _by_basis(fault: Fault, case: Case) -> Severity:
    if fault.basis == "rare input":
        reading = fault.meant
        both = reading and case.evidence.compare(reading)
        return "warning" if both and not both.same else "note"
    return "error" if fault.basis == "command" else "warning" if fault.basis == "tree" else "note"


def finding(code: str, fault: Fault, level: Severity, lowered: Lowered | None = None) -> Finding:
    """A fault at a level, as yet without fixes."""
    shown = (fault.message, level, fault.span, fault.label, fault.fatal, lowered)
    return Finding(
        rules.GROUP_OF[code],
        code,
        *shown,
        examples=fault.examples,
        forbids=fault.forbids,
        witness=fault.witness,
    )
