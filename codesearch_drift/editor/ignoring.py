"""The edit that puts an ignore comment at a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.core.text import Edit, Source, edited
from codesearch_drift.editor.buffers import Buffers, Judged
from codesearch_drift.model.finding import Result
from codesearch_drift.model.ignore_comment import MARK

_LINES_ABOVE = 6


def comment_for(buffers: Buffers, judged: Judged, result: Result, code: str) -> Edit | None:
    """The first comment that, when tried, takes the finding away and changes nothing else."""
    source = judged.source
    before = [each for each in _findings(judged) if each[0] == code]
    others = [each for each in _findings(judged) if each[0] != code]
    for edit in _candidates(source, result.span[0], f"{MARK} ignore[{code}]"):
        after = buffers.judge(source.path, edited(source.text, [edit]))
        left = _findings(after)
        is_same = (after.searches, len(after.not_checked)) == (
            judged.searches,
            len(judged.not_checked),
        )
        if (
            is_same
            and len(left) < len(before) + len(others)
            and [x for x in left if x[0] != code] == others
        ):
            return edit
    return None


def _findings(judged: Judged) -> list[tuple[str, str]]:
    pairs = ((result, finding) for result in judged.results for finding in result.findings)
    # That a failure is swallowed goes with the failure.
    return [(f.code, result.pattern) for result, f in pairs if f.rule != "SWALLOWED"]


def _candidates(source: Source, at: int, words: str) -> Iterator[Edit]:
    text, name = source.text, source.path.lower()
    start, end = source.line_span(at)
    if re.search(r"\.(?:md|markdown|mdx|mdc)$|rules$", name):
        if len(re.findall(r"(?m)^[\s>]*(?:```|~~~)", text[:start])) % 2 == 0:
            # A line of its own would split a table or a list.
            yield Edit(end, end, f" <!-- {words} -->")
            return
    if name.endswith(".json"):
        return
    mark = "//" if re.search(r"\.(?:[cm]?[jt]sx?|go)$", name) else "#"
    line_end = "\r\n" if "\r\n" in text else "\n"
    for _ in range(_LINES_ABOVE):
        # A comment would end a command that a backslash continues.
        while text[:start].rstrip("\r\n").endswith("\\") and text[start - 1] in "\r\n":
            start = source.line_span(start - 1)[0]
        indent = re.match(r"[ \t]*", text[start:])
        # make would echo a comment that starts with a tab.
        is_recipe = re.search(r"makefile|\.ma?ke?$", name)
        yield Edit(
            start, start, f"{indent[0] if indent and not is_recipe else ''}{mark} {words}{line_end}"
        )
        if start <= 1:
            return
        start = source.line_span(start - 1)[0]
