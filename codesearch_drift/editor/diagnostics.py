"""Findings in the protocol's terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types

from codesearch_drift.core.settings import NAME
from codesearch_drift.core.text import Source, Span, printable, unicode
from codesearch_drift.editor.buffers import Judged
from codesearch_drift.model.finding import Finding, Result
from codesearch_drift.render import wording

_LEVELS = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_MAX_RELATED = 50
# The length of a text in the editor's units: UTF-8 bytes, UTF-16 words or characters.
Width = Callable[[str], int]


def range_of(source: Source, span: Span, width: Width) -> types.Range:
    """Where a span is, for the editor."""

    def position(offset: int) -> types.Position:
        line = source.line(offset) - 1
        # An editor that sends a BOM counts it.
        start = source.line_span(offset)[0] if line else 0
        return types.Position(line, width(source.text[start:offset]))

    return types.Range(*map(position, span))


def of_finding(result: Result, finding: Finding, width: Width) -> types.Diagnostic:
    """The lines of the tree that prove it are its related places."""
    related = [
        types.DiagnosticRelatedInformation(
            types.Location(Path(example.path).absolute().as_uri(), _whole_line(example.line)),
            printable(f"{wording.kind(example, finding)}: {example.text.strip()}"),
        )
        for example in finding.examples[:_MAX_RELATED]
    ]
    return types.Diagnostic(
        range_of(result.source, finding.span or result.span, width),
        unicode(wording.sentence(result, finding)),
        severity=_LEVELS[finding.severity],
        code=finding.code,
        source=NAME,
        related_information=related or None,
    )


def of_buffer(judged: Judged, width: Width) -> Iterator[types.Diagnostic]:
    """What could not be checked is shown too, so that it never looks clean."""
    for result in judged.results:
        yield from (of_finding(result, finding, width) for finding in result.findings)
    for _, line, reason, broken in judged.not_checked:
        level = types.DiagnosticSeverity.Error if broken else types.DiagnosticSeverity.Hint
        message = f"not checked: {printable(reason)}"
        yield types.Diagnostic(_whole_line(line), message, severity=level, source=NAME)


def _whole_line(line: int) -> types.Range:
    return types.Range(types.Position(line - 1, 0), types.Position(line, 0))
