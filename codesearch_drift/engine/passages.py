"""Matching lines with their text and context, from files that are known to match."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from codesearch_drift import process
from codesearch_drift.engine import ripgrep
from codesearch_drift.engine.tree import Tree

_FORMAT = ["-Hn", "--column", "--no-heading", "--null", "--no-context-separator", "--text"]
_RECORD = rb"([^\0]*)\0(\d+)(?:-|:(\d+):)(.*)\n"


class Passage(NamedTuple):
    """A line. `column` is the byte offset of its first match, or None for a line of context."""

    file: int
    number: int
    column: int | None
    text: bytes


def read(
    tree: Tree, arguments: Sequence[str], files: Sequence[int], most: int, context: int
) -> list[Passage]:
    """The first `most` matching lines in order, each with its context."""
    found = []
    for target in tree.named(files):
        argv = [*ripgrep.command(), *_FORMAT, f"-m{most}", f"-C{context}", *arguments, *target]
        for path, number, column, text in re.findall(_RECORD, process.run(argv, tree.options)):
            found.append(
                Passage(tree.find(path), int(number), int(column) - 1 if column else None, text)
            )
    found.sort(key=lambda passage: passage[:2])
    matches = [passage for passage in found if passage.column is not None]
    if len(matches) <= most:
        return found
    last, beyond = matches[most - 1], matches[most]
    return [p for p in found if p[:2] < beyond[:2] and p[:2] <= (last.file, last.number + context)]
