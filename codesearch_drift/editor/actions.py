"""What an editor offers at a finding: its fixes, and a comment that ignores it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from codesearch_drift.checks import scan
from codesearch_drift.core.settings import NAME
from codesearch_drift.core.text import Edit, clip, printable
from codesearch_drift.editor import diagnostics, ignoring
from codesearch_drift.editor.buffers import Buffers, Judged
from codesearch_drift.fix.apply import changes
from codesearch_drift.model.finding import Finding, Result

FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.{NAME}"
_TITLE_WIDTH = 80


class Actions:
    """The actions for one text."""

    def __init__(
        self, uri: str, judged: Judged, buffers: Buffers, width: diagnostics.Width
    ) -> None:
        self._uri, self._judged, self._buffers, self._width = uri, judged, buffers, width
        self._survives = None if judged.is_query_file else scan.survives

    def _edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        spelled = [
            types.TextEdit(
                diagnostics.range_of(self._judged.source, (start, end), self._width), text
            )
            for start, end, text in sorted(edits)
        ]
        return types.WorkspaceEdit(changes={self._uri: spelled})

    def for_finding(self, result: Result, finding: Finding) -> Iterator[types.CodeAction]:
        """A fix that may change what the search finds says so, and is never the preferred one."""
        about = [diagnostics.of_finding(result, finding, self._width)]
        kind = types.CodeActionKind.QuickFix
        for fix in (each for each in finding.fixes if each.edits):
            alone = result._replace(findings=(finding._replace(fixes=(fix,)),))
            if not self._survives or self._survives(result.source, [alone]):
                caution = "" if fix.safe else " (may change what it finds)"
                title = f"Use {clip(printable(fix.text), _TITLE_WIDTH)}{caution}"
                yield types.CodeAction(title, kind, about, fix.safe, edit=self._edit(fix.edits))
        # A query has no such comment, and a comment's own finding is mended by taking it out.
        if not self._judged.is_query_file and not result.is_comment:
            if edit := ignoring.comment_for(self._buffers, self._judged, result, finding.code):
                title = f"Ignore this finding ({finding.code})"
                yield types.CodeAction(title, kind, about, edit=self._edit([edit]))

    def fix_all(self) -> Sequence[types.CodeAction]:
        """Every safe fix at once, as `--fix` makes them."""
        return [
            types.CodeAction("Apply the safe fixes", FIX_ALL, edit=self._edit(change.edits))
            for change in changes(self._judged.results, self._survives, unsafe=False)
        ]
