"""Judging an editor's text as the file that it will be saved to."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from codesearch_drift import hosts
from codesearch_drift.checks import audit, known_findings
from codesearch_drift.checks.discover import root_of
from codesearch_drift.checks.scan import Scan
from codesearch_drift.core.errors import NOT_FINISHED, CheckError
from codesearch_drift.core.files import ancestors
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import Settings, settings_folder
from codesearch_drift.core.text import Source
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.model.finding import Result
from codesearch_drift.model.report import NotChecked

# Other programs change the tree too, so what was found there is trusted only so long.
_MEMORY_SECONDS = 30
_HURRIED_SECONDS = 0.025
_QUERY_FILE_NAMES = "queries*.txt"


class Judged(NamedTuple):
    """A text with its findings, and what kept any of it from being checked."""

    source: Source
    results: list[Result]
    not_checked: list[NotChecked]
    is_query_file: bool = False
    searches: int = 0
    # Some searches were not run on the tree, for lack of time.
    is_partial: bool = False


class Buffers:
    """Between keystrokes it remembers the settings, and what searches found in the tree."""

    def __init__(self, settings_for: Callable[[str], Settings]) -> None:
        self._load_settings = settings_for
        self.forget()

    def forget(self) -> None:
        """Files have changed."""
        self._settings, self._repositories = cache(self._load_settings), cache(Repository)
        self._since = time.monotonic()

    def judge(self, path: str, text: str, *, hurry: bool = False) -> Judged:
        """An error, as in the settings, becomes an entry of `not_checked`.

        In a `hurry`, a search that takes long on the tree is judged without it.
        """
        if time.monotonic() - self._since > _MEMORY_SECONDS:
            self.forget()
        source = Source(os.path.relpath(path), text)
        root = ""
        try:
            root = self._query_root(source.path)
            return self._audit(source, root) if root else self._scan(source, hurry)
        except CheckError as error:
            if not (root or hosts.kind_of(path, text) or _is_named_as_queries(path)):
                return Judged(source, [], [])
            return Judged(source, [], [_placed(source.path, str(each)) for each in error.args])

    def is_query_file(self, path: str) -> bool:
        """Whether the settings name a file as one, or its name does."""
        try:
            return bool(self._query_root(path))
        except CheckError:
            return False

    def _query_root(self, path: str) -> str:
        """The tree that a query file is for; "" for any other file."""
        folder = os.path.dirname(os.path.abspath(path))
        if os.path.realpath(path) in map(os.path.realpath, self._settings(folder).queries):
            return settings_folder(folder)
        return _existing(folder) if _is_named_as_queries(path) else ""

    def _scan(self, source: Source, hurry: bool) -> Judged:
        # Outside a repository only the file's own folder is evidence, wherever the editor started.
        folder = _existing(os.path.dirname(os.path.abspath(source.path)))
        root, texts = root_of(folder), {source.path: source.text.encode(errors="replace")}
        settings = self._settings(root)
        repository = self._repositories(root)
        repository = repository.in_a_hurry(_HURRIED_SECONDS) if hurry else repository
        scan = Scan(
            [folder], settings, Progress(), texts, unsaved=True, repositories=lambda _: repository
        )
        report = known_findings.report_on(scan, root)
        late = [each for each in report.not_checked if hurry and NOT_FINISHED in each.reason]
        shown = [
            each
            for each in report.not_checked
            if (each.broken or settings.strict) and each not in late
        ]
        flagged = [each for each in report.results if each.findings]
        return Judged(source, flagged, shown, searches=len(scan.results), is_partial=bool(late))

    def _audit(self, source: Source, root: str) -> Judged:
        if not re.search(r"(?m)^\s*[^\s#]", source.text):
            return Judged(source, [], [], is_query_file=True)
        settings = self._settings(root)
        request = audit.Request(root, [source.path], cache=True, unsaved={source.path: source.text})
        others = [
            each
            for each in settings.queries
            if os.path.realpath(each) != os.path.realpath(source.path)
        ]
        report = audit.audit(request._replace(files=[source.path, *others]), settings, Progress())
        own = [each for each in report.results if each.source.path == source.path and each.findings]
        skipped = [each for each in report.not_checked if each.path == source.path]
        return Judged(source, own, skipped, is_query_file=True)


def _is_named_as_queries(path: str) -> bool:
    return fnmatchcase(os.path.basename(path), _QUERY_FILE_NAMES)


def _existing(folder: str) -> str:
    """A new file's folder may not be there yet."""
    return next(filter(os.path.isdir, ancestors(folder)))


def _placed(path: str, message: str) -> NotChecked:
    """An error at the line that it names, if that is in this file; else at the first."""
    found = re.match(rf"{re.escape(path)}:(\d+): (.*)", message, re.S)
    return NotChecked(path, int(found[1]) if found else 1, found[2] if found else message, True)
