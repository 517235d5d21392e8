"""A hint: the parts of the pattern are there, but on neighbouring lines.

Order.*shippedAt      # empty: the field is on the line after `interface Order {`
"""

import re

from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option, Reading
from codesearch_drift.regex.tokens import neighbours
from codesearch_drift.regex.translate import escape
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults

# So much may stand between the parts: a few lines, and not the rest of the file.
_NEARBY = r"[^\n]*(?:\n[^\n]*){0,10}?"


def check(case: Case) -> Faults:
    if not case.finds_nothing:
        return
    search, [pattern] = case.search, case.patterns
    parts = []
    for before, token, after in neighbours(pattern.tokens):
        if (
            token.kind == "any"
            and after.text[:1] in ("*", "+")
            and before.text
            and after.end < len(pattern.text)
        ):
            parts.append(_NEARBY)
        elif token.kind == "char" and after.kind != "repeat":
            char = token.text[-1]
            parts.append(
                r"\s+" if char == " " else escape(char, "rust") + r"\s*" * (char in "({[,")
            )
        elif parts[-1:] != [_NEARBY] or token.kind != "repeat":
            parts.append(escape(token.text[-1], "rust") if token.kind == "char" else token.text)
    spanning = "".join(parts)
    if search.has("--multiline") or not re.search(r"\\[sn].*\w", spanning):
        return
    repair = Repair(
        Reading((spanning,), "rust"), options=(*search.options, Option.of("--multiline"))
    )
    if lines := near_miss.hits(case, repair):
        place = f"{lines[0].path}:{lines[0].line}"
        yield near_miss.fault(
            case, f"it is split over several lines, as at {place}", repair, "hint"
        )
