r"""The name is there, but is declared with another keyword than the pattern has, or elsewhere.

Grep {"pattern": "function addItem"}      # empty: it is `const addItem = (…) =>`
Grep {"pattern": "\\baddItem\\b"}     # corrected
"""

import re
from collections.abc import Iterator

from codesearch_drift.core import declarations, file_kinds
from codesearch_drift.model.fault import Repair
from codesearch_drift.regex.tokens import branches
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

# `.*` after a keyword stands for a method's receiver.
_GAP = r"(?: |\\s[+*]?|(?<!interface)(?<!struct)(?<!class)\.\*|\\b)+"
_WORDS = rf"(?:{declarations.MODIFIERS}|{declarations.KEYWORDS})"
_KEYWORDS = rf"\(?(?:\?:)?{_WORDS}(?:\|{_WORDS})* ?\)?\??"
_RECEIVER = rf"(?:\\?\([^()]*\)\S*{_GAP})?"
_NAMES = r"\w{3,}+(?![.*+?]|\[[^^])|\(\w{3,}(?:\|\w{3,})+\)"
# Keywords, the name, and a keyword after it, as in Go's `type Cart struct`.
_DECLARATION = rf"(?:\^|\\b|\\s[*+])*(?:{_KEYWORDS}{_GAP})+{_RECEIVER}({_NAMES})(?: {_WORDS}\b)?"
_MAX_NAMES = 3


def check(case: Case) -> Faults:
    search = case.search
    sought = [*_declarations(case)] if len(search.patterns) == 1 else []
    if not sought or not case.finds_nothing:
        return
    # Only if the declaration itself is not found is its keyword, or its place, the cause.
    absent = [
        (head, names)
        for head, names in sought
        if case.evidence.finds_any(search.reading._replace(patterns=(head,))) is False
    ]
    anywhere = near_miss.anywhere(case, near_miss.without_filters(case))
    for place in (Repair(), anywhere) if search.paths or search.filters else (Repair(),):
        for head, names in absent:
            if faults := [*_declared(case, place, head, names)][:1]:
                yield from faults
                return


def _declared(case: Case, place: Repair, head: str, names: list[str]) -> Faults:
    search = case.search
    for name in names:
        word = name if search.dialect == "fixed" else rf"\b{name}\b"
        repair = place._replace(reading=search.reading._replace(patterns=(word,)))
        lines = sorted(near_miss.hits(case, repair), key=lambda line: file_kinds.kind(line.path))
        for line in lines:
            found, is_here = declarations.declared(line.text), place.paths is None
            if not found or found.name != name or file_kinds.kind(line.path) > file_kinds.TEST:
                continue
            # After `.*`, the name may be meant as the end of a longer one.
            if not found.local or (is_here and ".*" not in head):
                how = "in another way" if is_here else "elsewhere"
                message = (
                    f"finds nothing, but `{name}` is declared {how}, at {line.path}:{line.line}"
                )
                paths = None if is_here else (case.evidence.spelled(line.path),)
                yield near_miss.fault(case, message, repair._replace(paths=paths))


def _declarations(case: Case) -> Iterator[tuple[str, list[str]]]:
    """The start of each alternative that is written as a declaration, and the names in it."""
    for branch in (each for pattern in case.patterns for each in branches(pattern.tokens)):
        if found := re.match(_DECLARATION, "".join(token.text for token in branch)):
            names = [
                name for name in re.findall(r"\w+", found[1]) if not re.fullmatch(_WORDS, name)
            ]
            yield from [(found[0], names[:_MAX_NAMES])] * bool(names)
