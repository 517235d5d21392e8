"""`offset` skips every entry of the result. It counts entries, and is no line number.

Grep {"pattern": "addItem", "offset": 290}     # empty
Grep {"pattern": "addItem"}     # corrected
"""

from codesearch_drift.core.text import counted
from codesearch_drift.model.fault import Repair
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

_CONTEXT = ("-A", "-B", "-C", "context")


def check(case: Case) -> Faults:
    search, offset = case.search, case.search.number("--offset")
    found = case.evidence.volume(search.reading) if offset else None
    if not (found and found.lines and found.complete):
        return
    by_file = search.has("--files-with-matches", "--count")
    entries = found.files if by_file else found.lines
    # Claude Code counts the lines of context too.
    around = (search.context.call.fields.get(name) for name in _CONTEXT)
    most = entries * (1 if by_file else 1 + sum(2 * n + 1 for n in around if type(n) is int))
    if offset >= most:
        result = counted(entries, "file" if by_file else "matching line")
        message = f"`offset` {offset:,} skips the whole result of {result}; it is no line number"
        yield near_miss.fault(case, message, Repair())
