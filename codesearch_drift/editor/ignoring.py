"""The edit that puts an ignore comment at a finding."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift import hosts
from codesearch_drift.core.text import Edit, Source, edited
from codesearch_drift.editor.buffers import Buffers, Judged
from codesearch_drift.hosts.searches import in_file
from codesearch_drift.model.finding import Result
from codesearch_drift.model.ignore_comment import MARK

_LINES_ABOVE = 6
_PROBE = "grep -r probe here"
# The lines of the file's own language, which take its comments.
_OUTSIDE_THE_SHELL = {
    "yaml_file": r" *(?:- |[\w-]+:(?:\s|$))",
    "docker": r"(?i)(?:RUN|CMD|ENTRYPOINT|HEALTHCHECK)\b",
    "just": r"\S",
    "prek": r" *[\w\[{]",
}


def comment_for(buffers: Buffers, judged: Judged, result: Result, code: str) -> Edit | None:
    """The first comment that, when tried, takes the finding away and changes nothing else."""
    source = judged.source
    before = _findings(judged)
    others = [each for each in before if each[0] != code]
    for edit in _candidates(source, result.span[0], f"{MARK} ignore[{code}]"):
        after = buffers.judge(source.path, edited(source.text, [edit]))
        left = _findings(after)
        is_same = (after.searches, len(after.not_checked)) == (
            judged.searches,
            len(judged.not_checked),
        )
        if is_same and len(left) < len(before) and [x for x in left if x[0] != code] == others:
            return edit
    return None


def _findings(judged: Judged) -> list[tuple[str, str]]:
    pairs = ((result, finding) for result in judged.results for finding in result.findings)
    # That a failure is swallowed goes with the failure.
    return [(f.code, result.pattern) for result, f in pairs if f.rule != "SWALLOWED"]


def _candidates(source: Source, at: int, words: str) -> Iterator[Edit]:
    text, kind = source.text, hosts.kind_of(source.path, source.text)
    start, end = source.line_span(at)
    if kind == "json_file":
        return
    is_python = source.path.endswith(".py") or re.match("#!.*python", text)
    mark = "//" if kind == "source" and not is_python else "#"
    line_end = "\r\n" if "\r\n" in text else "\n"
    for _ in range(_LINES_ABOVE):
        # A comment would end a command that a backslash continues.
        while text[:start].rstrip("\r\n").endswith("\\") and text[start - 1] in "\r\n":
            start = source.line_span(start - 1)[0]
        margin = re.match(r"[ \t>]*" if kind == "markdown" else r"[ \t]*", text[start:])
        indent = margin[0] if margin else ""
        if _takes_a_comment(source, kind, Edit(start, start, f"{indent}{_PROBE}{line_end}")):
            # make would echo a comment that starts with a tab.
            yield Edit(start, start, f"{indent * (kind != 'make')}{mark} {words}{line_end}")
        elif kind == "markdown" and start == source.line_span(at)[0]:
            if text.count("`", start, at) % 2:
                # In prose, a line of its own would split a table or a list.
                yield Edit(end, end, f" <!-- {words} -->")
        if start <= 1:
            return
        start = source.line_span(start - 1)[0]


def _takes_a_comment(source: Source, kind: str, probe: Edit) -> bool:
    """Whether a line may go in at a place. In a string or a here-document it would be data."""
    before, line = source.text[: probe.start], source.text[probe.start :]
    if kind == "make":
        return len(re.findall(r"(?m)^\s*(?:\w+ +)?(?:define|endef)\b", before)) % 2 == 0
    if kind == "source":
        return all(before.count(quotes) % 2 == 0 for quotes in ('"""', "'''", "`"))
    if re.match(_OUTSIDE_THE_SHELL.get(kind, "(?!)"), line):
        return True
    # Where a command would be read as one, so would a comment.
    reader = hosts.reader_for(source.path, source.text)
    changed = Source(source.path, edited(source.text, [probe]))
    found = in_file(changed, reader, ".")[0] if reader else []
    return any(search.written == _PROBE for search in found)
