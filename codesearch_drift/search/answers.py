"""Running searches, and deciding what each answer holds."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.settings import Settings
from codesearch_drift.evidence.matching_tree import MatchingTree
from codesearch_drift.evidence.measurement import Measurement, task_for
from codesearch_drift.evidence.queries import QueryEvidence
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.model.finding import MAX_EXAMPLES
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.regex.translate import escape
from codesearch_drift.search import causes, pages, reach
from codesearch_drift.search.pages import Line
from codesearch_drift.search.request import Refused, Request

_CLUSTERS = 5
_NOTHING_SEARCHED = (
    "nothing was searched: no file is in its scope (binary files, ignored or hidden ones that are "
    "not named, and those that may hold secrets do not count)"
)


class Answer(NamedTuple):
    """One pattern's answer. With `error` there is nothing else; with `flood`, only definitions."""

    pattern: str
    regex: bool
    error: str = ""
    total: int = 0
    files: int = 0
    searched: int = 0
    # One page of the lines, the likeliest first.
    lines: Sequence[Line] = ()
    # Each file that matches, with its count, in the same order.
    counts: Sequence[tuple[str, int]] = ()
    flood: str = ""
    definitions: Sequence[Line] = ()
    clusters: Sequence[tuple[str, int]] = ()
    remark: str = ""
    # The other reading's count if its lines differ, and a few of them if only it finds any.
    other_total: int | None = None
    other_lines: Sequence[Line] = ()
    unexpected: bool = False


def answer(
    request: Request, wanted: Sequence[Search | Refused], settings: Settings
) -> list[Answer]:
    """An answer for each query, in order. One that does not declare a regex is literal."""
    request.check(len(wanted), settings.max_patterns)
    queries = [
        each._replace(dialect=each.query.declared or "fixed")
        for each in wanted
        if isinstance(each, Search)
    ]
    found = iter(_Run(request, queries, settings).answers() if queries else ())
    return [
        next(found) if isinstance(each, Search) else Answer(each.pattern, each.regex, each.reason)
        for each in wanted
    ]


class _Run:
    """One walk finds the files that any of the queries match. Only those are read again."""

    def __init__(self, request: Request, queries: list[Search], settings: Settings) -> None:
        self._request, self._queries, self._settings = request, queries, settings
        self._repository = Repository(request.root)
        self._jobs = [task_for(query, query.pattern)[0] for query in queries]
        try:
            flags, scope, left_out = reach.of(request, settings.exclude)
        except reach.Unsearchable as error:
            raise CheckError(self._cause(queries[0]) or str(error)) from error
        self._tree = MatchingTree(request.root, self._walks(), scope, flags, left_out)

    def _walks(self) -> list[list[str]]:
        """The arguments that find both readings of the queries, for each set of their flags."""
        walks: dict[tuple[str, ...], list[str]] = {}
        for job in self._jobs:
            patterns = [escape(job.pattern, "rust"), *[job.pattern] * job.two_readings]
            # With several patterns, ripgrep would choose one case for them all.
            flags = (f.replace("--smart-case", "--ignore-case") for f in job.flags)
            walks.setdefault((*flags,), []).extend(f"--regexp={each}" for each in patterns)
        return [[*flags, *patterns] for flags, patterns in walks.items()]

    @property
    def _walk_counted(self) -> bool:
        """Whether the walk had just one reading, so that its counts are the answer."""
        job, *others = self._jobs
        plain = {*job.flags} <= {"--ignore-case", "--word-regexp"}
        return plain and not (others or job.two_readings)

    @cached_property
    def _measured(self) -> Measurement:
        return Measurement(self._tree, self._queries, all_files=True)

    def answers(self) -> list[Answer]:
        """In the order of the queries."""
        measured = None if self._walk_counted else self._measured
        return parallel_map(lambda query: self._answer(query, measured), self._queries)

    def _cause(self, query: Search, *, ran: bool = False) -> str:
        return causes.explain(self._request, query, self._settings, self._repository, ran=ran)

    def _answer(self, query: Search, measured: Measurement | None) -> Answer:
        tree, regex = self._tree, query.dialect != "fixed"
        if not (searched := tree.searched(query.query.scope)):
            return Answer(
                query.pattern, regex, f"{_NOTHING_SEARCHED}. {self._cause(query)}".strip(". ")
            )
        if regex and not task_for(query, query.pattern)[0].valid:
            evidence = QueryEvidence(query, self._measured)
            literal = f"As literal text it is on {evidence.counts().literal_lines:,} lines."
            cause = self._cause(query) or f"{evidence.rejection(query.reading)}. {literal}"
            return Answer(query.pattern, regex, f"invalid regex: {cause}")
        if measured:
            files = dict(QueryEvidence(query, measured).files(query.reading))
        else:
            files = {at: int(tree.counts[tree.files[at]]) for at in tree.scoped(query.query.scope)}
        result = Answer(query.pattern, regex, "", sum(files.values()), len(files), searched)
        result = self._with_lines(self._judged(result, query, files), query, files)
        if measured:
            result = _with_other_reading(QueryEvidence(query, measured), result)
        if not result.total and (doubt := query.query.doubt):
            return result._replace(remark=f"Note that {doubt.cause}")
        if not (result.total or result.other_total):
            return result._replace(remark=self._cause(query, ran=True) or result.remark)
        return result

    def _judged(self, result: Answer, query: Search, files: dict[int, int]) -> Answer:
        """The answer, marked if its count is far from what anyone wants."""
        settings, expect, total = self._settings, query.query.expect, result.total
        wants_lines = self._request.output_mode == "content"
        if expect is None:
            if total <= settings.volume_ceiling or not wants_lines:
                return result
            flood = f"over the ceiling of {settings.volume_ceiling:,}"
        elif not settings.far_from(expect, total):
            return result
        elif total < expect:
            return result._replace(
                remark=f"That is far fewer than the {expect:,} expected.", unexpected=True
            )
        else:
            flood = f"over {settings.expect_factor:g} times the {expect:,} expected"
        names = {self._tree.name(file): lines for file, lines in files.items()}
        return result._replace(flood=flood, clusters=_clusters(names), unexpected=True)

    def _with_lines(self, result: Answer, query: Search, files: dict[int, int]) -> Answer:
        ranked = pages.Ranked(self._tree, query, files, self._request)
        if result.flood:
            return result._replace(definitions=ranked.definitions())
        if self._request.output_mode == "content":
            result = result._replace(lines=ranked.page())
        return result._replace(counts=ranked.counts())


def _with_other_reading(evidence: QueryEvidence, result: Answer) -> Answer:
    counts = evidence.counts()
    if not (counts.stray_lines or counts.missed_lines):
        return result
    other = Reading((result.pattern,), "fixed" if result.regex else "rust")
    passages = () if result.total else evidence.passages(other, MAX_EXAMPLES)
    lines = [pages.line(evidence.tree, passage) for passage in passages]
    return result._replace(other_total=evidence.volume(other).lines, other_lines=lines)


def _clusters(names: dict[str, int]) -> list[tuple[str, int]]:
    """The heaviest folders just below the one that holds all hits, then the heaviest files."""
    top = os.path.commonprefix(list(names)).rfind("/") + 1
    folders: Counter[str] = Counter()
    for name, lines in names.items():
        if (end := name.find("/", top)) > 0:
            folders[name[: end + 1]] += lines
    return [*folders.most_common(_CLUSTERS), *Counter(names).most_common(_CLUSTERS)]
