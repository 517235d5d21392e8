"""The adapter around tree-sitter-bash. It is asked only where things start and what holds them.

Its words are never used: it splits them at line continuations, takes arguments for redirection
targets, and sometimes runs one command into the next line.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder

from tree_sitter import Language, Node, Parser

from codesearch_drift.shell.words import Unreadable

_MAX_ANCESTORS = 300
_PARSE_SECONDS = 5
_MAX_REPARSES = 3
_CHUNK = 4096
_BACKTICKS = r"`(?:\\.|[^`\\\n])*+`"
_QUOTED = re.compile(rf"""\\.|'[^'\n]*'|"(?:\\.|{_BACKTICKS}|[^"`\\\n])*+"|{_BACKTICKS}""")


@cache
def _language() -> Language:
    """The package's own `__init__` would add a sixth to the hook's time, so it is passed by."""
    package = PathFinder.find_spec("tree_sitter_bash")
    binding = package and PathFinder.find_spec("_binding", package.submodule_search_locations)
    if not binding or not binding.loader:
        raise ImportError("tree-sitter-bash is not installed")
    module = binding.loader.create_module(binding)
    assert module is not None
    return Language(module.language())


class Syntax:
    """A parsed script. Offsets are those of the text's characters."""

    def __init__(self, text: str) -> None:
        text = _QUOTED.sub(_blanked, text) if "`" in text and '\\"' in text else text
        # One ASCII byte for each character: some others crash the grammar's scanner.
        masked = text.replace("?", "\1").encode("ascii", "replace").translate(_MASK) + b"\n"
        # `[` is an ordinary command. The grammar's own rule for it may swallow the next lines.
        masked = re.sub(rb"\[(?<![^\s;&|(!]\[)( .*? )\](?![^\s;&|)])", rb"_\1_", masked)
        deadline = time.monotonic() + _PARSE_SECONDS
        late = False

        def read(offset: int, _: object) -> bytes:
            nonlocal late
            late = late or time.monotonic() > deadline
            return b"" if late else masked[offset : offset + _CHUNK]

        if masked.count(b"<<") > 40 and _stacked_heredocs(masked):
            raise Unreadable("it opens too many here-documents at once")
        self._around: dict[int, list[Node]] = {}
        parser = Parser(_language())
        self._tree = parser.parse(read)
        for _ in range(_MAX_REPARSES):
            if late or not (ends := self._missed_line_ends(masked)):
                break
            patched = bytearray(masked)
            for at in ends:
                patched[at] = ord(";")
            masked = bytes(patched)
            self._tree = parser.parse(read)
        if late:
            raise Unreadable(f"it could not be parsed within {_PARSE_SECONDS} s")
        self.has_error = self._tree.root_node.has_error

    def _missed_line_ends(self, masked: bytes) -> list[int]:
        """After a pipeline the grammar may run on into the next line. `;` stops that."""
        ends = []
        for line in re.finditer(rb"\|.*(?<![\\|&])\n", masked):
            node = self._tree.root_node.descendant_for_byte_range(line.end() - 1, line.end())
            while node is not None and node.type in ("word", "concatenation"):
                node = node.parent
            if node is not None and node.type in (
                "command",
                "file_redirect",
                "redirected_statement",
            ):
                comment = re.search(rb" #[^'\"]*\n", line[0])
                ends.append(line.start() + comment.start() if comment else line.end() - 1)
        return ends

    def kind_at(self, offset: int) -> str:
        """The type of the innermost node that holds an offset."""
        node = self._tree.root_node.descendant_for_byte_range(offset, offset + 1)
        return node.type if node else ""

    def around(self, offset: int) -> list[Node]:
        """The nodes that hold an offset, innermost first."""
        if offset not in self._around:
            self._around[offset] = self._nodes_around(offset)
        return self._around[offset]

    def _nodes_around(self, offset: int) -> list[Node]:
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


def branches_of(block: Node, offset: int) -> tuple[list[Node], list[Node]] | None:
    """If an offset is in the condition of an `if` or a loop: what runs on success and failure."""
    if block.type not in ("if_statement", "elif_clause", "while_statement"):
        return None
    children = block.children
    body = next((at for at, c in enumerate(children) if c.type in ("then", "do_group")), None)
    if body is None or offset > children[body].start_byte:
        return None
    others = [child for child in children if child.type == "else_clause"]
    own = [
        c for c in children[body:] if c.is_named and c.type not in ("elif_clause", "else_clause")
    ]
    return (others, own) if children[0].type == "until" else (own, others)
