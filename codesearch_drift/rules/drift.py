"""The regex and the literal text find different lines.

A query gets this finding when it is undeclared, both readings find lines, and the stray lines
(regex only) plus the missed lines (literal only) are more than `drift-threshold` of the literal's.
The lines are compared, so equal counts do not hide it.

    shop.example                   # bad: also matches shop-example
    -F shop.example                # good

For a command it is a warning, given when text that is plainly meant literally matches wrong lines
in the command's own paths: a version, an address, a dotted name, `bytes | None`. A dot that
stands for a separator on purpose, as in `rate.limit`, is left alone.

    grep 2.0.3 HISTORY.md          # bad: matches build 20013
    grep -F 2.0.3 HISTORY.md       # good

The fix changes results, so it needs `--unsafe-fixes`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern import signs
from codesearch_drift.pattern.intent import intent, operators
from codesearch_drift.pattern.rewrite import replace
from codesearch_drift.pattern.tokens import Tokens
from codesearch_drift.rules.for_commands import Pattern, patterns, sure_signs
from codesearch_drift.rules.for_queries import undeclared
from codesearch_drift.shell.words import BARE_VARIABLE, ESCAPED, VARIABLE
from codesearch_drift.text import counted
from codesearch_drift.tools.command import Command


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    regex, literal, stray, missed = evidence.counts
    differing = (stray or 0) + (missed or 0)
    if query.undeclared and regex and literal and differing / literal > settings.drift_threshold:
        message = f"the regex and the literal text disagree on {counted(differing, 'line')}"
        yield undeclared("DRIFT", message, query, evidence)


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    for pattern in (
        patterns(command)
        if command.dialect != "fixed" and command.known and probe.measurable
        else ()
    ):
        if sure_signs(pattern) or ESCAPED in pattern.word.quoting:
            continue
        dots = signs.bare_dots(pattern.text, command.dialect)
        marks = operators(pattern.text, command.dialect)
        others = [token for token in marks if token.kind != "any"]
        spaced = len(others) == 1 and re.search(r"\S \| \S", pattern.text)
        all_text = bool(others) and bool(spaced or intent(pattern.text, command.dialect) == "text")
        if not (suspects := marks if all_text else dots):
            continue
        message = f"`{(others if all_text else dots)[0].text}` is an operator, so wrong lines match"
        token, meant = (others if all_text else dots)[0], pattern.literally(suspects)
        found = pattern.finding(probe, "DRIFT", message, token, meant, "warning")
        effect = found.effect
        if not effect or not effect.written:
            continue
        if effect.stray + effect.missed <= settings.drift_threshold * effect.meant:
            continue
        if all_text:
            # As a regex it may be just as meant, unless it misses its own text.
            if (
                effect.missed
                or (spaced and effect.meant)
                or (effect.meant and "/*" in pattern.text)
            ):
                yield found
        elif not effect.meant and _spans_a_range(pattern, probe):
            continue
        elif _surely_text(pattern, dots) or (effect.meant and _no_wildcard(pattern, dots, probe)):
            yield found


def _surely_text(pattern: Pattern, dots: Tokens) -> bool:
    """A version or an address, or a variable's value."""
    from_variable = any(pattern.word.quoting[dot.start] in VARIABLE + BARE_VARIABLE for dot in dots)
    plain = from_variable and intent(pattern.text, pattern.command.dialect) == "text"
    return plain or bool(re.search(r"\d\.\d", pattern.text))


def _spans_a_range(pattern: Pattern, probe: Probe) -> bool:
    """`2.4 lines`, where the dot saves typing the en dash of a range."""
    number = re.search(r"(?<![\d.])(\d+)\.(\d+)(?![\d.])", pattern.text)
    found = probe.found(pattern.command.reading)
    if number is None or found is None:
        return False
    ranges = [f"{number[1]}{dash}{number[2]}".encode() for dash in "–—"]
    return any(each in line for line in found.lines.values() for each in ranges)


def _no_wildcard(pattern: Pattern, dots: Tokens, probe: Probe) -> bool:
    """People write a dot for "any separator" in loose searches, and never for a letter."""
    command = pattern.command
    loose = command.has("--ignore-case") or intent(pattern.text, command.dialect) != "text"
    if not loose:
        return True
    separators = replace(pattern.text, ((dot, "[^[:alnum:]]") for dot in dots))
    effect = probe.effect(pattern.instead(separators))
    return bool(effect and effect.stray > effect.meant)
