"""The one way from searches to findings: detect every fault, decide its level, spell its fix."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from codesearch_drift import rules
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import SEVERITIES, Settings
from codesearch_drift.core.text import UNKNOWN, clip
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.model.fault import Fault, Repair
from codesearch_drift.model.finding import Counts, Finding, Result
from codesearch_drift.model.search import MAX_PATTERN_LENGTH, Reading, Search
from codesearch_drift.policy import levels, selection
from codesearch_drift.rules.case import Case, traits
from codesearch_drift.shell.words import Word

_SWALLOWED = "failure-read-as-no-match"
# The faults that a pattern alone shows, and that a fix must not leave behind.
_OF_THE_PATTERN = ("DIALECT", "MISSING_F")
_OF_A_SOUND_QUERY = ("finds-nothing", "ratchet-can-tighten")
_BEFORE_EMPTY = tuple(group for group in rules.GROUPS if group != "EMPTY")
_MAX_FURTHER_REPAIRS = 4
_MAX_HINTS = 2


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
    shown = [_rank(finding) for finding in result.findings if not finding.hidden]
    return min(shown, default=len(SEVERITIES)), not result.incomplete


def _judge(case: Case, session: Session) -> Result:
    search, evidence, settings = case
    refusal = _cannot_be_given(search)
    decided = [] if refusal else _decided(case)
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
            finding = _explained(finding, fault, case, session.shows_lines and not shown)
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


def _faults(case: Case, groups: Sequence[str]) -> Iterator[tuple[str, Fault]]:
    patterns = case.patterns
    for code in rules.codes_for(traits(case.search)):
        if rules.GROUP_OF[code] in groups:
            rule = rules.module(code)
            found = (
                rule.check(case)
                if hasattr(rule, "check")
                else (f for p in patterns for f in rule.check_pattern(p))
            )
            yield from ((code, fault) for fault in found)


def _decided(case: Case) -> list[tuple[Fault, Finding]]:
    """Every fault at its level. Of two at one place of a command, the graver stands for both."""
    found: dict[object, tuple[Fault, Finding]] = {}
    for code, fault in _faults(case, _BEFORE_EMPTY):
        finding = levels.finding(code, fault, *levels.decide(code, fault, case))
        place = fault.span[0] if fault.span and not case.search.is_query else (code, len(found))
        if place not in found or _rank(finding) < _rank(found[place][1]):
            found[place] = fault, finding
        if fault.garbles and (fault.fatal or finding.severity != "note"):
            break
    if _may_be_empty_by_mistake(case.search) and not any(
        _explains(*each, case) for each in found.values()
    ):
        for code, fault in islice(_faults(case, ("EMPTY",)), _MAX_HINTS):
            found[code] = fault, levels.finding(code, fault, *levels.decide(code, fault, case))
            if fault.basis != "hint":
                break
    decided = sorted(found.values(), key=lambda pair: _rank(pair[1]))
    if case.search.is_query and any(
        f.severity != "note" and f.code not in _OF_A_SOUND_QUERY for _, f in decided
    ):
        # Any other finding may explain why a query finds little or nothing.
        decided = [pair for pair in decided if pair[1].code not in _OF_A_SOUND_QUERY]
    for failure, cause in [pair for pair in decided if pair[0].fatal][:1]:
        for fault in rules.module(_SWALLOWED).after(failure, case):
            decided.append(
                (fault, levels.finding(_SWALLOWED, fault, cause.severity, cause.lowered))
            )
    return decided


def _explains(fault: Fault, finding: Finding, case: Case) -> bool:
    """Whether a fault would account for an empty result."""
    if finding.severity == "note":
        return False
    meant = fault.repairs[0].reading if fault.repairs else None
    return fault.fatal or fault.basis == "tree" or bool(meant and case.evidence.finds_any(meant))


def _may_be_empty_by_mistake(search: Search) -> bool:
    context = search.context
    had_lines = context.call.found_lines or context.outcome.kind not in ("", "empty", "unknown")
    is_plain = search.known and not search.has("--invert-match")
    return context.kind == "agent" and is_plain and not had_lines


def _rank(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity)


def _explained(finding: Finding, fault: Fault, case: Case, with_lines: bool) -> Finding:
    """The finding with its fixes, and with what the first of them would change on the tree."""
    from codesearch_drift.evidence.witness import witness
    from codesearch_drift.fix.spelling import fix_for

    search, evidence = case.search, case.evidence
    repairs = [each for repair in fault.repairs if (each := _finished(repair, case, fault.fatal))]
    if finding.severity == "note" and finding.lowered:
        # The exception says that the search may be right as it is.
        return finding
    finding = finding._replace(
        fixes=tuple(dict.fromkeys(fix_for(search, repair) for repair in repairs))
    )
    # A rule of EMPTY says itself what its repair finds.
    meant = repairs[0].reading if repairs and finding.rule != "EMPTY" else None
    if (meant := meant or (search.reading if search.is_query and fault.span else None)) and not (
        search.is_query and fault.examples
    ):
        examples = evidence.examples(meant) if with_lines else ()
        finding = finding._replace(
            comparison=evidence.compare(meant), examples=examples or finding.examples
        )
    if (
        meant
        and search.context.kind in ("script", "document")
        and not (fault.fatal or fault.witness)
    ):
        finding = finding._replace(witness=witness(evidence, meant))
    return finding


def _finished(repair: Repair, case: Case, cannot_run: bool) -> Repair | None:
    """A repair that also mends the pattern's other faults; None if the program would reject it."""
    if (reading := repair.reading) is None or repair.options is not None:
        return repair
    # A query that runs is mended only by declaring it.
    for _ in range(_MAX_FURTHER_REPAIRS if cannot_run or not case.search.is_query else 0):
        if not (further := _next_repair(reading, case)):
            break
        reading = further._replace(flags=(*reading.flags, *further.flags))
        repair = repair._replace(reading=reading, safe=False)
    # A value that is unknown is taken for a plain word.
    filled = tuple(text.replace(UNKNOWN, "x") for text in reading.patterns)
    return None if case.evidence.rejection(reading._replace(patterns=filled)) else repair


def _next_repair(reading: Reading, case: Case) -> Reading | None:
    search = case.search
    words = (
        Word.given(text)._replace(spans=((word.start, word.end),) * len(text))
        for text, word in zip(reading.patterns, search.patterns, strict=True)
    )
    context = search.context._replace(kind="script") if search.is_query else search.context
    search = search._replace(patterns=tuple(words), dialect=reading.dialect, context=context)
    repaired = Case(search, Evidence(search, case.evidence.timeout), case.settings)
    for code, fault in _faults(repaired, _OF_THE_PATTERN):
        if (
            len(fault.repairs) == 1
            and fault.basis == "command"
            and levels.decide(code, fault, repaired)[0] != "note"
        ):
            return fault.repairs[0].reading
    return None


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
