"""Ignore comments."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from codesearch_drift import rules
from codesearch_drift.model import Counts, Finding, Result
from codesearch_drift.rules.unused_ignore import unused
from codesearch_drift.text import Source

_COMMENT = (
    r"(?<!\S)(?:#|<!--|//|\{/\*)[ \t]*codesearch-drift:[ \t]*ignore(-file)?(?:\[([^\]\n]*)\])?"
)
# What may stand between a comment and its command: other comments, the start of a code block,
# a YAML key, a Make target, or earlier lines of the same command.
_LEADS_UP = r"\s*(?:|@?#.*|<!--.*|```.*|~~~.*|(?:- +)?[^\s'\"]+:(?:\s.*)?|.*[\\|]|.*&&)\s*"


def apply(
    source: Source, results: Sequence[Result], skipped: Sequence[int], off: Sequence[str]
) -> list[Result]:
    """The results without their ignored findings, and one more for each unused comment.

    `skipped` are the offsets of searches that were not checked, and `off` the rules not run.
    """
    results = list(results)
    starts = sorted([*(result.span[0] for result in results), *skipped])
    places = {result.span[0]: at for at, result in enumerate(results)}
    complaints = []
    for comment in re.finditer(_COMMENT, source.text):
        line = source.line_span(comment.start())
        if source.text.count("`", line[0], comment.start()) % 2:
            continue
        names = [name.upper() for name in re.findall(r"[^\s,]+", comment[2] or "")]
        covered = starts if comment[1] else list(_covered(source, comment.start(), starts))
        used = set(off) if all(start in places for start in covered) else set(rules.NAMES)
        for at in (places[start] for start in covered if start in places):
            results[at], silenced = _without(results[at], names)
            used |= silenced
        if idle := [name for name in names if name not in used] if names else [""]:
            finding = unused(idle, comment.span())
            complaints.append(Result(source, comment.span(), "comment", "", Counts(), (finding,)))
    return [*results, *complaints]


def _without(result: Result, names: list[str]) -> tuple[Result, set[str]]:
    kept: list[Finding] = [finding for finding in result.findings if finding.rule not in names]
    silenced = {finding.rule for finding in result.findings} & set(names)
    if not any(finding.fatal for finding in kept):
        kept = [finding for finding in kept if finding.rule != "SWALLOWED"]
    return result._replace(findings=tuple(kept)), silenced


def _covered(source: Source, comment: int, starts: list[int]) -> Iterator[int]:
    """The searches on the comment's own line, else those of the next command."""
    left, right = source.line_span(comment)
    first, after = bisect_left(starts, left), bisect_left(starts, comment)
    if first < after:
        yield from starts[first:after]
        return
    if after == len(starts):
        return
    between = source.text[right : source.line_span(starts[after])[0]].splitlines()
    if not all(re.fullmatch(_LEADS_UP, line) for line in between):
        return
    end = re.compile(r"(?<![\\|\r])\r?\n|\Z").search(source.text, starts[after])
    yield from starts[after : bisect_left(starts, end.start() if end else 0)]
