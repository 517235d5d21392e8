"""What the rules of VOLUME share: how much of a result is shown, and how to get less."""

from __future__ import annotations

from codesearch_drift.core.text import Edit
from codesearch_drift.evidence.interface import Volume
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules.case import Case

_FEW_FILES = 200
_FEW_LINES = 50


def shown(case: Case) -> Volume | None:
    """What is left of the result after an agent's `offset` and limit, and ripgrep's `-M`."""
    search = case.search
    if not (found := case.evidence.volume(search.reading)) or not found.lines:
        return found
    lines = max(found.lines - search.number("--offset"), 0)
    lines = min(lines, search.number("--limit") or lines)
    size, prefix_bytes = (
        total * lines // found.lines for total in (found.size, found.prefix_bytes)
    )
    if 0 < search.number("--max-columns") < found.longest[1]:
        # Which lines are too long is not known, so only their line breaks are sure.
        size = lines
    return found._replace(lines=lines, size=size, prefix_bytes=prefix_bytes)


def by_file(case: Case, found: Volume) -> tuple[Repair, ...]:
    """For an agent, the search that shows where the lines are, or only the first of them."""
    search, end = case.search, case.search.words[-1].end
    if search.context.kind != "agent":
        return ()
    if search.form == "fields":
        limit = Option.of("--limit", str(_FEW_LINES))
        return (Repair(options=(*search.without("--limit"), limit)),)
    if 1 < found.files <= _FEW_FILES:
        # grep's `-c` would also list each file that has no match.
        brief = "--files-with-matches" if search.tool.name == "grep" else "--count"
        return (Repair(options=(*search.options, Option.of(brief))),)
    return (Repair(edits=(Edit(end, end, f" | cut -c -200 | head -n {_FEW_LINES}"),)),)
