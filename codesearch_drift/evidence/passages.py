"""Matching lines with their text and context, from files that are known to match."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codesearch_drift.core import process, ripgrep
from codesearch_drift.evidence import output
from codesearch_drift.evidence.tree import Tree

# With these, a line of context has 0 in the place of a match's column.
_FORMAT = ["--column", "--no-context-separator", "--field-context-separator=:0:", "--text"]


class Passage(NamedTuple):
    """A line. `column` is the byte offset of its first match, or None for a line of context."""

    file: int
    number: int
    column: int | None
    text: bytes


def enough_files(counts: Iterable[tuple[int, int]], most: int) -> list[int]:
    """Of some files with their numbers of lines, the first that together hold `most`."""
    files, lines = [], 0
    for file, count in counts:
        if lines >= most:
            break
        files.append(file)
        lines += count
    return files


def read(
    tree: Tree, arguments: Sequence[str], files: Sequence[int], most: int, context: int
) -> list[Passage]:
    """The matching lines in order, with their context. A file is left after `most` of them."""
    found = []
    for target in tree.named(files):
        argv = [*ripgrep.command(), *ripgrep.LINE_FORMAT, *_FORMAT, f"-C{context}"]
        argv += [f"-m{most}"] * ("--vimgrep" not in arguments)
        printed = process.stream([*argv, *arguments, *target], tree.options)
        for path, lines in output.by_file(printed):
            numbers, rests = output.numbered(lines)
            for number, column, text in zip(numbers, *output.numbered(rests), strict=True):
                column = min(column, 1) if text.startswith(output.OMITTED) else column
                found.append(Passage(tree.find(path), number, column - 1 if column else None, text))
    # A search across lines prints a line once for each match that starts there.
    return sorted({each[:2]: each for each in reversed(found)}.values(), key=lambda each: each[:2])
