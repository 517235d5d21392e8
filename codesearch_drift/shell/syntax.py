"""The adapter around tree-sitter-bash. It is asked only where things start and what holds them.

Its words are never used: it splits them at line continuations, takes arguments for redirection
targets, and sometimes runs one command into the next line.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from codesearch_drift.shell.words import Unreadable

_MAX_ANCESTORS = 300
_PARSE_SECONDS = 5
_CHUNK = 4096
_BACKTICKS = r"`(?:\\.|[^`\\\n])*+`"
_QUOTED = re.compile(rf"""\\.|'[^'\n]*'|"(?:\\.|{_BACKTICKS}|[^"`\\\n])*+"|{_BACKTICKS}""")


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


class Syntax:
    """A parsed script. Offsets are those of the text's characters."""

    def __init__(self, text: str) -> None:
        text = _QUOTED.sub(_blanked, text) if "`" in text and '\\"' in text else text
        # One ASCII byte for each character: some others crash the grammar's scanner.
        masked = text.replace("?", "\1").encode("ascii", "replace").translate(_MASK) + b"\n"
        deadline = time.monotonic() + _PARSE_SECONDS
        late = False

        def read(offset: int, _: object) -> bytes:
            nonlocal late
            late = late or time.monotonic() > deadline
            return b"" if late else masked[offset : offset + _CHUNK]

        if masked.count(b"<<") > 40 and _stacked_heredocs(masked):
            raise Unreadable("it opens too many here-documents at once")
        self._tree = Parser(_language()).parse(read)
        if late:
            raise Unreadable(f"it could not be parsed within {_PARSE_SECONDS} s")
        self.has_error = self._tree.root_node.has_error

    def around(self, offset: int) -> list[Node]:
        """The nodes that hold an offset, innermost first."""
        root = self._tree.root_node
        leaf = root.descendant_for_byte_range(offset, offset + 1) or root
        nodes = [root]
        while nodes[-1] != leaf and (child := nodes[-1].child_with_descendant(leaf)):
            nodes.append(child)
            if len(nodes) > _MAX_ANCESTORS:
                raise Unreadable(f"it nests deeper than {_MAX_ANCESTORS} levels")
        return nodes[::-1]


_MASK = bytes.maketrans(b"?\1\0", b"_?_")


def _blanked(found: re.Match[str]) -> str:
    """The grammar does not undo the escapes in backticks, and `\\"` can derail it for good."""
    if found[0][0] not in '"`' or '\\"' not in found[0]:
        return found[0]
    return re.sub(rf"(\\.)|{_BACKTICKS}", lambda m: m[1] or f"`{'_' * (len(m[0]) - 2)}`", found[0])


def _stacked_heredocs(masked: bytes) -> bool:
    """The scanner keeps open here-documents in a buffer of fixed size."""
    return any(line.count(b"<<") > 20 for line in masked.split(b"\n"))


def branch_end(block: Node, offset: int) -> int:
    """Where the branch of a block that holds an offset ends."""
    later: Iterator[Node] = (
        child
        for child in (block.children if block.type == "if_statement" else ())
        if child.type in ("elif_clause", "else_clause") and child.start_byte > offset
    )
    return next((child.start_byte for child in later), block.end_byte)


def condition_body(nodes: list[Node], offset: int) -> tuple[str, int, int] | None:
    """If an offset lies in the condition of an `if` or a loop: the keyword, and the body's span."""
    for node in nodes:
        if node.type in ("if_statement", "elif_clause", "while_statement"):
            body = next((c for c in node.children if c.type in ("then", "do_group")), None)
            if body is None or offset > body.start_byte:
                return None
            return node.children[0].type, body.start_byte, branch_end(node, offset)
    return None
