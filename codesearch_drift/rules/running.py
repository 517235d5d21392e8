"""Running the rules that may apply to a search."""

from collections.abc import Iterator, Sequence

from codesearch_drift import rules
from codesearch_drift.model.fault import Fault
from codesearch_drift.rules.case import Case, traits


def faults(case: Case, groups: Sequence[str]) -> Iterator[tuple[str, Fault]]:
    """Each fault with its code, in order. A rule runs only when it is reached."""
    patterns = case.patterns
    for code in rules.codes_for(traits(case.search)):
        if rules.GROUP_OF[code] in groups:
            rule = rules.module(code)
            found = (
                rule.check(case)
                if hasattr(rule, "check")
                else (f for p in patterns for f in rule.check_pattern(p))
            )
            yield from ((code, fault) for fault in found)
