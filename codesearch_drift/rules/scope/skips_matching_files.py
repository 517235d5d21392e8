"""ripgrep finds nothing, because the files that match are hidden or hold a NUL.

The fix adds `--hidden` or `--text`. It applies to a check that forbids lines, and to a search
whose own file filter selects such files.
"""

import re

from codesearch_drift.core.text import Edit
from codesearch_drift.model.finding import MAX_EXAMPLES
from codesearch_drift.model.search import Option
from codesearch_drift.rules.case import Case, Faults
from codesearch_drift.shell.words import Word

_SOURCE = r"\.(?:[ch]|cc|cpp|go|java|[jt]sx?|php|py|rb|rs|sh|toml|ya?ml)$"


def check(case: Case) -> Faults:
    search, evidence = case.search, case.evidence
    forbids = search.flow.expects == "absent" and search.context.kind == "script"
    if not (forbids or search.has("--type", "--glob")) or search.has("--unrestricted"):
        return
    if not search.known or not (found := evidence.volume(search.reading)) or found.lines:
        return
    for flag, why in (("--hidden", "is hidden"), ("--text", "holds a NUL")):
        if search.has(flag) or not (forbids or flag == "--hidden"):
            continue
        more = (Option(flag, search.program), Option("--glob", search.program, Word.given("!.git")))
        lines = evidence.about(search._replace(options=(*search.options, *more))).lines(
            search.reading, 20
        )
        if missed := [
            each._replace(reading="meant") for each in lines if re.search(_SOURCE, each.path)
        ]:
            message = f"finds nothing, because {missed[0].path} {why} and ripgrep skips it"
            edit = Edit(search.program.end, search.program.end, f" {flag}")
            yield case.fault(
                message, search.program, [edit], basis="tree", examples=(*missed[:MAX_EXAMPLES],)
            )
            return
