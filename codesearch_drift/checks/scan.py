"""The scan: from paths to a report on the search commands in their files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from codesearch_drift import hosts
from codesearch_drift.checks import discover, query_files
from codesearch_drift.core.files import MAX_FILE_BYTES, inside, read_bytes
from codesearch_drift.core.parallel import cores
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import Source, Unread, counted, edited
from codesearch_drift.evidence.direct import DirectEvidence
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.evidence.tracked import is_left_out_by_git
from codesearch_drift.hosts.searches import in_file
from codesearch_drift.hosts.snippet import Reader, mentions, runs_a_search
from codesearch_drift.lint import Session, lint
from codesearch_drift.model.finding import Result
from codesearch_drift.model.report import NotChecked, Report
from codesearch_drift.model.search import Search
from codesearch_drift.policy import ignore_comments, selection

OTHER_KIND = "scan does not read this kind of file"
# Judging this much text takes several times as long as starting a worker.
SHARE_CHARACTERS = 100_000
_Judged = tuple[list[Result], list[NotChecked]]


class _File(NamedTuple):
    source: Source
    reader: Reader
    root: str


class Scan:
    """Every search among and under some paths, judged. `results` hold the hidden findings too.

    With `texts`, only those files are read, as if they held these bytes. They can be fixed
    only if they do, or if they are `unsaved`, so that the caller keeps the fixed text.
    `repositories` may remember what earlier scans found in the tree.
    """

    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        progress: Progress,
        texts: Mapping[str, bytes] | None = None,
        *,
        unsaved: bool = False,
        repositories: Callable[[str], Repository] | None = None,
    ) -> None:
        self.settings, self.paths, self._texts, self._unsaved = settings, paths, texts, unsaved
        self._repository = repositories or cache(Repository)
        self._guards = cache(lambda: query_files.guard_names(discover.root_of(paths[0]), settings))
        self.not_checked: list[NotChecked] = []
        found = discover.candidates(paths, settings.exclude, texts)
        self._files = [file for candidate in found if (file := self._open(candidate))]
        self.results: list[Result] = []
        for results, not_checked in self._judge_all(progress):
            self.results += results
            self.not_checked += not_checked

    def _judge_all(self, progress: Progress) -> list[_Judged]:
        files, judged = self._files, dict[int, _Judged]()
        sizes = [len(file.source.text) for file in files]
        if (count := min(sum(sizes) // SHARE_CHARACTERS + 1, len(files), cores())) > 1:
            from codesearch_drift.core import workers

            # The largest go first, so that none is left for one worker at the end.
            order = sorted(range(len(files)), key=lambda at: -sizes[at])

            def work(numbers: Iterator[int]) -> Iterator[tuple[int, _Judged]]:
                return ((order[n], self._judge(files[order[n]], alone=False)) for n in numbers)

            with suppress(workers.WorkerFailed):
                judged.update(workers.shared_out(work, len(files), count, progress))
        left = [at for at in range(len(files)) if at not in judged]
        progress.total += len(left)
        for at in left:
            judged[at] = self._judge(files[at], alone=True)
            progress.advance()
        return [judged[at] for at in range(len(files))]

    def _judge(self, file: _File, *, alone: bool) -> _Judged:
        source, settings, repository = file.source, self.settings, self._repository(file.root)
        searches, unread = in_file(source, file.reader, file.root, settings.platforms)
        session = Session(
            settings,
            lambda each: DirectEvidence(each, settings.search_timeout, repository),
            on_threads=alone,
        )
        results = ignore_comments.apply(
            source,
            lint(searches, session),
            [each.offset for each in unread],
            settings,
            lambda name: name in self._guards(),
        )
        skipped = [
            NotChecked(source.path, source.line(u.offset), u.reason, u.broken) for u in unread
        ]
        return sorted(results, key=lambda result: result.span), skipped

    def _open(self, candidate: discover.Candidate) -> _File | None:
        """A file of a kind that we read, if it may hold a search."""
        path, reason = candidate.path, ""
        held = None if self._texts is None else self._texts[path]
        if held is None and not (inside(candidate.root, path) and os.path.isfile(path)):
            self.not_checked.append(
                NotChecked(path, 1, "it is not a plain file inside the root", True)
            )
            return None
        head = read_bytes(path, head=hosts.HEAD_SIZE) if held is None else held[: hosts.HEAD_SIZE]
        reader = hosts.reader_for(path, head.decode(errors="replace"))
        if (os.path.getsize(path) if held is None else len(held)) > MAX_FILE_BYTES:
            reason = f"it is larger than {MAX_FILE_BYTES:,} bytes" if reader else ""
        elif reader or candidate.named:
            text = (read_bytes(path) if held is None else held).decode(errors="surrogateescape")
            if reader is None:
                reason = OTHER_KIND if runs_a_search(text) else ""
            elif "\0" in text[: hosts.HEAD_SIZE]:
                reason = "it is not UTF-8 text; if it is UTF-16, save it as UTF-8"
            elif mentions(text) or any(word in text for word in discover.OTHER_SIGNS):
                is_own = held is None or self._unsaved
                editable = is_own or (os.path.isfile(path) and read_bytes(path) == held)
                return _File(Source(path, text, editable=editable), reader, candidate.root)
        self.not_checked += [NotChecked(path, 1, reason, reason != OTHER_KIND)] * bool(reason)
        return None

    def covers(self, path: str) -> bool:
        """Whether a file, by its resolved path, was read in full or is known to hold no search."""
        broken = (os.path.realpath(each.path) for each in self.not_checked if each.broken)
        return (
            self._texts is None
            and path not in broken
            and (os.path.lexists(path) or not is_left_out_by_git(path))
            and discover.is_among(path, self.paths, self.settings.exclude)
        )

    def report(self, results: Sequence[Result] | None = None) -> Report:
        """The findings to show. A search that was judged in part is listed as not checked."""
        shown = [
            selection.shown(result, self.settings)
            for result in (self.results if results is None else results)
        ]
        report = Report(
            [
                r
                for r in shown
                if r.findings or (not r.incomplete and r.tool not in ("comment", "baseline"))
            ],
            ("search", "searches"),
        )
        in_part = (NotChecked(r.source.path, r.line, r.incomplete) for r in shown if r.incomplete)
        report.not_checked = sorted([*self.not_checked, *in_part])
        report.list_not_checked = self.settings.strict
        report.figures["files"] = len(self._files)
        report.remarks.append(f"found in {counted(len(self._files), 'file')}")
        failed = [each for each in self.not_checked if each.broken or each.reason == OTHER_KIND]
        if failed and not self.results:
            report.failure = f"nothing could be checked: {failed[0].path}: {failed[0].reason}"
        return report


def survives(source: Source, results: Sequence[Result]) -> bool:
    """Whether, with these fixes made, the file reads back as the same searches, corrected."""
    if not (reader := hosts.reader_for(source.path, source.text)):
        return True
    fixes = {result.span: result.fixes[0] for result in results}
    changed = edited(source.text, {edit for fix in fixes.values() for edit in fix.edits})
    before, after = (
        _read_again(Source(source.path, text), reader) for text in (source.text, changed)
    )
    return (len(before[0]), len(before[1])) == (len(after[0]), len(after[1])) and all(
        fixes[old.span].text.startswith(new.written)
        and (new.written == fixes[old.span].text or new.written == old.written)
        for old, new in zip(before[0], after[0], strict=True)
        if old.span in fixes
    )


def _read_again(source: Source, reader: Reader) -> tuple[list[Search], list[Unread]]:
    return in_file(source, reader, discover.root_of(source.path))
