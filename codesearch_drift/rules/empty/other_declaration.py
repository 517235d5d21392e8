r"""The name is there, but is declared with another keyword than the pattern has.

Grep {"pattern": "function addItem"}      finds nothing: it is `const addItem = (…) =>`
Grep {"pattern": "\\baddItem\\b"}
"""

import re
from collections.abc import Iterator

from codesearch_drift.core import declarations
from codesearch_drift.model.fault import Repair
from codesearch_drift.regex.tokens import branches
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

# `.*` after a keyword stands for a method's receiver.
_GAP = r"(?: |\\s[+*]?|(?<!interface)(?<!struct)(?<!class)\.\*|\\b)+"
_WORDS = rf"(?:{declarations.MODIFIERS}|{declarations.KEYWORDS})"
_KEYWORDS = rf"\(?(?:\?:)?{_WORDS}(?:\|{_WORDS})* ?\)?\??"
_RECEIVER = rf"(?:\\?\([^()]*\)\S*{_GAP})?"
# Keywords, the name, and a keyword after it, as in Go's `type Cart struct`.
_DECLARATION = (
    rf"(?:\^|\\b|\\s[*+])*(?:{_KEYWORDS}{_GAP})+{_RECEIVER}(\w{{3,}}+)(?![.*+?\[])(?: {_WORDS}\b)?"
)


def check(case: Case) -> Faults:
    search, evidence = case.search, case.evidence
    for head, name in _declarations(case) if len(search.patterns) == 1 else ():
        # Only if the declaration itself is not found is its keyword the cause.
        if (
            not case.finds_nothing
            or evidence.finds_any(search.reading._replace(patterns=(head,))) is not False
        ):
            continue
        word = name if search.dialect == "fixed" else rf"\b{name}\b"
        repair = Repair(search.reading._replace(patterns=(word,)))
        for line in near_miss.hits(case, repair):
            found = declarations.declared(line.text)
            # After `.*`, the name may be meant as the end of a longer one.
            if found and found.name == name and not (found.local and ".*" in head):
                message = f"`{name}` is declared in another way, at {line.path}:{line.line}"
                yield near_miss.fault(f"finds nothing, but {message}", repair)
                return


def _declarations(case: Case) -> Iterator[tuple[str, str]]:
    """The start of each alternative that is written as a declaration, and the name in it."""
    for branch in (each for pattern in case.patterns for each in branches(pattern.tokens)):
        text = "".join(token.text for token in branch)
        if (found := re.match(_DECLARATION, text)) and not re.fullmatch(_WORDS, found[1]):
            yield found[0], found[1]
