"""The search returns more than anyone will read.

A query gets this finding when it returns more than `volume-ceiling` lines or `volume-bytes`
bytes, and no `expect:` accounts for the count. One minified line can be enough.

    -F SKU-                        # bad: 5,200 lines
    -F SKU- f:src                  # good
    -F SKU- expect:5000            # good: the flood is meant

For a command it is a warning, given when nothing bounds the output (a pipe, `-l`, `-c`, `-m`)
and it passes those limits or, in a script, holds a line of over 10,000 bytes. In a document,
which may mean another project, it is a note.

There is no fix: only the author knows how to narrow the search.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.text import counted
from codesearch_drift.tools import options
from codesearch_drift.tools.command import Command

_LONG_LINE = 10_000
_STAND_INS = ("pattern", "query", "keyword", "term", "text", "search", "foo")


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if query.expect is not None and evidence.lines <= query.expect * settings.expect_factor:
        return
    if excess := _excess(evidence.lines, evidence.size, settings):
        yield Finding("VOLUME", f"{excess}; narrow it with f:, or say expect:{evidence.lines}")


def _excess(lines: int, size: int, settings: Settings) -> str:
    if lines > settings.volume_ceiling:
        return f"returns {counted(lines, 'line')}, over the ceiling of {settings.volume_ceiling:,}"
    if size > settings.volume_bytes:
        amount = f"{size:,} bytes on {counted(lines, 'line')}"
        return f"returns {amount}, over the ceiling of {settings.volume_bytes:,}"
    return ""


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    outcome = command.origin.outcome
    if outcome and outcome.kind == "flooded":
        yield Finding("VOLUME", outcome.detail, "warning")
        return
    bounds = (*options.BRIEF, "--max-count", "--invert-match", "--only-matching")
    if command.around.output != "shown" or command.has(*bounds) or outcome:
        return
    in_document = command.origin.kind == "document"
    # A document's `.` is the reader's project.
    anywhere = all(path.value in (".", "./") or path.value[:1] == ":" for path in command.paths)
    if in_document and (anywhere or not settings.strict or command.pattern.lower() in _STAND_INS):
        return
    if not (found := probe.found(command.reading)) or not found.lines:
        return
    sizes = {place: len(text) + 1 for place, text in found.lines.items()}
    if command.has("--max-columns"):
        sizes = dict.fromkeys(sizes, 1)
    longest = max(sizes, key=sizes.__getitem__)
    excess = _excess(len(sizes), sum(sizes.values()), settings)
    if excess and command.origin.other_grep and command.tool == "grep" and command.recursive:
        # ugrep leaves ignored files out.
        kept = set(filter(probe.tracked, {name for name, _ in sizes}))
        sizes = {place: size for place, size in sizes.items() if place[0] in kept}
        excess = _excess(len(sizes), sum(sizes.values()), settings)
    if excess:
        excess = excess if found.whole else excess.replace("returns", "returns at least")
        bound = "limit its results" if command.origin.native else "use -l, -c or `| head`"
        advice = f"narrow it with a path, a glob or a longer pattern, or {bound}"
        yield Finding("VOLUME", f"{excess}; {advice}", "note" if in_document else "warning")
    elif sizes.get(longest, 0) > _LONG_LINE and _for_a_reader(command):
        message = f"prints a line of {sizes[longest]:,} bytes from {os.fsdecode(longest[0])}"
        yield Finding("VOLUME", f"{message}; leave that file out", "warning")


def _for_a_reader(command: Command) -> bool:
    return command.origin.kind == "script" and not command.origin.in_test
