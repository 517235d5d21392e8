"""Running searches, and deciding what each answer holds."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from codesearch_drift.config import Settings
from codesearch_drift.engine.measure import Measurement
from codesearch_drift.engine.passages import Passage
from codesearch_drift.engine.tree import Tree
from codesearch_drift.model import MAX_EXAMPLES, Evidence, Query
from codesearch_drift.parallel import parallel_map
from codesearch_drift.pattern.foreign import as_basic_meant
from codesearch_drift.text import clip

MAX_RESULTS = 2000
MAX_CONTEXT = 20
_LINE_WIDTH = 300
_CLUSTERS = 5


class Line(NamedTuple):
    """A line to show."""

    path: str
    number: int
    text: str
    matches: bool


class Answer(NamedTuple):
    """One pattern's answer. With `error` there is nothing else; with `flood`, no lines."""

    pattern: str
    regex: bool
    error: str = ""
    total: int = 0
    files: int = 0
    searched: int = 0
    lines: Sequence[Line] = ()
    flood: str = ""
    clusters: Sequence[tuple[str, int]] = ()
    remark: str = ""
    # The other reading's count if its lines differ, and a few of them if only it finds any.
    other_total: int | None = None
    other_lines: Sequence[Line] = ()
    unexpected: bool = False


def answer(
    tree: Tree, queries: Sequence[Query], settings: Settings, *, most: int, context: int
) -> list[Answer]:
    """All the queries in one pass. One that does not declare a regex is literal."""
    queries = [query._replace(declared=query.declared or "fixed") for query in queries]
    found = Measurement(tree, queries, all_files=True)
    return parallel_map(lambda query: _answer(found, query, settings, most, context), queries)


def _answer(
    found: Measurement, query: Query, settings: Settings, most: int, context: int
) -> Answer:
    evidence, regex = found.evidence(query, ceiling=0), query.declared != "fixed"
    if not evidence.files_in_scope:
        why = "no file is in its scope (hidden, ignored and binary files do not count)"
        return Answer(query.pattern, regex, f"nothing was searched: {why}")
    if regex and evidence.rejection:
        literal = f"As literal text it is on {evidence.counts.literal_lines:,} lines."
        return Answer(query.pattern, regex, f"invalid regex: {evidence.rejection}. {literal}")
    files = dict(found.files(query))
    flood = _flood(evidence.lines, query.expect, settings)
    too_few = bool(query.expect) and evidence.lines < (query.expect or 0) / settings.expect_factor
    result = Answer(query.pattern, regex, "", evidence.lines, len(files), evidence.files_in_scope)
    if flood:
        result = result._replace(flood=flood, clusters=_clusters(found.tree, files))
    else:
        result = result._replace(lines=_lines(found.tree, found.lines(query, most, context)))
    if too_few:
        result = result._replace(remark=f"That is far fewer than the {query.expect:,} expected.")
    elif not evidence.lines and evidence.lines_as_basic:
        meant = clip(as_basic_meant(query.pattern, "rust") or "", _LINE_WIDTH)
        remark = f"It is written as for basic grep; {meant} finds {evidence.lines_as_basic:,}."
        result = result._replace(remark=remark)
    return _with_other_reading(found, query, evidence, result)._replace(
        unexpected=bool(flood) or too_few
    )


def _flood(lines: int, expect: int | None, settings: Settings) -> str:
    if expect is not None and lines > expect * settings.expect_factor:
        return f"over {settings.expect_factor:g} times the {expect:,} expected"
    if expect is None and lines > settings.volume_ceiling:
        return f"over the ceiling of {settings.volume_ceiling:,}"
    return ""


def _with_other_reading(
    found: Measurement, query: Query, evidence: Evidence, result: Answer
) -> Answer:
    regex_lines, literal_lines, stray, missed = evidence.counts
    if not stray and not missed:
        return result
    other = query._replace(declared="fixed" if result.regex else "rust")
    lines = () if result.total else _lines(found.tree, found.lines(other, MAX_EXAMPLES))
    return result._replace(
        other_total=literal_lines if result.regex else regex_lines, other_lines=lines
    )


def _lines(tree: Tree, passages: Sequence[Passage]) -> list[Line]:
    lines = []
    for file, number, column, data in passages:
        start = max((column or 0) - 4 * _LINE_WIDTH, 0)
        before, after = data[start : column or 0], data[column or 0 :][: 8 * _LINE_WIDTH]
        head, tail = (part.decode(errors="backslashreplace") for part in (before, after))
        text = clip(head + tail.removesuffix("\r"), _LINE_WIDTH, len(head))
        lines.append(Line(tree.name(file), number, text, column is not None))
    return lines


def _clusters(tree: Tree, files: dict[int, int]) -> list[tuple[str, int]]:
    """The heaviest folders just below the one that holds all hits, then the heaviest files."""
    names = {tree.name(file): lines for file, lines in files.items()}
    top = os.path.commonprefix(list(names)).rfind("/") + 1
    folders: Counter[str] = Counter()
    for name, lines in names.items():
        if (end := name.find("/", top)) > 0:
            folders[name[: end + 1]] += lines
    return [*folders.most_common(_CLUSTERS), *Counter(names).most_common(_CLUSTERS)]
