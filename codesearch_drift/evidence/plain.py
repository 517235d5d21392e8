"""The plain path: one ripgrep run for each reading. It defines the right answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from operator import add
from typing import NamedTuple

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.globs import Scope
from codesearch_drift.evidence import output
from codesearch_drift.evidence.job import Job, Row
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.model.finding import MAX_EXAMPLES

FEW_FILES = 3
_KEPT_BYTES = 1 << 20


class Hits(NamedTuple):
    """Some matching lines of a file. None at all means that the file turned out binary."""

    file: int
    numbers: list[int]
    texts: list[bytes]


class Line(NamedTuple):
    """One matching line."""

    file: int
    number: int
    text: bytes


class Differences(NamedTuple):
    """The per-file counts, and the first lines that only one reading finds."""

    rows: list[Row]
    stray: list[Line]
    missed: list[Line]


def hits(tree: Tree, arguments: Sequence[str], files: Sequence[int]) -> Iterator[Hits]:
    """One reading's lines in these files, in pieces of bounded size."""
    targets = [tree.walk] if tree.worth_a_walk(files) else tree.named(files)
    wanted = files if isinstance(files, range) else set(files)
    return (piece for piece in _run(tree, arguments, targets) if piece.file in wanted)


def binary_files(tree: Tree, files: Sequence[int]) -> set[int]:
    """Those of the files that ripgrep takes for binary."""
    pieces = _run(tree, ["-M1", "-e", ""], tree.named(files))
    return {piece.file for piece in pieces if not piece.texts}


def searchable(tree: Tree, scope: Scope) -> int:
    """How many files a scope has. Binary ones do not count, if it has so few that this matters."""
    files = tree.scoped(scope)
    is_few = 0 < len(files) <= FEW_FILES and not tree.as_text
    return len(files) - (len(binary_files(tree, files)) if is_few else 0)


def _run(tree: Tree, arguments: Sequence[str], targets: Iterable[process.Argv]) -> Iterator[Hits]:
    last = (-1, 0)
    for target in targets:
        argv = [*ripgrep.command(), *ripgrep.LINE_FORMAT, *arguments, "--no-column", *target]
        for path, lines in output.by_file(process.stream(argv, tree.options)):
            piece = Hits(tree.find(path), *output.numbered(lines))
            if lines and "--vimgrep" in arguments:
                # It prints a line once for each match that starts there.
                once = dict(zip(piece.numbers, piece.texts, strict=True))
                once.pop(last[1] if last[0] == piece.file else 0, None)
                last, piece = (
                    (piece.file, piece.numbers[-1]),
                    Hits(piece.file, [*once], [*once.values()]),
                )
            if piece.texts or not lines:
                yield piece


def numbered(piece: Hits) -> Iterator[Line]:
    """The lines of a piece, one by one."""
    return map(Line, repeat(piece.file), piece.numbers, piece.texts)


def compare(tree: Tree, job: Job, files: Sequence[int], known: Row | None = None) -> Differences:
    """Run both readings and compare them. A reading `known` to find nothing is not run."""
    rows: dict[int, Row] = {}
    # For each file, a mark for every line that only the literal has matched so far.
    marks: dict[int, bytearray] = {}
    texts = _FirstLines()
    for piece in hits(
        tree, job.arguments(literal=True), [] if known and not known.literal else files
    ):
        _add(rows, piece, Row(0, 0, len(piece.texts), 0, 0, output.size(piece.texts)))
        if job.two_readings or not job.valid:
            texts.add(piece, numbered(piece))
        if job.two_readings and piece.texts:
            marked = marks.setdefault(piece.file, bytearray())
            marked += bytes(piece.numbers[-1] + 1 - len(marked))
            for number in piece.numbers:
                marked[number] = 1
    if not job.two_readings:
        if job.valid:
            rows = {f: Row(f, n, n, n, size, size) for f, _, n, _, _, size in rows.values()}
        return Differences(sorted(rows.values()), [], texts.first())

    stray = _FirstLines()
    for piece in hits(
        tree, job.arguments(literal=False), [] if known and not known.regex else files
    ):
        marked = marks.get(piece.file, bytearray())
        stray.add(piece, _having(0, marked, piece))
        both = [n for n in piece.numbers if n < len(marked) and marked[n]] if marked else []
        for number in both:
            marked[number] = 0
        _add(rows, piece, Row(0, len(piece.texts), 0, len(both), output.size(piece.texts), 0))
    if any(row.both for row in rows.values()):
        # Some of the literal's first lines are not missed after all.
        texts = _FirstLines()
        missing = sorted(row.file for row in rows.values() if row.literal > row.both)
        for piece in hits(tree, job.arguments(literal=True), missing[:MAX_EXAMPLES]):
            texts.add(piece, _having(1, marks[piece.file], piece))
    return Differences(sorted(rows.values()), stray.first(), texts.first())


def _having(mark: int, marks: bytearray, piece: Hits) -> Iterator[Line]:
    for line in numbered(piece):
        if (marks[line.number] if line.number < len(marks) else 0) == mark:
            yield line


def _add(rows: dict[int, Row], piece: Hits, more: Row) -> None:
    row = rows.pop(piece.file, None) or Row(piece.file, 0, 0, 0, 0, 0)
    if piece.texts:
        rows[piece.file] = Row(*map(add, row, more))


class _FirstLines:
    """The first lines in order of path, though files arrive in any order."""

    def __init__(self) -> None:
        self._kept: list[Line] = []
        # A file's lines count once it is past turning out binary.
        self._pending: list[Line] = []

    def add(self, piece: Hits, lines: Iterator[Line]) -> None:
        if self._pending and self._pending[0].file != piece.file:
            self._kept, self._pending = self.first(), []
        if not piece.texts:
            self._pending = []
        elif len(self._kept) < MAX_EXAMPLES or piece.file < self._kept[-1].file:
            for line in islice(lines, MAX_EXAMPLES - len(self._pending)):
                self._pending.append(line._replace(text=line.text[:_KEPT_BYTES]))

    def first(self) -> list[Line]:
        return sorted(self._kept + self._pending)[:MAX_EXAMPLES]
