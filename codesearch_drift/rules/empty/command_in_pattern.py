r"""A piece of a command line is in the pattern of an agent's own search tool.

Grep {"pattern": "addItem\" -A 6"}     # empty
Grep {"pattern": "addItem"}     # corrected
"""

import re

from codesearch_drift.model.fault import Repair
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

_OPTION = r"--?[A-Za-z][\w-]*(?:[ =](?:\d+|\S*\*\S*))?"
# A closing quote and what follows it, or options without a quote.
_TAIL = rf"""["'](?: +(?:{_OPTION}|2?>\S+|\| *\w+|[.~]?/\S*|\w+/\S*|\.)(?: .*)?|, *"\S+": .*)$"""
_TAIL += rf"|(?: +{_OPTION})* +(?:-[ABC] ?\d+|--(?:include|glob|type)[ =]\S+)(?: +{_OPTION})*$"
_HEAD = rf"""^(?:(?:rg|e?grep)(?: +{_OPTION})* +|(?:-[A-Za-z]+ +)+(?=["']))["']?"""


def check(case: Case) -> Faults:
    search, text = case.search, case.search.pattern
    core = re.sub(_TAIL, "", re.sub(_HEAD, "", text))
    if search.form != "fields" or core == text or not core or not case.finds_nothing:
        return
    if text[0] in "\"'" or re.match(_HEAD, text):
        core = core.strip("\"'")
    repair = Repair(search.reading._replace(patterns=(core,)))
    if case.evidence.finds_any(repair.reading or search.reading) is not False:
        rest = text.replace(core, " … ", 1).strip().strip("…").strip()
        yield near_miss.fault(
            case, f"`{rest}` belongs to a command line, but is searched for", repair
        )
