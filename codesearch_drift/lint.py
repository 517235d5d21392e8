"""The one way from searches to findings: detect every fault, decide its level, spell its fix."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import SEVERITIES, Settings
from codesearch_drift.core.text import UNKNOWN, clip
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.model.finding import Counts, Finding, Result
from codesearch_drift.model.search import MAX_PATTERN_LENGTH, Search
from codesearch_drift.policy import decision, selection
from codesearch_drift.rules.case import Case


class Session(NamedTuple):
    """What holds for a whole run. `shows_lines` is off where no file's text may be passed on."""

    settings: Settings
    evidence_for: Callable[[Search], Evidence]
    shows_lines: bool = True
    progress: Progress | None = None
    # The notes that are shown without `--strict`.
    also_shown: tuple[str, ...] = ()
    # Threads pay while ripgrep runs, unless other workers keep the cores busy.
    on_threads: bool = True


def lint(searches: Sequence[Search], session: Session) -> list[Result]:
    """A result for each search, with all its findings; `policy.selection` picks among them."""
    progress = session.progress or Progress()
    progress.total += len(searches)

    def judge(search: Search) -> Result:
        progress.advance()
        return _judge(Case(search, session.evidence_for(search), session.settings), session)

    places: dict[object, list[Result]] = {}
    for at, (search, result) in enumerate(
        zip(searches, (parallel_map if session.on_threads else map)(judge, searches), strict=True)
    ):
        place = at if search.is_query else (id(result.source), result.span, result.tool)
        places.setdefault(place, []).append(result)
    return [min(results, key=_gravity) for results in places.values()]


def _gravity(result: Result) -> tuple[int, bool]:
    """Of the results for each of a search's values, the gravest stands for all."""
    shown = [finding.rank for finding in result.findings if not finding.hidden]
    return min(shown, default=len(SEVERITIES)), not result.incomplete


def _judge(case: Case, session: Session) -> Result:
    search, evidence, settings = case
    refusal = _cannot_be_given(search)
    decided = [] if refusal else decision.findings(case)
    findings: list[Finding] = []
    for fault, finding in decided:
        finding = selection.configured(finding, settings)
        if search.context.environment.one_of_several and search.known and fault.span:
            finding = finding._replace(
                message=f"{finding.message} (when the pattern is `{clip(search.pattern, 80)}`)"
            )
        if finding.code in session.also_shown and selection.is_on(finding.code, settings):
            finding = finding._replace(hidden=False)
        if not finding.hidden:
            # A query has only one pair of readings, so their lines are shown once.
            shown = search.is_query and any(each.examples for each in findings)
            from codesearch_drift.fix.proposal import with_fixes

            finding = with_fixes(finding, fault, case, session.shows_lines and not shown)
        findings.append(finding)
    compared = next((finding.comparison for finding in findings if finding.comparison), None)
    counts = evidence.counts() or (compared.counts if compared else Counts())
    incomplete = refusal or evidence.failure or _unknown_pattern(search)
    if any(finding.severity != "note" for finding in findings) and not evidence.failure:
        incomplete = ""
    source = search.context.file.source
    result = Result(source, search.span, search.tool.name, search.pattern, counts, (*findings,))
    offending = evidence.offending() if search.query.is_guard else None
    return result._replace(incomplete=incomplete, query=search.query, offending=offending)


def _cannot_be_given(search: Search) -> str:
    if any(len(word.value) > MAX_PATTERN_LENGTH for word in search.patterns):
        return f"the pattern is over {MAX_PATTERN_LENGTH:,} characters long"
    text = "".join(word.value for word in (*search.patterns, *search.paths, *search.values))
    if not text.isprintable() and re.search("[\0\ud801-\udc7f\udd00-\udfff]", text):
        return "it holds a NUL or half of a character, which no program can be given"
    return ""


def _unknown_pattern(search: Search) -> str:
    if search.has("--file"):
        return "its patterns come from a file"
    for word in search.patterns:
        for at in (at for at, char in enumerate(word.value) if char == UNKNOWN):
            # The rules judge a value by its shape. Under -F, no value can be misread.
            if search.dialect == "fixed" or search.shape_at(word, at):
                continue
            span = search.text.span(*word.spans[at])
            origin = search.context.file.source.text[slice(*span)][:60]
            return f"the pattern comes from `{origin}`, whose value is unknown"
    return "" if search.patterns or search.misuses else "it has no pattern"
