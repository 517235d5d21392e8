"""Phrases that several formats share."""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.core.text import clip, counted, printable
from codesearch_drift.model.finding import Example, Finding, Result
from codesearch_drift.model.report import Report

_WIDTH = 700


def counts(result: Result) -> str:
    """Both counts, as far as they were measured."""
    regex, literal, stray, missed = result.counts
    readings = (("as regex", regex), ("as literal", literal))
    compared = next((finding.comparison for finding in result.findings if finding.comparison), None)
    if compared and not compared.literal:
        readings = (("as written", compared.written), ("as meant", compared.meant))
    text = "; ".join(f"{name}: {counted(n, 'line')}" for name, n in readings if n is not None)
    return text + (f" ({stray:,} stray, {missed:,} missed)" if stray or missed else "")


def kind(example: Example, finding: Finding) -> str:
    """What is the matter with an example line."""
    if finding.forbids or finding.rule == "VOLUME":
        return "found"
    return "missed" if example.reading in ("literal", "meant") else "stray"


def witness(finding: Finding) -> str:
    """The line that proves a finding; or ""."""
    if not finding.witness:
        return ""
    line, matches = finding.witness
    return f"witness: the line `{clip(line, 120)}` {'matches too' if matches else 'does not match'}"


def lowered(finding: Finding) -> str:
    """Which exception lowered a finding, and why; or ""."""
    return (
        f"lowered by {finding.lowered.exception}: {finding.lowered.reason}"
        if finding.lowered
        else ""
    )


def sentence(result: Result, finding: Finding) -> str:
    """A finding with its counts and fixes, for formats that have room for one message."""
    sentences = [finding.message, counts(result).capitalize()]
    sentences.append(witness(finding).replace("witness", "Witness", 1))
    sentences.append(lowered(finding).replace("lowered", "Lowered", 1))
    if fixes := finding.fixes or result.fixes:
        sentences.append("Fix: " + "  or:  ".join(fix.text for fix in fixes))
    *others, last = filter(None, sentences)
    return " ".join([*(each.removesuffix(".") + "." for each in others), last])


def remark(result: Result, *, several: bool = False) -> str:
    """For an agent: the first finding, and the corrected call. `several` searches share a call."""
    subject = f"In the search for `{clip(result.pattern, 60)}`, " if several else ""
    numbers = counts(result).partition(" (")[0]
    said = f"{subject}{clip(result.findings[0].message, _WIDTH)}{f' ({numbers})' * bool(numbers)}."
    fixes = " or ".join(fix.text for fix in result.fixes if len(fix.text) < _WIDTH)
    return printable(f"{said} Use: {fixes}" if fixes else said)


def forbidden(result: Result, example: Example) -> str:
    """What to say at a line that a guard forbids."""
    query, place = result.query, f"{result.source.path}:{result.line}"
    rule = f"allows at most {counted(query.limit, 'line')} with" if query.most else "forbids"
    text = f"{query.name or 'A guard'} ({place}) {rule} `{clip(result.pattern, 100)}`"
    return f"{query.message} {text}".lstrip() + f". Found: {example.text.strip()}"


def not_checked(report: Report) -> Iterator[str]:
    """A line for each broken input, and on request for each search that was not judged."""
    for path, line, reason, broken in report.not_checked:
        if broken or report.list_not_checked:
            yield printable(f"not checked: {path}:{line}: {reason}") + "\n"


def closing_lines(report: Report) -> Iterator[str]:
    """What a short format says after its findings."""
    yield from not_checked(report)
    yield printable(summary(report)) + "\n"


def summary(report: Report) -> str:
    """The last line."""
    searches = counted(report.searches - report.comments, *report.noun)
    if report.flagged:
        comments = f" and {counted(report.comments, 'ignore comment')}" * bool(report.comments)
        head = f"{report.flagged - report.comments:,} of {searches}{comments} flagged"
    else:
        head = f"No findings in {searches}"
    skipped = [f"{len(report.not_checked) + report.not_listed:,} not checked"] * bool(
        report.not_checked
    )
    return "; ".join([head, *skipped, *report.remarks]) + "."
