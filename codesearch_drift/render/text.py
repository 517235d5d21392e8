"""The report for people."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator

from click import style

from codesearch_drift.core.text import clip, printable
from codesearch_drift.model.finding import Finding, Result
from codesearch_drift.model.report import Report
from codesearch_drift.render import wording

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_SOURCE_WIDTH = 160
_EXAMPLE_WIDTH = 120
# After so many queries with one kind of fault, the others get a line each.
_MAX_BLOCKS = 10


def render(report: Report) -> Iterator[str]:
    """Each flagged search once, then the summary. Colour is stripped later where unwanted."""
    fixable = {True: 0, False: 0}
    blocks: Counter[str] = Counter()
    brief, rows = [], []
    for result in report:
        if report.list_counts and not result.is_comment:
            rows.append(_row(result))
        if result.findings:
            blocks[code := result.findings[0].code] += 1
            repeats = blocks[code] > _MAX_BLOCKS and report.noun[0] == "query"
            if repeats and not any(finding.forbids for finding in result.findings):
                brief.append(_one_line(result))
            else:
                yield "\n".join(_block(result)) + "\n\n"
        if result.source.editable and len(result.fixes) == 1 and result.fixes[0].edits:
            fixable[result.fixes[0].safe] += 1
    if brief:
        yield "\n".join([style("More of the same:", bold=True), *brief]) + "\n\n"
    if rows:
        yield "\n".join(_table(rows)) + "\n\n"
    yield from wording.not_checked(report)
    for passage in report.passages:
        yield printable(passage) + "\n"
    for safe, option in ((True, "--fix"), (False, "--fix --unsafe-fixes")):
        if fixable[safe]:
            report.remarks.append(f"{fixable[safe]:,} fixable with {option}")
    yield style(printable(wording.summary(report)), bold=True) + "\n"


def _one_line(result: Result) -> str:
    place = printable(f"{result.source.path}:{result.line}:")
    fixes = "".join(f"  fix: {fix.text}" for fix in result.fixes[:1])
    return f"{place} {_heading(result.findings[0], bold=False)}{printable(fixes)}"


def _row(result: Result) -> list[str]:
    query, (regex, literal, _, _) = result.query, result.counts
    lines = literal if query.declared == "fixed" else regex
    wanted = (
        f"max:{query.limit}"
        if query.most
        else f"expect:{query.expect}" * (query.expect is not None)
    )
    numbers = (result.offending if query.is_guard else lines, regex, literal)
    state = result.findings[0].severity if result.findings else "ok"
    name = printable(clip(query.name or result.pattern, 60))
    return [
        str(result.line),
        *("-" if n is None else f"{n:,}" for n in numbers),
        wanted,
        state,
        name,
    ]


def _table(rows: list[list[str]]) -> Iterator[str]:
    rows = [["line", "found", "as regex", "as literal", "wanted", "result", "query"], *rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *cells, name in rows:
        yield "  ".join([*map(str.rjust, cells, widths), name])


def _block(result: Result) -> Iterator[str]:
    first = result.findings[0]
    start, end = first.span or result.span
    line, column = result.source.locate(start)
    gutter = " " * len(str(line))
    yield _heading(first)
    yield f"{gutter}{_dim('-->')} {printable(result.source.path)}:{line}:{column}"
    left, right = result.source.line_span(start)
    before, marked, after = (
        printable(result.source.text[a:b].replace("\t", " "))
        for a, b in ((left, start), (start, min(end, right)), (min(end, right), right))
    )
    before = clip(before.lstrip(), _SOURCE_WIDTH // 2, len(before))
    marked = clip(marked, _SOURCE_WIDTH)
    yield f"{_dim(f'{line} |')} {before}{marked}{clip(after, _SOURCE_WIDTH // 2)}"
    if first.span:
        carets = f"{'^' * max(_width(marked), 1)} {printable(first.label)}".rstrip()
        colour = _COLOURS[first.severity]
        yield f"{gutter} {_dim('|')} {' ' * _width(before)}{style(carets, fg=colour, bold=True)}"
    if not first.forbids and (counts := wording.counts(result)):
        yield f"{gutter} {_dim('=')} {counts}"
    for finding in result.findings:
        for example in finding.examples:
            text = clip(example.text.strip().replace("\t", " "), _EXAMPLE_WIDTH)
            place = printable(f"{example.path}:{example.line}:")
            kind = wording.kind(example, finding)
            yield f"{gutter}   {kind:<6} {style(place, fg='magenta')} {printable(text)}"
    for finding in result.findings:
        if finding is not first:
            yield f"{gutter} {_dim('=')} {_heading(finding, bold=False)}"
        if finding.witness:
            yield f"{gutter} {_dim('=')} {printable(wording.witness(finding))}"
        if finding.lowered:
            yield f"{gutter} {_dim('=')} {printable(wording.lowered(finding))}"
    for at, fix in enumerate(result.fixes):
        label = style(" or:" if at else "fix:", fg="green", bold=True)
        yield f"{gutter} {label} {printable(fix.text)}"


def _heading(finding: Finding, *, bold: bool = True) -> str:
    name = style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=bold)
    return (
        name
        + style(f": {printable(finding.message)}", bold=bold)
        + style(f" [{finding.code}]", dim=True)
    )


def _dim(text: str) -> str:
    return style(text, fg="blue", bold=True)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(bool(unicodedata.combining(char)) for char in text)
