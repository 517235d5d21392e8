"""From a fault's repairs to the fixes that are offered, with the proof of what they change."""

from codesearch_drift.core.text import UNKNOWN
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.evidence.witness import witness
from codesearch_drift.fix.spelling import fix_for
from codesearch_drift.model.fault import Fault, Repair
from codesearch_drift.model.finding import Finding
from codesearch_drift.model.search import Reading
from codesearch_drift.policy import levels
from codesearch_drift.rules import running
from codesearch_drift.rules.case import Case
from codesearch_drift.shell.words import Word

# The faults that a pattern alone shows, and that a fix must not leave behind.
_OF_THE_PATTERN = ("DIALECT", "MISSING_F")
_MAX_FURTHER_REPAIRS = 4


def with_fixes(finding: Finding, fault: Fault, case: Case, with_lines: bool) -> Finding:
    """The finding with its fixes, and with what the first of them would change on the tree."""

    search, evidence = case.search, case.evidence
    repairs = [each for repair in fault.repairs if (each := _finished(repair, case, fault.fatal))]
    if finding.severity == "note" and finding.lowered:
        # The exception says that the search may be right as it is.
        return finding
    finding = finding._replace(
        fixes=tuple(dict.fromkeys(fix_for(search, repair) for repair in repairs))
    )
    # A rule of EMPTY says itself what its repair finds.
    meant = fault.meant and repairs[0].reading if repairs and finding.rule != "EMPTY" else None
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
    if repair.options is not None or repair.paths is not None:
        return repair._replace(reading=repair.reading or _reading_that_finds(repair, case))
    if (reading := repair.reading) is None:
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


def _reading_that_finds(repair: Repair, case: Case) -> Reading | None:
    """If an agent's call would find nothing even in the right files, its pattern is at fault."""
    search = repair.applied(case.search)
    repaired = Case(search, case.evidence.about(search), case.settings)
    if search.form != "fields" or not (
        search.pattern.endswith(('"', "'")) or "\\" in search.pattern
    ):
        return None
    faults = running.faults(repaired, ("QUOTING", "DIALECT")) if repaired.finds_nothing else ()
    readings = (each.reading for _, fault in faults for each in fault.repairs if each.reading)
    return next((each for each in readings if repaired.evidence.finds_any(each)), None)


def _next_repair(reading: Reading, case: Case) -> Reading | None:
    search = case.search
    words = (
        Word.given(text)._replace(spans=((word.start, word.end),) * len(text))
        for text, word in zip(reading.patterns, search.patterns, strict=True)
    )
    context = search.context._replace(kind="script") if search.is_query else search.context
    search = search._replace(patterns=tuple(words), dialect=reading.dialect, context=context)
    repaired = Case(search, Evidence(search, case.evidence.timeout), case.settings)
    for code, fault in running.faults(repaired, _OF_THE_PATTERN):
        if (
            len(fault.repairs) == 1
            and fault.basis == "command"
            and levels.decide(code, fault, repaired)[0] != "note"
        ):
            return fault.meant
    return None
