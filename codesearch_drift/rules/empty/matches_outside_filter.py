"""The only matches are in files that the glob or the type leaves out.

    Grep {"pattern": "Corner Shop", "glob": "*.ts"}      # empty: it is in index.html
    Grep {"pattern": "Corner Shop"}     # corrected

It is only a hint where "none" is probably the answer that was asked for: if the glob names
certain files or selects documents, if the pattern is a loose regex, or if no code holds the text.
"""

import re

from codesearch_drift.core import file_kinds
from codesearch_drift.model.search import Search
from codesearch_drift.regex.literals import plain_texts
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search, repair = case.search, near_miss.without_filters(case)
    is_text = search.dialect == "fixed" or plain_texts(search.pattern.replace(r"\b", ""))
    may_be_sure = is_text and _guesses_a_language(search)
    if not (may_be_sure or search.context.call.wants_hints) or not case.finds_nothing:
        return
    if lines := near_miss.hits(case, repair):
        lines.sort(key=lambda line: file_kinds.kind(line.path))
        is_sure = may_be_sure and file_kinds.kind(lines[0].path) == file_kinds.SOURCE
        message = f"finds nothing within {near_miss.filter_names(case)}"
        message += f", but {near_miss.where(lines)} outside it"
        yield near_miss.fault(case, message, repair, "tree" if is_sure else "hint")


def _guesses_a_language(search: Search) -> bool:
    """Whether its filters choose source files by their endings alone."""
    names = (
        f"*.{each.value.value}" if each.name == "--type" else each.value.value
        for each in search.filters
        if each.value
    )
    return all(
        re.fullmatch(r"(?:\*\*/)?\*\.(?:\w+|\{[\w,]+\})", name)
        and file_kinds.kind(name) == file_kinds.SOURCE
        for name in names
    )
