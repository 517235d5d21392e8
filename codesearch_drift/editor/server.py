"""The server's messages. Each text is judged on a thread, and a newer text stops the older run."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from codesearch_drift import __version__, rules
from codesearch_drift.core import process
from codesearch_drift.core.settings import NAME, Settings
from codesearch_drift.core.text import Source
from codesearch_drift.editor import diagnostics
from codesearch_drift.editor.actions import FIX_ALL, Actions
from codesearch_drift.editor.buffers import Buffers, Judged
from codesearch_drift.model.finding import Finding, Result
from codesearch_drift.model.report import NotChecked

# Every query is run on the whole tree, so a query file waits for a pause in the typing.
_QUERY_FILE_PAUSE = 0.25
_ACTION_KINDS = [types.CodeActionKind.QuickFix.value, FIX_ALL]


class _Run(NamedTuple):
    task: asyncio.Task[Judged]
    programs: process.Group


class _Documents:
    """The latest run for each open file."""

    def __init__(self, server: LanguageServer, buffers: Buffers) -> None:
        self._server, self.buffers = server, buffers
        self._runs: dict[str, _Run] = {}

    def width(self, text: str) -> int:
        return int(self._server.workspace.position_codec.client_num_units(text))

    def start(self, uri: str) -> None:
        self.stop(uri)
        if uri.startswith("file:") and (path := to_fs_path(uri)):
            programs = process.Group()
            self._runs[uri] = _Run(asyncio.create_task(self._run(uri, path, programs)), programs)

    def stop(self, uri: str) -> None:
        if run := self._runs.pop(uri, None):
            run.task.cancel()
            run.programs.stop()

    def restart_all(self) -> None:
        self.buffers.forget()
        for uri in [*self._runs]:
            self.start(uri)

    async def _run(self, uri: str, path: str, programs: process.Group) -> Judged:
        process.group.set(programs)
        document = self._server.workspace.get_text_document(uri)
        text, version = document.source, document.version
        if self.buffers.is_query_file(path):
            await asyncio.sleep(_QUERY_FILE_PAUSE)
        # On a large tree, what the text alone shows comes first.
        for hurry in (True, False):
            try:
                judged = await asyncio.to_thread(self.buffers.judge, path, text, hurry=hurry)
            except Exception as error:
                reason = f"internal error: {type(error).__name__}: {error}"
                judged = Judged(Source(path, text), [], [NotChecked(path, 1, reason, True)])
            self.publish(uri, [*diagnostics.of_buffer(judged, self.width)], version)
            if not judged.is_partial:
                break
        return judged

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        params = types.PublishDiagnosticsParams(uri, found, version=version)
        self._server.text_document_publish_diagnostics(params)

    async def judged(self, uri: str) -> Judged | None:
        """The findings for the text as it is now; None if it changes meanwhile."""
        if run := self._runs.get(uri):
            await asyncio.wait([run.task])
        return run.task.result() if run and self._runs.get(uri) is run else None

    def findings_at(self, judged: Judged, where: types.Range) -> Iterator[tuple[Result, Finding]]:
        """Those of the searches that touch a range."""
        for result in judged.results:
            for finding in result.findings:
                ends = (*result.span, *(finding.span or ()))
                own = diagnostics.range_of(result.source, (min(ends), max(ends)), self.width)
                if own.start <= where.end and where.start <= own.end:
                    yield result, finding


def build(settings_for: Callable[[str], Settings]) -> LanguageServer:
    """Whole texts are sent, since pygls counts lines otherwise than editors do in an edit."""
    server = LanguageServer(NAME, __version__, types.TextDocumentSyncKind.Full)
    documents = _Documents(server, Buffers(settings_for))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        documents.buffers.forget()
        documents.start(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        documents.start(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(_: types.DidSaveTextDocumentParams) -> None:
        documents.restart_all()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        documents.stop(params.text_document.uri)
        documents.publish(params.text_document.uri, [])

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        judged = await documents.judged(params.text_document.uri)
        where = types.Range(params.position, params.position)
        codes = {f.code: None for _, f in documents.findings_at(judged, where)} if judged else {}
        pages = "\n\n".join(f"## {code}\n\n{rules.page(code)}" for code in codes)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, pages)) if codes else None

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_ACTION_KINDS))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, asked = params.text_document.uri, params.context.only
        if not (judged := await documents.judged(uri)):
            return []
        actions = Actions(uri, judged, documents.buffers, documents.width)
        quick, whole = (not asked or any(map(kind.startswith, asked)) for kind in _ACTION_KINDS)

        def offered() -> list[types.CodeAction]:
            found = documents.findings_at(judged, params.range) if quick else ()
            fixes = [action for each in found for action in actions.for_finding(*each)]
            return [*fixes, *(actions.fix_all() if whole else ())]

        return await asyncio.to_thread(offered)

    return server
