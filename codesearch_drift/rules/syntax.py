r"""The search program rejects the pattern.

The real program decides: ripgrep for a query that is not `-F`, and a command's own program for
a command. The finding gives its reason. No other rule follows for a query.

    add_item(                      # bad: an unclosed group
    -F add_item(                   # good
    rg '(\w+) \1' docs             # bad: ripgrep's default engine has no backreferences
    rg -P '(\w+) \1' docs          # good

The fix keeps what was meant: `-F` for plain text, an escape inside a regex, `-P` for lookaround
and backreferences, `-U` for a line break. It is safe, because the search cannot run today.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern.repair import diagnose
from codesearch_drift.pattern.rewrite import escape
from codesearch_drift.queries import rewrite
from codesearch_drift.rules.for_commands import patterns, recorded
from codesearch_drift.rules.for_queries import at_token
from codesearch_drift.tools import correct
from codesearch_drift.tools.command import Command

_PLACEHOLDER = (
    r"(?<![$\\])\{\{?[A-Za-z][\w .-]*\}|\\\{[a-z]+\\\}"
    r"|^\[[A-Za-z][\w -]*\]$|\[[a-z]{3,}-[a-z-]{3,}\]"
)
_LOCALE_RANGE = r"\[[^\]]*(?:a-Z|[^\0-\x7f]-|-[^\0-\x7f])"


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if evidence.rejection is None or query.declared == "fixed":
        return
    cause, cures = diagnose(query.pattern, "rust")
    message = f"ripgrep rejects this regex: {evidence.rejection}"
    fixes = []
    for cure in cures:
        if cure.dialect == "perl" or cure.multiline:
            needed = "-U" if cure.multiline else "-P"
            message += f". It needs `rg {needed}`, which a query file cannot ask for"
        else:
            flag = "-F" if cure.dialect == "fixed" else "-E"
            fixes.append(rewrite(query, flag, cure.pattern, safe=True))
    yield at_token(Finding("SYNTAX", message, fixes=tuple(fixes)), query, cause)


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    if not command.known or command.misuses or recorded(command, "found"):
        return
    outcome = command.origin.outcome
    reason = probe.rejection(command.reading)
    if reason is None and outcome and outcome.kind == "rejected":
        reason = outcome.detail
    if reason is None:
        return
    rejected = (
        p
        for p in patterns(command)
        if probe.rejection(command.reading._replace(patterns=(p.text,)))
    )
    pattern = next(rejected, None) or next(patterns(command), None)
    if pattern is None:
        return
    if command.origin.kind == "document" and re.search(_PLACEHOLDER, pattern.text):
        probe.trouble = "the pattern holds a placeholder"
        return
    if (
        command.tool != "rg"
        and re.search("range|collation", reason)
        and (re.search(_LOCALE_RANGE, pattern.text) or command.origin.other_grep)
    ):
        probe.trouble = "whether its range is valid depends on the locale"
        return
    if command.tool != "rg" and re.search(r"\[\[:[<>]:\]\]", pattern.text):
        probe.trouble = "it is written for BSD grep"
        return
    cause, cures = diagnose(pattern.text, command.dialect)
    if len(command.patterns) > 1 or command.tool == "pygrep":
        cures = [cure for cure in cures if cure.dialect != "fixed"] or [
            cure._replace(pattern=escape(cure.pattern, command.dialect), dialect=command.dialect)
            for cure in cures
        ]
    readings = [pattern.instead(c.pattern, c.dialect, *["-U"] * c.multiline) for c in cures]
    readings = [reading for reading in readings if not probe.rejection(reading)]
    message = f"{command.tool} rejects this pattern: {reason}"
    found = pattern.finding(probe, "SYNTAX", message, cause, next(iter(readings), None))
    fixes = tuple(correct.to_reading(command, reading, safe=True) for reading in readings)
    yield found._replace(fixes=fixes, fatal=True)
