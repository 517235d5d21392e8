"""Whether punctuation that looks like a slip is the very text that a command wants.

Scripts search records such as `name|state`, and tests search scripts for their case labels and
regexes. The pattern cannot tell these from a slip, so the command's purpose and its files do.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Finding
from codesearch_drift.rules import harm
from codesearch_drift.rules.for_commands import Pattern, recorded
from codesearch_drift.tools.command import Command

# Programs whose fields are separated by bars.
_BAR_SEPARATED = r"\b(?:sqlite3|psql)\b|-[dFt] ?['\"\\]\|"
# Another regex, or a label of `case`. To plain sed, a bar is text.
_NOT_DATA = r"grep|\b(?:rg|g?awk)\b|\bsed(?: +-\w+)* +-\w*[Er]|=~|^\s*\(?[^\s()]+\)|\([^()]*\|"
_HOLDS_GLOBS = r"ignore|attributes|exclude|editorconfig|CODEOWNERS|MANIFEST|\.conf\b"
_HOST_NAME = r"\.(?:com|org|net|io|dev|local)\b"
_MAX_LOOKS = 50


def bar_is_text(pattern: Pattern, probe: Probe) -> bool:
    """Whether the command, its own file or an agent's result shows that it is."""
    command, around = pattern.command, pattern.command.around
    supplied = re.search(r"\b(?:echo|printf) (?!.*grep)(.*)", around.before)
    if supplied and pattern.text.replace("\\|", "|") in supplied[1]:
        return True
    if re.search(_BAR_SEPARATED, f"{around.before} {around.after}"):
        return True
    if command.origin.kind == "agent":
        written = probe.found(command.reading)
        return recorded(command, "found") or bool(written and written.lines)
    fluent = any(t.kind == "open" or t.text in "+?" for t in pattern.tokens if t.kind != "char")
    # Whoever writes a bare `+` or group knows what the backslash does here.
    if fluent and command.dialect != "basic":
        return True
    field = _field(pattern)
    return field is not None and _as_data(field, _own_lines(command, field[0]))


def glob_is_text(pattern: Pattern) -> bool:
    """Basic grep takes a leading star as text, and some files and host names hold one."""
    command = pattern.command
    if pattern.tokens[0].kind != "char" or pattern.text.count("*") != pattern.text.startswith("*"):
        return False
    places = " ".join([command.around.before, *(path.value for path in command.paths)])
    unseen = not all(path.known for path in command.paths)
    return unseen or bool(re.search(_HOLDS_GLOBS, places) or re.search(_HOST_NAME, pattern.text))


def weigh(finding: Finding, pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """A yes-or-no question of a test, or about text that is out of sight, rests on the tree."""
    command = pattern.command
    in_test = command.origin.in_test
    unseen = not command.reads_tree or not all(path.known for path in command.paths)
    like_a_record = finding.rule == "DIALECT" and not re.search(r"\([^()]*\|", pattern.text)
    doubtful = in_test or (unseen and like_a_record and not command.around.forbids)
    if command.origin.kind == "agent" or not harm.asks(command) or not doubtful:
        yield harm.unless_tested(finding, command)
        return
    written = probe.found(command.reading)
    if written and written.lines:
        return
    if finding.effect and finding.effect.missed:
        yield finding._replace(severity="warning")
    elif in_test and not command.around.forbids:
        yield finding._replace(severity="note")
    elif (field := _field(pattern)) is None:
        yield finding._replace(severity="warning" if command.around.forbids else "note")
    elif not _as_data(field, probe.lines_with(field[0])):
        yield finding._replace(severity="warning")


def _field(pattern: Pattern) -> tuple[str, str] | None:
    """The word before the first bar with that bar, and the word after it."""
    found = re.search(r"(\w+)(?:\.\*|\\\*)?\\?\|(?:\.\*)?(\w+)", pattern.text)
    return found and (f"{found[1]}|", found[2])


def _own_lines(command: Command, text: str) -> Iterator[str]:
    source = command.origin.source
    for found in islice(re.finditer(re.escape(text), source.text), _MAX_LOOKS):
        yield source.text[slice(*source.line_span(found.start()))]


def _as_data(field: tuple[str, str], lines: Iterable[str]) -> bool:
    """Whether a line holds both words, starts a record with the first, or writes such a record."""
    first, second = map(re.escape, field)
    for line in lines:
        if re.search(rf"\b(?:echo|printf?)\b[^|]*{first}[\"']?[$%{{]", line):
            return True
        if re.search(rf"{first}{second}|^{first}.*\|", line) and not re.search(_NOT_DATA, line):
            return True
    return False
