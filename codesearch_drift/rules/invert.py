r"""One reading finds lines, and the other finds none.

A query gets this finding when it is undeclared and only one of regex and literal finds anything.
So does one with a backslash but no `-E`, if only the literal finds lines.

    price($)                       # bad: no line as a regex, though the text is there
    C:\temp                        # bad: \t is a tab
    -F C:\temp                     # good

For a command it is a warning: the pattern finds nothing, is not plainly a regex, and its own
text is in the files that the command searches.

The fix changes results, so it needs `--unsafe-fixes`; declaring a plain regex with `-E` is safe.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern.intent import intent, operators
from codesearch_drift.rules.for_commands import patterns, sure_signs
from codesearch_drift.rules.for_queries import undeclared
from codesearch_drift.text import counted
from codesearch_drift.tools.command import Command


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    regex, literal = evidence.counts.regex_lines, evidence.counts.literal_lines
    if query.declared is None and literal and not regex:
        message = f"finds nothing as a regex, though the text is on {counted(literal, 'line')}"
        yield undeclared("INVERT", message, query, evidence)
    elif query.undeclared and regex and not literal:
        message = f"finds {counted(regex, 'line')} as a regex, though the text is on none"
        yield undeclared("INVERT", message, query, evidence)


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    if command.dialect == "fixed" or len(command.patterns) != 1 or not command.known:
        return
    for pattern in patterns(command) if probe.measurable else ():
        text = pattern.text
        marks = [token for token in operators(text, command.dialect) if token.kind != "any"]
        worded = (
            re.search(r"\w\w", re.sub(r"\[.*?\]|\\.", "", text)) or command.origin.kind == "agent"
        )
        path = re.search(r"[A-Z]:\\\w|^\w+(?:\\[A-Z]\w+)+$", text)
        if sure_signs(pattern) or not (
            path or (marks and worded and intent(text, command.dialect) != "regex")
        ):
            return
        if all(token.kind == "or" for token in marks) and not path:
            return
        written = probe.found(command.reading)
        if written and not written.lines:
            message = "finds nothing as a regex, though its text is in the files"
            token, meant = next(iter(marks), None), pattern.instead(text, "fixed")
            found = pattern.finding(probe, "INVERT", message, token, meant, "warning")
            if found.effect and found.effect.missed:
                yield found
