"""Applying fixes: edits to spans of the original text, so that nothing else changes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codesearch_drift.errors import CheckError
from codesearch_drift.model import Edit, Result
from codesearch_drift.text import Source, read_bytes, write_text


class Change(NamedTuple):
    """A source's new text, and how many searches it mends."""

    source: Source
    text: str
    fixes: int


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text with edits that do not overlap."""
    parts, at = [], 0
    for start, end, new in sorted(edits):
        parts += (text[at:start], new)
        at = end
    return "".join([*parts, text[at:]])


def changes(results: Iterable[Result], *, unsafe: bool) -> list[Change]:
    """Every sole fix that may be applied. One that overlaps an earlier one waits its turn."""
    by_source: dict[Source, list[Sequence[Edit]]] = {}
    for result in results:
        fixes = result.fixes
        if result.source.editable and len(fixes) == 1 and fixes[0].edits:
            if not (fixes[0].safe or unsafe):
                continue
            by_source.setdefault(result.source, []).append(sorted(fixes[0].edits))
    found = []
    for source, candidates in by_source.items():
        taken: list[Sequence[Edit]] = []
        for edits in sorted(candidates, key=lambda edits: edits[0]):
            if not taken or edits[0].start > taken[-1][-1].end:
                taken.append(edits)
        text = edited(source.text, (edit for edits in taken for edit in edits))
        found.append(Change(source, text, len(taken)))
    return found


def apply(change: Change) -> None:
    """Write a change, unless the file was edited while it was being checked."""
    path = change.source.path
    if read_bytes(path) != change.source.text.encode(errors="surrogateescape"):
        raise CheckError(f"{path}: changed during the run; nothing was fixed in it")
    write_text(path, change.text)


def diff(path: str, old: str, new: str) -> Iterator[str]:
    """The lines of a unified diff, with their line ends."""
    import difflib

    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    for line in difflib.unified_diff(before, after, f"a/{path}", f"b/{path}"):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
