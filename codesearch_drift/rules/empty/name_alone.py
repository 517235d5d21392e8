r"""A hint: the name in the pattern is there, but not with the rest of the pattern around it.

retryLimit\s*=      # empty: the line is `retryLimit int = 3`
"""

import re

from codesearch_drift.model.fault import Repair
from codesearch_drift.regex.tokens import branches
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

# A name of several words is rare enough to be worth showing.
_COMPOUND = r"\w*(?:[a-z0-9][A-Z]|[^\W_]_[^\W_])\w*"


def check(case: Case) -> Faults:
    if not case.finds_nothing:
        return
    search, [pattern] = case.search, case.patterns
    tokens = branches(pattern.tokens)[0]
    text = "".join(token.text if token.kind == "char" else " " for token in tokens)
    name = max(re.findall(_COMPOUND, text), key=len, default=text)
    repair = Repair(search.reading._replace(patterns=(name,)))
    if name != text and (lines := near_miss.hits(case, repair)):
        yield near_miss.fault(
            case, f"`{name}` alone is on {near_miss.where(lines)}", repair, "hint"
        )
