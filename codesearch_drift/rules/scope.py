"""The search looks in a place that holds no file.

A query gets this finding when its scope holds no file, so that it can never match. Hidden,
ignored and binary files do not count: a scope only narrows.

    -F eval( f:source expect:0     # bad, once source/ has become src/
    -F eval( f:src expect:0        # good

For a command it is a warning, given for a guard whose path is gone, and for an agent's search of
a path that does not exist. Paths that git ignores, that the script mentions elsewhere or that
have a `.in` template are taken to be made by the build. A document's paths may describe another
project, and are left alone.

    if grep -r TODO old_src; then exit 1; fi     # bad: passes for ever

There is no fix: only the author knows where the files went.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.rules.for_commands import made_here, word_span
from codesearch_drift.shell.words import Word, without_quoted
from codesearch_drift.tools.command import Command

_READ_ONLY = ("cd", "ls", "cat", "echo", "pwd", "head", "tail", "wc", "sort", "grep", "rg", "find")
_SOURCE_FILE = r"\.(?:[ch]|cc|cpp|go|java|[jt]sx?|md|php|py|rb|rs|sh|toml|ya?ml)$"


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if not evidence.files_in_scope:
        message = "the scope holds no file, so this can never match"
        yield Finding("SCOPE", f"{message} (hidden, ignored and binary files do not count)")


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    outcome = command.origin.outcome
    if outcome and outcome.kind == "path missing":
        yield Finding("SCOPE", f"the path `{outcome.detail}` did not exist", fatal=True)
    if outcome or command.origin.kind == "document" or command.misuses or not command.known:
        return
    for path in command.paths:
        if (
            probe.kind(_before_glob(path)) == "missing"
            and _should_exist(command, path)
            and not probe.ignored(_before_glob(path))
            and probe.kind(path.joined(Word.given(".in"))) != "file"
        ):
            message = f"the path `{path.value}` does not exist"
            fatal = command.tool != "git grep" or not any(w.value == "--" for w in command.words)
            span = None if command.origin.native else word_span(command, path)
            yield Finding("SCOPE", message, "warning", span, fatal=fatal)
            return


def _before_glob(path: Word) -> Word:
    """The folder that an unquoted glob starts in; any other path as it is."""
    wildcard = re.search(r"[*?\[]", path.unquoted()) if path.globs else None
    return path.part(0, path.value.rfind("/", 0, wildcard.start()) + 1) if wildcard else path


def _should_exist(command: Command, path: Word) -> bool:
    if command.tool == "git grep":
        dashes = next((word.start for word in command.words if word.value == "--"), None)
        if dashes is None or path.start < dashes or re.search(r"^:|[*?\[]", path.value):
            return False
    if command.origin.kind == "agent":
        earlier = without_quoted(command.script.text[: command.words[0].start])
        programs = re.findall(r"(?:^|[;&|(\n])\s*([\w./-]+)", earlier)
        expected = "2>" in command.trailing
        return not expected and ">" not in earlier and all(name in _READ_ONLY for name in programs)
    looks_tracked = command.recursive or re.search(_SOURCE_FILE, path.value)
    guards = command.around.forbids or (command.recursive and command.around.swallowed_by)
    return bool(guards and looks_tracked and not made_here(command, path))
