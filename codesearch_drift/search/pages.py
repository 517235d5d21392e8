"""One query's lines in the order of `ranking`, a page at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, takewhile
from typing import NamedTuple

from codesearch_drift.core import file_kinds
from codesearch_drift.core.text import clip
from codesearch_drift.evidence import passages
from codesearch_drift.evidence.measurement import task_for
from codesearch_drift.evidence.passages import Passage
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.model.search import Search
from codesearch_drift.search import ranking
from codesearch_drift.search.request import Request

_LINE_WIDTH = 300
# Definitions are sought among so many lines, those of the source first.
_RANKED_LINES = 30_000


class Line(NamedTuple):
    """A line to show."""

    path: str
    number: int
    text: str
    matches: bool


def line(tree: Tree, passage: Passage) -> Line:
    """A passage as text. A long line is cut around its match."""
    file, number, column, data = passage
    start = max((column or 0) - 4 * _LINE_WIDTH, 0)
    before, after = data[start : column or 0], data[column or 0 :][: 8 * _LINE_WIDTH]
    head, tail = (part.decode(errors="backslashreplace") for part in (before, after))
    text = clip(head + tail.removesuffix("\r"), _LINE_WIDTH, len(head))
    return Line(tree.name(file), number, text, column is not None)


class Ranked:
    """`files` gives the number of matching lines in each file that has any."""

    def __init__(self, tree: Tree, query: Search, files: dict[int, int], request: Request) -> None:
        self._tree, self._query, self._files, self._request = tree, query, files, request
        self._arguments = task_for(query, query.pattern)[0].arguments(
            literal=query.dialect == "fixed"
        )
        self._kinds = {file: file_kinds.kind(tree.name(file)) for file in files}
        self._by_kind = sorted(files, key=lambda file: (self._kinds[file], file))

    def _read(self, files: list[int], most: int) -> list[Passage]:
        """The first lines of some files, in the order of the files."""
        needed = passages.enough_files(((file, self._files[file]) for file in files), most)
        places = {file: at for at, file in enumerate(needed)}
        found = passages.read(self._tree, self._arguments, needed, most, 0)
        return sorted(found, key=lambda each: places[each.file])[:most]

    @cached_property
    def _first_lines(self) -> list[Passage]:
        return self._read(self._by_kind, _RANKED_LINES)

    @cached_property
    def _definitions(self) -> list[Passage]:
        return ranking.definitions(self._query, self._first_lines, self._kinds)

    def definitions(self) -> list[Line]:
        """The lines that declare what is searched for."""
        return [line(self._tree, each) for each in self._definitions]

    def counts(self) -> list[tuple[str, int]]:
        """Each file with its count."""
        files = dict.fromkeys([*(each.file for each in self._definitions), *self._by_kind])
        return [(self._tree.name(file), self._files[file]) for file in files]

    def page(self) -> list[Line]:
        """The matches from `offset` on, each with its context."""
        offset, end = self._request.offset, self._request.offset + self._request.max_results
        lines = self._first_lines if end <= _RANKED_LINES else self._read(self._by_kind, end)
        first = {*self._definitions}
        matches = [*self._definitions, *(each for each in lines if each not in first)][offset:end]
        if self._request.context_lines or self._query.has("--multiline"):
            matches = [*self._with_context(matches)]
        return [line(self._tree, each) for each in matches]

    def _with_context(self, matches: list[Passage]) -> Iterator[Passage]:
        """The later lines of a match across lines count as its context."""
        files, around = sorted({each.file for each in matches}), self._request.context_lines
        arguments = [each for each in self._arguments if each != "--vimgrep"]
        most = max((self._files[file] for file in files), default=0)
        nearby = {
            each[:2]: each for each in passages.read(self._tree, arguments, files, most, around)
        }
        # Context ends at another match, which takes its own turn, and is shown only once.
        taken = {each[:2] for each in (*self._first_lines, *matches)}

        def context(file: int, numbers: Iterable[int]) -> list[Passage]:
            free = takewhile(lambda n: (file, n) in nearby and (file, n) not in taken, numbers)
            found = [nearby[file, number]._replace(column=None) for number in sorted(free)]
            taken.update(each[:2] for each in found)
            return found

        covered = {place for place, each in nearby.items() if each.column is not None} - taken
        for match in matches:
            file, number = match[:2]
            end = next(n for n in count(number + 1) if (file, n) not in covered)
            yield from context(file, range(number - 1, number - around - 1, -1))
            yield match
            yield from context(file, range(number + 1, end + around))
