r"""The pattern uses the operators of another regex dialect.

In basic grep `|`, `+`, `?`, `(` and `{` are plain characters, and a backslash makes them
operators. In `grep -E` and ripgrep it is the other way round. grep knows `\d`, `\t` and
lookaround only with `-P`, and inside its brackets a backslash escapes nothing. Under `-F`
nothing is an operator.

    grep 'open|close' src/*.c       # bad: searches for the text open|close
    grep -E 'open|close' src/*.c    # good
    rg 'open\|close'                # bad: the same, the other way round
    grep 'Date\(\)' app.js          # bad: an empty group, so any Date matches
    grep -E 'line \d+' log          # bad: searches for "line d"
    grep -E 'line [0-9]+' log       # good
    grep -E '[a-z\-_]+' names       # bad: \-_ is a range, so no hyphen matches
    grep -E '[a-z_-]+' names        # good

A query gets this finding when it finds nothing, but would as basic grep reads it. A command gets
it from its grammar alone. A regex under `-F` is a warning, since people do search for the text of
regexes. A slip that loses few lines or none is a note, unless the files show that it does harm:
`[ \t]`, `\r?`, `[tar|zip]`, `^name\(\)` under `-q`, and most lazy repeats.

A bar is taken as text if it is at an edge, doubled or between spaces, or if the same file holds
that very text elsewhere. Scripts often test for a record such as `name|state`. So where `-q` or
`-c` asks about a pipe or a variable path, the finding is a warning, and only if the repository
writes no such text.

The fix changes results, so it needs `--unsafe-fixes`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Dialect, Evidence, Finding, Query
from codesearch_drift.pattern import foreign, mismatch
from codesearch_drift.pattern.intent import deliberate, is_word
from codesearch_drift.pattern.rewrite import escape, replace
from codesearch_drift.pattern.signs import plainly_text
from codesearch_drift.pattern.tokens import Tokens, branches, tokenize
from codesearch_drift.queries import rewrite
from codesearch_drift.rules import harm, own_text
from codesearch_drift.rules.for_commands import ALLOWS_EMPTY, Pattern, patterns, recorded
from codesearch_drift.rules.for_queries import at_token
from codesearch_drift.text import counted
from codesearch_drift.tools import correct
from codesearch_drift.tools.command import Command

_PLAINLY_REGEX = r"\^[A-Za-z/#][\w /:=#.-]*\$?|[\w -]+(?:\\\||\.\*)[\w -]+|[\w-]*\\\.\w+\$"


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if evidence.lines or not evidence.lines_as_basic:
        return
    token = foreign.basic_operators(query.pattern, "rust")[0]
    message = (
        f"finds nothing, because `{token.text}` is an operator only in basic grep; "
        f"read that way it finds {counted(evidence.lines_as_basic, 'line')}"
    )
    fix = rewrite(query, "-E", foreign.as_basic_meant(query.pattern, "rust"), safe=False)
    yield at_token(Finding("DIALECT", message, fixes=(fix,)), query, token)


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    for pattern in patterns(command):
        if command.origin.may_fall_back and (fallen := _fell_back(pattern, probe)):
            yield fallen
            continue
        if command.dialect == "fixed":
            yield from _regex_under_fixed(pattern, probe)
            continue
        shown, ugrep = command.has("--only-matching"), _may_be_ugrep(command)
        found = mismatch.find(pattern.text, command.dialect, shows_matches=shown, ugrep=ugrep)
        if found and not _explained(pattern, found.kind, probe):
            meant = found.meant and pattern.instead(*found.meant)
            if meant and meant.dialect != command.dialect and len(command.patterns) > 1:
                others = (other.text for other in patterns(command) if other != pattern)
                meant = None if any(re.search(r"[|+?(){\\]", text) for text in others) else meant
            finding = pattern.finding(probe, "DIALECT", found.message, found.token, meant)
            if found.kind in ("lazy", "slight") or harm.finds_a_definition(command, pattern.text):
                yield harm.if_it_shows(finding)
            elif found.kind == "bar":
                yield from own_text.weigh(finding, pattern, probe)
            elif found.kind in ("armed", "empty", "class"):
                yield finding
            else:
                yield harm.unless_tested(finding, command)
        elif command.origin.in_table and (bar := _bar_escaped_for_table(pattern)):
            yield bar
        elif command.origin.kind == "agent" and not found:
            yield from _finds_in_other_dialect(pattern, probe)


def _fell_back(pattern: Pattern, probe: Probe) -> Finding | None:
    """The tool found nothing where ripgrep finds lines, and `grep -E` would explain that."""
    command, text = pattern.command, pattern.text
    if command.dialect == "fixed":
        portable: str | None = escape(text, "extended")
    else:
        cured = mismatch.cured(text, "extended")
        portable = cured[0] if cured and cured[1] != "perl" else None
    if portable == text or not (found := probe.found(command.reading)) or not found.lines:
        return None
    message = (
        f"found nothing, but ripgrep finds {counted(len(found.lines), 'line')}: "
        "the tool fell back to `grep -E`, which reads this pattern otherwise"
    )
    fixes = (
        [correct.to_reading(command, pattern.instead(portable, "rust"), safe=False)]
        if portable
        else []
    )
    return Finding("DIALECT", message, "warning", fixes=tuple(fixes))


def _finds_in_other_dialect(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """An agent's search runs on this very tree, so an empty result is evidence enough."""
    command, text = pattern.command, pattern.text
    basic = command.dialect == "basic"
    marks = ("|", "+", "?") if basic else (r"\|",)
    token = next((token for token in pattern.tokens if token.text in marks), None)
    if token is None or len(command.patterns) > 1 or re.search(r" \\?\| ", text):
        return
    other = text if basic else replace(text, ((t, "|") for t in pattern.tokens if t.text == r"\|"))
    written = probe.found(command.reading)
    if written and not written.lines and not plainly_text(other, "extended"):
        meant = pattern.instead(other, "extended" if basic else None)
        message = f"finds nothing, because `{token.text}` is a plain character here"
        found = pattern.finding(probe, "DIALECT", message, token, meant, "warning")
        if found.effect and found.effect.missed:
            yield found


