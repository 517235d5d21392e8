"""A hint: the pattern is not under the path that was searched, but is elsewhere in the project."""

from codesearch_drift.model.fault import Repair
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search = case.search
    if not search.paths or not case.finds_nothing:
        return
    anywhere = near_miss.anywhere(case, Repair())
    unfiltered = near_miss.anywhere(case, near_miss.without_filters(case))
    for repair in (anywhere, unfiltered) if search.filters else (anywhere,):
        if lines := near_miss.hits(case, repair):
            place = ", ".join(path.value for path in search.paths)
            message = f"nothing in {place}, but elsewhere: {near_miss.where(lines)}"
            yield near_miss.fault(case, message, repair, "hint")
            return
