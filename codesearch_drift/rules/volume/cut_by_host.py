"""An agent's search returns more than its host will show, so the agent sees only a part.

The limit is 30,000 characters in Claude Code (20,000 for its Grep), 20,480 in Copilot CLI, and
40,000 in Codex and Gemini CLI.
"""

from codesearch_drift.core.text import counted
from codesearch_drift.model.fault import Fault
from codesearch_drift.rules import output_size
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search, cut_at = case.search, case.search.context.call.cut_at
    # No host's own tool prints lines of over 500 characters.
    if not cut_at or 0 < search.number("--limit") * 500 < cut_at or not search.prints_every_line:
        return
    if (found := output_size.shown(case)) and found.size + found.prefix_bytes > cut_at:
        size = f"about {round(found.size + found.prefix_bytes, -3):,} characters"
        message = f"returns {size} on {counted(found.lines, 'line')}"
        yield Fault(
            f"{message}, so your host will cut it: its limit is {cut_at:,}",
            basis="tree",
            repairs=output_size.by_file(case, found),
        )