def _explained(pattern: Pattern, kind: str, probe: Probe) -> bool:
    """Whether the command shows that the odd reading is the one that is meant."""
    command = pattern.command
    if kind in ("escape", "lazy"):
        return command.origin.other_grep and command.tool == "grep"
    if kind in ("set", "slight"):
        return _may_be_ugrep(command)
    if kind == "empty":
        return command.has(*ALLOWS_EMPTY)
    return kind == "bar" and own_text.bar_is_text(pattern, probe)


def _may_be_ugrep(command: Command) -> bool:
    """Only agents run it as `grep`. It also knows escapes inside brackets."""
    return command.origin.kind == "agent" and command.origin.other_grep and command.tool == "grep"


def _bar_escaped_for_table(pattern: Pattern) -> Finding | None:
    bar = next((token for token in pattern.tokens if token.text == "|"), None)
    if bar is None or bar.kind != "or":
        return None
    message = (
        r"right in the rendered table, but an agent reads the source, where `\|` is a plain bar"
    )
    return Finding("DIALECT", message, "note", pattern.span(bar.start, bar.end))


def _regex_under_fixed(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    command, text = pattern.command, pattern.text
    regex: Dialect = "rust" if command.tool == "rg" else "basic" if r"\|" in text else "extended"
    tokens = tokenize(text, regex)
    marks = deliberate(tokens) or (foreign.extended_operators(text) if "|" in text else [])
    if (
        not marks
        or len(command.patterns) > 1
        or not pattern.word.known
        or recorded(command, "found")
    ):
        return
    written = probe.found(command.reading)
    if written and written.lines:
        return
    message = f"-F makes `{marks[0].text}` plain text, though the pattern reads as a regex"
    meant = pattern.instead(text, regex)
    found = pattern.finding(probe, "DIALECT", message, marks[0], meant, "warning")
    # A guard is meant to find nothing, and a search for a regex's own text is fair.
    confirmed = found.effect and found.effect.missed and all(map(_says_something, branches(tokens)))
    plain = (
        written is None and command.around.input == "pipe" and re.fullmatch(_PLAINLY_REGEX, text)
    )
    if found.fixes and (confirmed or plain):
        yield found._replace(label="plain text under -F")


def _says_something(branch: Tokens) -> bool:
    """One letter, as in `s|a|b|g`, matches in any file, so its lines confirm nothing."""
    return sum(map(is_word, branch)) > 1
