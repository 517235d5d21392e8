"""Applying fixes: edits to spans of the original text, so that nothing else changes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import read_bytes, write_text
from codesearch_drift.core.text import Edit, Source, edited
from codesearch_drift.model.finding import Result


class FileFix(NamedTuple):
    """The edits of a source, and how many searches they mend."""

    source: Source
    edits: set[Edit]
    fixes: int

    @property
    def text(self) -> str:
        """The source's text with the edits made."""
        return edited(self.source.text, self.edits)


Check = Callable[[Source, Sequence[Result]], bool]


def changes(results: Iterable[Result], survives: Check | None, *, unsafe: bool) -> list[FileFix]:
    """Every sole fix that may be applied. One that overlaps an earlier one waits its turn."""
    by_source: dict[Source, list[Result]] = {}
    for result in results:
        fixes = result.fixes
        if (
            result.source.editable
            and len(fixes) == 1
            and fixes[0].edits
            and (fixes[0].safe or unsafe)
        ):
            taken = by_source.setdefault(result.source, [])
            if not taken or result.span[0] >= taken[-1].span[1]:
                taken.append(result)
    found = []
    for source, taken in by_source.items():
        if taken := _surviving(source, taken, survives) if survives else taken:
            edits = {edit for result in taken for edit in result.fixes[0].edits}
            found.append(FileFix(source, edits, len(taken)))
    return found


def _surviving(source: Source, results: list[Result], survives: Check) -> list[Result]:
    """Leave out the fixes that the file's quoting cannot carry."""
    if survives(source, results):
        return results
    half = len(results) // 2
    parts = (results[:half], results[half:]) if half else ()
    kept = [result for part in parts for result in _surviving(source, part, survives)]
    return kept if kept and survives(source, kept) else []


def apply(change: FileFix) -> None:
    """Write a change, unless the file was edited while it was being checked."""
    path = change.source.path
    # A hard link to the same file may have had the same fixes already.
    if read_bytes(path).decode(errors="surrogateescape") not in (change.source.text, change.text):
        raise CheckError(f"{path}: changed during the run; nothing was fixed in it")
    write_text(path, change.text)


def diff(path: str, old: str, new: str) -> Iterator[str]:
    """The lines of a unified diff, with their line ends."""
    import difflib

    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    for line in difflib.unified_diff(before, after, f"a/{path}", f"b/{path}"):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
