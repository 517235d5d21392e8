"""A hint: the text is there in another case, naming style or spacing.

rejectOrder      # empty: it is RejectOrder
cart_total       # empty: it is cartTotal
Name string      # empty: the file has several spaces there
"""

import re

from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option, Reading
from codesearch_drift.regex.tokens import Token, neighbours
from codesearch_drift.regex.translate import escape
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

_BETWEEN_WORDS = r"[-_ ]?"


def check(case: Case) -> Faults:
    if not case.finds_nothing:
        return
    search, [pattern] = case.search, case.patterns
    loose = "".join(_loosened(*each) for each in neighbours(pattern.tokens))
    if not re.search(r"[^\W\d]{2}|\\s", loose):
        return
    any_case = Repair(options=(*search.options, Option.of("--ignore-case")))
    repair = any_case._replace(reading=Reading((loose,), "rust"))
    if not (lines := near_miss.hits(case, repair)):
        return
    texts = [line.text for line in lines]
    probe = case.evidence.about(any_case.applied(search))
    if same_letters := probe.matching(search.reading, texts):
        lines, repair = [line for line in lines if line.text in same_letters], any_case
        how = "in another case"
    else:
        respaced = re.sub(r"\s", "", _spelling(loose, texts[0])) == re.sub(r"\s", "", pattern.text)
        is_spacing = respaced or re.search(r"\s", pattern.text)
        how = "with other spacing" if is_spacing else "in another naming style"
    if spelling := _spelling(loose, lines[0].text):
        how += f", as `{spelling}`"
        if repair is not any_case and "\\" not in spelling:
            text = spelling if search.dialect == "fixed" else escape(spelling, "rust")
            repair = Repair(search.reading._replace(patterns=(text,)))
    yield near_miss.fault(case, f"it is there {how}: {near_miss.where(lines)}", repair, "hint")


def _loosened(before: Token, token: Token, after: Token) -> str:
    """A token that also allows other spacing, and other ways to join words."""
    char = token.text[-1]
    if token.kind != "char":
        return token.text
    if after.kind == "repeat":
        return escape(char, "rust")
    if char.isspace():
        return "" if before.text.isspace() else r"\s*"
    if char in "-_" and before.text.isalnum() and after.text.isalnum():
        return _BETWEEN_WORDS
    if char in "=({:," and before.kind == "char" and not before.text.isspace():
        return rf"\s*{escape(char, 'rust')}" + r"\s*" * (not after.text.isspace())
    starts_word = char.isupper() and before.kind == "char" and before.text.islower()
    return _BETWEEN_WORDS * starts_word + escape(char, "rust")


def _spelling(loose: str, line: str) -> str:
    """The text in a line that a loosened pattern matches, if it is made of plain text alone."""
    is_plain = re.fullmatch(r"(?:\\s\*|\[-_ \]\?|\\\W|[^\\.*+?()\[\]{}^$])+", loose)
    found = is_plain and re.search(loose, line, re.I)
    return found[0].strip() if found else ""
