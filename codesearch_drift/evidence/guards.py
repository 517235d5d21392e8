"""Evidence for guards: the lines that count against them, less those that a comment allows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from codesearch_drift.core.globs import Scope
from codesearch_drift.core.text import Source
from codesearch_drift.evidence import passages
from codesearch_drift.evidence.job import Job
from codesearch_drift.evidence.measurement import Measurement, Task
from codesearch_drift.evidence.passages import Passage
from codesearch_drift.evidence.queries import QueryEvidence
from codesearch_drift.model.finding import MAX_OFFENDING, Example
from codesearch_drift.model.ignore_comment import MARK, IgnoreComment, ignore_comments
from codesearch_drift.model.search import Search

# Measure this with the guards, if any has a name that a comment could give.
COMMENTS: Task = Job(MARK), Scope()
_ALL = 1 << 40


class Allowance(NamedTuple):
    """One name in an ignore comment. `source` is the comment's line."""

    name: str
    file: int
    line: int
    comment: IgnoreComment
    source: Source


def allowances(measured: Measurement) -> list[Allowance]:
    """Every name in every ignore comment of a tree."""
    tree, files = measured.tree, [row.file for row in measured.tally(COMMENTS).rows]
    found = []
    for file, number, _, data in passages.read(
        tree, COMMENTS[0].arguments(literal=True), files, _ALL, 0
    ):
        text = re.sub(r"\r$", "", data.decode(errors="replace"))
        source = Source(tree.shown(file), text, editable=False, line=number)
        for comment in ignore_comments(text):
            found += [Allowance(name, file, number, comment, source) for name in comment.names]
    return found


class GuardEvidence(QueryEvidence):
    """`measured` must remember all the files with matches."""

    def __init__(self, search: Search, measured: Measurement, allowed: Sequence[Allowance]) -> None:
        super().__init__(search, measured)
        self._allowed = [each for each in allowed if each.name == search.query.name]

    @cached_property
    def _excused(self) -> dict[Allowance, set[int]]:
        """The matching lines that each comment covers."""
        matching = {file for file, _ in self.files(self.search.reading)}
        lines: dict[int, set[int]] = {each.file: set() for each in self._allowed}
        for passage in self.passages_in(sorted(matching & lines.keys()), _ALL):
            lines[passage.file].add(passage.number)
        return {each: self._covered(each, lines[each.file]) for each in self._allowed}

    @cached_property
    def _excused_lines(self) -> set[tuple[int, int]]:
        return {(each.file, line) for each, lines in self._excused.items() for line in lines}

    def _covered(self, allowance: Allowance, matching: set[int]) -> set[int]:
        if allowance.comment.whole_file:
            return matching
        own = matching & {allowance.line}
        return (
            own
            if own and self._is_needed_on_its_line(allowance)
            else own | matching & {allowance.line + 1}
        )

    def _is_needed_on_its_line(self, allowance: Allowance) -> bool:
        """A comment may match only because it names the guard."""
        before = allowance.source.text[: allowance.comment.span[0]]
        return not allowance.comment.alone and bool(
            self.matches(before) or not self.matches(allowance.source.text[len(before) :])
        )

    def unused(self) -> Iterator[Allowance]:
        """The comments that allow nothing."""
        for each, lines in self._excused.items():
            if not lines or (lines == {each.line} and not self._is_needed_on_its_line(each)):
                yield each

    def offending(self) -> int | None:
        return self.volume(self.search.reading).lines - len(self._excused_lines)

    def offending_passages(self, most: int = _ALL) -> list[Passage]:
        """The first lines that count against the guard."""
        found = self.passages(self.search.reading, most + len(self._excused_lines))
        return [each for each in found if each[:2] not in self._excused_lines][:most]

    def offending_lines(self) -> list[Example]:
        return self.as_examples(self.offending_passages(MAX_OFFENDING))
