"""Whether a slip does harm. A script that is in use often works in spite of one."""

from __future__ import annotations

import re

from codesearch_drift.model import Finding
from codesearch_drift.tools.command import Command

_NEARBY = 300
_STATUS = r'\$(?:\?|\{?(?:status|rc|ret\w*|st)\}?)"? +'
_ASSERTS_AN_ERROR = rf'{_STATUS}(?:-eq|-ne|[=!]?=) +"?2\b'
# A count of 0, or an exit code other than 0.
_ASSERTS_NO_MATCH = (
    rf'\A[^\n]*\)"? +(?:-eq|==?) +"?0\b|{_STATUS}(?:(?:-eq|==?) +"?1|(?:-ne|!=) +"?0)\b'
    r"|\bassert_failure\b"
)


def if_it_shows(finding: Finding) -> Finding:
    """A warning if the fix would change today's lines, else a note."""
    differs = finding.effect and not finding.effect.same
    return finding._replace(severity="warning" if differs else "note")


def unless_tested(finding: Finding, command: Command) -> Finding:
    """For a slip that loses lines. A test that needs a match would have failed on its first run."""
    if not command.origin.in_test or command.has("--invert-match"):
        return finding
    around = command.around
    stands_alone = around.output == "shown" and not around.swallowed_by
    wants_none = around.forbids or re.search(_ASSERTS_NO_MATCH, _following(command))
    if wants_none or not (asks(command) or stands_alone):
        return finding
    fails = finding.effect and finding.effect.missed and not finding.effect.written
    return finding._replace(severity="warning" if fails else "note")


def asks(command: Command) -> bool:
    """Whether the script only wants to know if, or how often, it matches."""
    discarded = re.match(r" *[&1]?> ?/dev/null", command.trailing)
    unread = discarded or command.origin.source.path.endswith(".bats")
    branches = command.around.swallowed_by in ("`if`", "`elif`") and not command.around.forbids
    return command.has("--quiet", "--count") or bool(unread) or branches


def finds_a_definition(command: Command, pattern: str) -> bool:
    """`^stop()` and `func main()` find their line without the brackets, and hardly any other."""
    named = r"(?:^|\|)(?:\^|(?:def|fn|func|function) )\w{4,}\\?\(\\?\)(?:$|\\?\|)"
    return asks(command) and bool(re.search(named, pattern)) and pattern.count("(") == 1


def meant_to_fail(command: Command) -> bool:
    """Whether a test goes on to assert the exit code of an error."""
    return command.origin.in_test and bool(re.search(_ASSERTS_AN_ERROR, _following(command)))


def _following(command: Command) -> str:
    """The rest of its line, and the next one."""
    end = command.span[1]
    return "\n".join(command.origin.source.text[end : end + _NEARBY].split("\n")[:2])
