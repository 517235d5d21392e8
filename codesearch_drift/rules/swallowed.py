"""A search fails, and the script reads the failure as "no match".

Applies to commands. grep and ripgrep exit with 1 for no match and 2 for an error, but `!`, `if`,
`&&`, `|| true` and a pipe cannot tell the two apart. A guard built that way passes for ever.

    ! grep -F '--password=' trace.log        # bad: exit 2, negated into success
    ! grep -F -e '--password=' trace.log     # good

It comes only together with the finding that says why the search fails, and has its severity.
That finding's fix is the cure. `|| true` after a search that runs is fine.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from codesearch_drift.model import Finding
from codesearch_drift.tools.command import Command


def check_findings(command: Command, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Runs after the other rules, on what they found."""
    failure = next((finding for finding in findings if finding.fatal), None)
    if failure and command.around.swallowed_by:
        message = f'{command.around.swallowed_by} reads the failure as "no match"'
        yield Finding("SWALLOWED", message, failure.severity)
