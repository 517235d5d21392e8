"""The search returns more than `volume-ceiling` lines or `volume-bytes` bytes.

    -F SKU-                 # bad: 5,200 lines
    -F SKU- f:src           # good
    -F SKU- expect:5000     # good: the flood is meant

A command is reported only if nothing bounds its output, such as a pipe, `-l`, `-c` or `-m`. A
document may mean another project, so there it is wrong only in principle.
"""

from codesearch_drift.core.text import counted
from codesearch_drift.model.fault import Basis, Fault
from codesearch_drift.rules import output_size
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search, settings, context = case.search, case.settings, case.search.context
    if context.outcome.kind == "flooded":
        yield Fault(context.outcome.detail, basis="tree")
    if (
        not (search.is_query or search.prints_every_line)
        or context.outcome.kind
        or search.query.is_guard
    ):
        return
    # A document's `.` is the reader's project.
    anywhere = all(path.value in (".", "./") or path.value[:1] == ":" for path in search.paths)
    if context.kind == "document" and (anywhere or not settings.strict):
        return
    if 0 < search.number("--limit") <= settings.volume_ceiling:
        return
    found, expected = output_size.shown(case), search.query.expect
    if not found or (expected is not None and found.lines <= expected * settings.expect_factor):
        return
    returns, lines = (
        "returns" if found.complete else "returns at least",
        counted(found.lines, "line"),
    )
    if found.lines > settings.volume_ceiling:
        excess = f"{returns} {lines}, over the ceiling of {settings.volume_ceiling:,}"
    elif found.size > settings.volume_bytes and not search.has("--max-columns"):
        excess = f"{returns} {found.size:,} bytes on {lines}"
        excess += f", over the ceiling of {settings.volume_bytes:,}"
    else:
        return
    bound = "limit its results" if search.form == "fields" else "use -l, -c or `| head`"
    advice = (
        f"with f:, or say expect:{found.lines}"
        if search.is_query
        else f"with a path, a glob or a longer pattern, or {bound}"
    )
    basis: Basis = "principle" if context.kind == "document" else "tree"
    message, repairs = f"{excess}; narrow it {advice}", output_size.by_file(case, found)
    yield Fault(message, basis=basis, repairs=repairs, subject=search.pattern)
