"""Which of a search's faults are reported, and at what level."""

from itertools import islice

from codesearch_drift import rules
from codesearch_drift.model.fault import Fault
from codesearch_drift.model.finding import Finding
from codesearch_drift.model.search import Search
from codesearch_drift.policy import levels
from codesearch_drift.rules import running
from codesearch_drift.rules.case import Case

_SWALLOWED = "failure-read-as-no-match"
_OF_A_SOUND_QUERY = ("finds-nothing", "ratchet-can-tighten")
_BEFORE_EMPTY = tuple(group for group in rules.GROUPS if group != "EMPTY")
_MAX_HINTS = 2


def findings(case: Case) -> list[tuple[Fault, Finding]]:
    """Every fault at its level. Of two at one place of a command, the graver stands for both."""
    found: dict[object, tuple[Fault, Finding]] = {}
    for code, fault in running.faults(case, _BEFORE_EMPTY):
        finding = levels.finding(code, fault, *levels.decide(code, fault, case))
        place = fault.span[0] if fault.span and not case.search.is_query else (code, len(found))
        if place not in found or finding.rank < found[place][1].rank:
            found[place] = fault, finding
        if fault.garbles and (fault.fatal or finding.severity != "note"):
            break
    if _may_be_empty_by_mistake(case.search) and not any(
        _explains(*each, case) for each in found.values()
    ):
        for code, fault in islice(running.faults(case, ("EMPTY",)), _MAX_HINTS):
            found[code] = fault, levels.finding(code, fault, *levels.decide(code, fault, case))
            if fault.basis != "hint":
                break
    decided = sorted(found.values(), key=lambda pair: pair[1].rank)
    if case.search.is_query and any(
        f.severity != "note" and f.code not in _OF_A_SOUND_QUERY for _, f in decided
    ):
        # Any other finding may explain why a query finds little or nothing.
        decided = [pair for pair in decided if pair[1].code not in _OF_A_SOUND_QUERY]
    for failure, cause in [pair for pair in decided if pair[0].fatal][:1]:
        for fault in rules.module(_SWALLOWED).after(failure, case):
            decided.append(
                (fault, levels.finding(_SWALLOWED, fault, cause.severity, cause.lowered))
            )
    return decided


def _explains(fault: Fault, finding: Finding, case: Case) -> bool:
    """Whether a fault would account for an empty result."""
    if finding.severity == "note":
        return False
    meant = fault.meant
    return fault.fatal or fault.basis == "tree" or bool(meant and case.evidence.finds_any(meant))


def _may_be_empty_by_mistake(search: Search) -> bool:
    context = search.context
    had_lines = context.call.found_lines or context.outcome.kind not in ("", "empty", "unknown")
    is_plain = search.known and not search.has("--invert-match")
    return context.kind == "agent" and is_plain and not had_lines
