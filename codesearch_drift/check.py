"""Running the rules, and applying the settings that choose among their findings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from codesearch_drift import rules
from codesearch_drift.config import Settings
from codesearch_drift.model import MAX_PATTERN_LENGTH, Counts, Evidence, Finding, Query, Result

if TYPE_CHECKING:
    from codesearch_drift.engine.probe import Probe
    from codesearch_drift.tools.command import Command


def load_rules() -> None:
    """Import the rules ahead of their first use."""
    _checks("check_query")


@cache
def _checks(kind: str) -> list[Callable[..., Iterable[Finding]]]:
    modules = map(rules.module, rules.NAMES)
    return [getattr(module, kind) for module in modules if hasattr(module, kind)]


def query_findings(query: Query, evidence: Evidence, settings: Settings) -> tuple[Finding, ...]:
    """What the rules say of a query. One that cannot run gets no other finding."""
    found: list[Finding] = []
    for check in _checks("check_query"):
        found += check(query, evidence, settings)
        if found and found[0].rule == "SYNTAX":
            break
    return chosen(found, settings)


def judge(command: Command, probe: Probe, settings: Settings) -> tuple[Result, str]:
    """All that the rules say of a command, and why it could not be checked in full, if so."""
    # At the top, it would load before an audit starts ripgrep, and not while that runs.
    from codesearch_drift.rules.for_commands import in_context

    found: list[Finding] = []
    refusal = _refusal(command)
    for check in () if refusal else _checks("check_command"):
        found += check(command, probe, settings)
        if any(finding.fatal and enabled(finding.rule, settings) for finding in found):
            break
    found = [in_context(finding, command) for finding in found]
    serious = [finding for finding in found if finding.severity != "note"]
    # A pattern that the shell has spoiled would only give the same fault another name.
    spoiled = any(f.rule == "QUOTING" and f.severity == "error" for f in serious)
    found = [f for f in serious if not spoiled or f.rule != "MISSING_F"] or found
    for check in _checks("check_findings"):
        found += check(command, found)
    effect = next((finding.effect for finding in found if finding.effect), None)
    counts = effect.counts if effect else Counts()
    result = Result(
        command.origin.source, command.span, command.tool, command.pattern, counts, (*found,)
    )
    if refusal:
        return result, refusal
    if command.has("--file"):
        return result, "its patterns come from a file"
    if not command.known and not serious:
        return result._replace(findings=()), "the pattern's value is not in sight"
    return result, probe.trouble


def _refusal(command: Command) -> str:
    if any(len(word.value) > MAX_PATTERN_LENGTH for word in command.patterns):
        return f"the pattern is over {MAX_PATTERN_LENGTH:,} characters long"
    text = "".join(word.value for word in (*command.patterns, *command.paths, *command.values))
    if not text.isprintable() and re.search("[\0\ud801-\udc7f\udd00-\udfff]", text):
        return "it holds a NUL or half of a character, which no program can be given"
    return ""


def enabled(rule: str, settings: Settings) -> bool:
    """Whether --select and --ignore leave a rule on."""
    return rule not in settings.ignore and (not settings.select or rule in settings.select)


def chosen(findings: Iterable[Finding], settings: Settings) -> tuple[Finding, ...]:
    """The findings to show, at their configured severity. A rule's own notes need --strict."""
    return tuple(
        finding._replace(severity=settings.severity.get(finding.rule, finding.severity))
        if finding.severity != "note"
        else finding
        for finding in findings
        if enabled(finding.rule, settings) and (settings.strict or finding.severity != "note")
    )
