"""What the rules of EMPTY share: trying a changed search, and saying what it finds."""

from __future__ import annotations

from collections.abc import Sequence

from codesearch_drift.core.text import counted
from codesearch_drift.model.fault import Basis, Fault, Repair
from codesearch_drift.model.finding import Example
from codesearch_drift.model.search import Option, Reading
from codesearch_drift.rules.case import Case

_NAMED_FILES = 3


def hits(case: Case, repair: Repair) -> list[Example]:
    """The lines that the search would find after a repair, unless they are very many."""
    evidence = case.evidence.about(repair.applied(case.search))
    return evidence.hits(repair.reading or case.search.reading)


def selects_files(case: Case, repair: Repair) -> bool | None:
    """Whether the search would read any file after a repair."""
    return case.evidence.about(repair.applied(case.search)).finds_any(Reading(("",), "fixed"))


def without_filters(case: Case) -> Repair:
    """The repair that drops the globs and types which choose files. Exclusions stay."""
    filters = case.search.filters
    return Repair(options=tuple(each for each in case.search.options if each not in filters))


def filter_names(case: Case) -> str:
    """The filters as a message names them."""
    names = (
        f"the {'type' if each.name == '--type' else 'glob'} `{each.value.value}`"
        for each in case.search.filters
        if each.value
    )
    return " with ".join(names)


def anywhere(case: Case, repair: Repair) -> Repair:
    """The repair, made to search the whole project."""
    search = case.search
    descend = [Option.of("--recursive")] * (not search.recursive)
    top = case.evidence.spelled(".")
    paths = () if top == "." and search.form == "fields" else (top,)
    return repair._replace(paths=paths, options=(*repair.applied(search).options, *descend))


def files(lines: Sequence[Example]) -> list[str]:
    """The files that hold some lines."""
    return list(dict.fromkeys(line.path for line in lines))


def where(lines: Sequence[Example]) -> str:
    """As `3 lines in a.py, b.py`."""
    names = files(lines)
    more = len(names) - _NAMED_FILES
    rest = f" and {counted(more, 'more file')}" if more > 0 else ""
    return f"{counted(len(lines), 'line')} in {', '.join(names[:_NAMED_FILES])}{rest}"


def fault(case: Case, message: str, repair: Repair, basis: Basis = "tree") -> Fault:
    """The cause of an empty result. The corrected call starts at its first result."""
    if case.search.number("--offset"):
        repair = repair._replace(options=repair.applied(case.search).without("--offset"))
    return Fault(message, basis=basis, repairs=(repair,), loses_lines=True)
