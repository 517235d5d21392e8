"""The audit: from a root and query files to a report."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from codesearch_drift import rules
from codesearch_drift.checks.query_files import guard_names
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import as_text, read_bytes
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import Settings, rule_name
from codesearch_drift.core.text import Source, counted
from codesearch_drift.evidence.guards import Allowance
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.evidence.measurement import batch_engine_fits
from codesearch_drift.evidence.tree import Place
from codesearch_drift.evidence.views import Setup, Views
from codesearch_drift.hosts import query_file
from codesearch_drift.model.finding import Result
from codesearch_drift.model.report import NotChecked, Report
from codesearch_drift.model.search import Search

if TYPE_CHECKING:
    from codesearch_drift.evidence.change import Change

_TIGHTEN = "ratchet-can-tighten"
# A tree that takes this long to list will go to the batch engine.
_SLOW_LISTING_SECONDS = 0.015
# By then a small audit is waiting for its first search.
_FIRST_SEARCH_SECONDS = 0.002


class Request(NamedTuple):
    """What to audit: the queries of `files` and further `queries`, on the tree under `root`.

    With a `change`, only what it changed can fail. `tighten` offers to lower the ratchets.
    """

    root: str
    files: Sequence[str] = ()
    queries: Sequence[Search] = ()
    change: Change | None = None
    tracked_only: bool = False
    tighten: bool = False
    cache: bool = False
    # The text of each query file that an editor has not saved.
    unsaved: Mapping[str, str] = {}


def _preload(load: Callable[[], object], seconds: float) -> threading.Timer:
    """Import something while ripgrep runs, which saves a fifth of a small audit's time."""

    def quietly() -> None:
        # The audit's own import of the same module reports any failure.
        with suppress(ImportError, OSError):
            load()

    timer = threading.Timer(seconds, quietly)
    if batch_engine_fits():
        timer.start()
    return timer


def _load_rules() -> None:
    for name in ("lint", "fix.proposal"):
        import_module(f"codesearch_drift.{name}")
    for code in rules.codes_for(frozenset(["query"])):
        rules.module(code)


def audit(request: Request, settings: Settings, progress: Progress) -> Report:
    """Judge every query."""
    change = request.change
    queries = [*(each for path in request.files for each in _read(path, request)), *request.queries]
    if not queries:
        raise CheckError(f"no queries in {', '.join(request.files) or 'stdin'}")
    query_file.check_names(queries, rules.NAMES)
    setup = Setup(settings, request.files, request.cache, progress=progress)
    if change is None:
        views = _whole_tree(request, queries, setup)
        report = _judged(request, queries, views.evidence, setup)
        unused, changed = list(views.unused()), ""
    else:
        from tempfile import TemporaryDirectory

        from codesearch_drift.evidence.changed_views import ChangedViews

        with TemporaryDirectory(prefix="codesearch-drift-") as scratch:
            both = ChangedViews(change, queries, setup, scratch, tighten=request.tighten)
            report = _judged(request, both.judged, both.evidence, setup)
            views, unused, changed = both.after, list(both.unused()), "changed "
        if skipped := len(queries) - len(both.judged):
            report.remarks.append(f"{skipped:,} more not touched by the change")
    unknown = _unknown(views.allowances, request.root, queries, settings) if not change else []
    report.results = [*report.results, *_complaints(unused, unknown, settings)]
    report.figures["files"] = views.searched()
    report.remarks.insert(0, f"{counted(views.searched(), f'{changed}file')} searched")
    if left_out := views.tracked and views.tracked.left_out:
        report.figures["left_out"] = dict(left_out)
        kinds = ", ".join(counted(number, kind) for kind, number in sorted(left_out.items()))
        report.remarks.insert(1, f"guards left out {kinds}")
    return report


def _read(path: str, request: Request) -> list[Search]:
    """A query file as it is being committed, if that is what is judged."""
    if path in request.unsaved:
        return query_file.in_source(Source(path, request.unsaved[path]))
    change = request.change
    staged = change.staged_text(path) if change and change.staged else None
    if staged is None or (os.path.isfile(path) and staged == read_bytes(path)):
        return query_file.read(path)
    return query_file.in_source(Source(path, as_text(staged, path), editable=False))


def _whole_tree(request: Request, queries: Sequence[Search], setup: Setup) -> Views:
    from codesearch_drift.evidence.tracked import listed_by_git

    engine = _preload(
        lambda: import_module("codesearch_drift.evidence.batch.count"), _SLOW_LISTING_SECONDS
    )
    names = listed_by_git(request.root) if request.tracked_only else None
    views = Views(Place(request.root, names or None), queries, setup)
    engine.cancel()
    _preload(_load_rules, _FIRST_SEARCH_SECONDS)
    if not views.searched():
        unseen = "hidden, ignored, excluded and query files are left out"
        raise CheckError(f"{request.root}: nothing to search; {unseen}")
    return views.measure()


def _judged(
    request: Request,
    queries: Sequence[Search],
    evidence: Callable[[Search], Evidence],
    setup: Setup,
) -> Report:
    from codesearch_drift.lint import Session, lint
    from codesearch_drift.policy import selection

    settings = setup.settings
    session = Session(
        settings, evidence, progress=setup.progress, also_shown=(_TIGHTEN,) * request.tighten
    )
    every = lint(queries, session)
    results = [selection.shown(each, settings) for each in every]
    report = Report(results, ("query", "queries"))
    for query, result in zip(queries, results, strict=True):
        if query.dialect != "fixed" and result.counts.regex_lines is None and not result.findings:
            reason = "ripgrep rejects it, and SYNTAX is switched off"
            report.not_checked.append(NotChecked(result.source.path, result.line, reason, True))
    if queries and len(report.not_checked) == len(queries):
        report.failure = "no query could be checked"
    refused = (r for r in results for f in r.findings if f.code == "syntax-in-pattern")
    if first := next(refused, None):
        report.failure = f"{first.source.path}:{first.line}: {first.findings[0].message}"
    if loose := sum(f.code == _TIGHTEN and f.hidden for each in every for f in each.findings):
        report.remarks.append(f"{counted(loose, 'ratchet')} can be lowered with --fix")
    return report


def _unknown(
    found: Sequence[Allowance], root: str, queries: Sequence[Search], settings: Settings
) -> list[Allowance]:
    """The comments that name no guard of this run or of the project, and no rule."""
    names = {*rules.NAMES, *(each.query.name for each in queries)}
    named = (each for each in found if each.name[0].isalnum())
    others = [each for each in named if rule_name(each.name, rules.NAMES) not in names]
    known = guard_names(root, settings) if others else set()
    return [each for each in others if each.name not in known]


def _complaints(
    unused: Iterable[Allowance], unknown: Iterable[Allowance], settings: Settings
) -> Iterator[Result]:
    for wording, found in (
        ("nothing here needs ignore[{}]", unused),
        ("there is no rule or guard {}", unknown),
    ):
        for each in found:
            from codesearch_drift.policy import ignore_comments, selection

            result = ignore_comments.unused_comment(
                each.source, each.comment.span, wording.format(each.name), settings
            )
            if (result := selection.shown(result, settings)).findings:
                yield result
