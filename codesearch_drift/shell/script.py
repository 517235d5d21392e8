"""Finding the commands of a script that mention a search, each with its surroundings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from codesearch_drift import mention
from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell import words as shell_words
from codesearch_drift.shell.state import State
from codesearch_drift.shell.surroundings import Surroundings, surroundings
from codesearch_drift.shell.syntax import Syntax
from codesearch_drift.shell.words import Lookup, Simple, Unreadable, Word, read_command
from codesearch_drift.shell.wrappers import Inner, script_of, unwrap

_MAX_LAYERS = 6
_TEXT = ("string", "raw_string", "ansi_c_string", "heredoc_body")
_STARTS_LIKE_A_SEARCH = r"(?:^|[|;&(`]|\b(?:if|git|sudo|xargs|then|do) )\s*(?:[ef]?grep|rg)\s+\S"
_MAX_COMMAND = 100_000


class Call(NamedTuple):
    """A program about to be run. Its words' offsets are in `script`."""

    inner: Inner
    script: Excerpt
    around: Surroundings


class Skipped(NamedTuple):
    """A search that could not be read, at an offset of the file.

    `mendable` means that the fault is in how the file was saved.
    """

    offset: int
    reason: str
    mendable: bool = False


def _no_variable(_: str) -> None:
    return None


def calls(
    script: Excerpt,
    outer: Surroundings,
    *,
    loose: bool = False,
    lookup: Lookup = _no_variable,
    layers: int = 0,
) -> Iterator[Call | Skipped]:
    """`loose` is for documents, where a block may mix commands with output and prose."""
    offsets = [found.start() for found in re.finditer(mention.PATTERN, script.text)]
    if not offsets:
        return
    try:
        if layers > _MAX_LAYERS:
            raise Unreadable(f"it nests deeper than {_MAX_LAYERS} scripts")
        finder = _Finder(script, outer, loose, lookup, layers)
    except Unreadable as error:
        yield Skipped(script.starts[offsets[0]], str(error))
        return
    for offset in offsets:
        try:
            yield from finder.at(offset)
        except Unreadable as error:
            if finder.looks_like_a_search(offset):
                yield Skipped(script.starts[offset], str(error))


class _Finder:
    def __init__(
        self, script: Excerpt, outer: Surroundings, loose: bool, lookup: Lookup, layers: int
    ) -> None:
        self.script, self.text = script, script.text
        self.outer, self.loose, self.layers = outer, loose, layers
        self.syntax = Syntax(script.text)
        self.state = State(script.text, self.syntax, lookup, outer.folder)
        self.last: tuple[int, Simple] | None = None
        self.seen: set[tuple[str, int]] = set()

    def first_time(self, kind: str, offset: int) -> bool:
        new = (kind, offset) not in self.seen
        self.seen.add((kind, offset))
        return new

    def looks_like_a_search(self, offset: int) -> bool:
        start = self.text.rfind("\n", max(offset - 200, 0), offset) + 1 or max(offset - 200, 0)
        found = re.finditer(_STARTS_LIKE_A_SEARCH, self.text[start : offset + 40])
        return any(each.start() <= offset - start < each.end() for each in found)

    def at(self, offset: int) -> Iterator[Call | Skipped]:
        nodes = self.syntax.around(offset)
        if nodes[0].type == "comment":
            return
        if ticks := self.backticks_around(offset, nodes):
            yield from self.in_backticks(*ticks, offset)
            return
        holder = next((n for n in nodes if n.type in ("command", "heredoc_body", "ERROR")), None)
        kinds = [node.type for node in nodes[: nodes.index(holder) if holder else None]]
        in_text = any(kind in _TEXT for kind in kinds)
        if holder is None and not (self.loose and self.syntax.has_error):
            if not in_text and "variable_assignment" not in kinds:
                # Run on from an earlier line, it may have become a redirection's target.
                yield from self.line_alone(offset)
        elif holder is not None and holder.type == "heredoc_body":
            if not (self.loose and self.syntax.has_error):
                raise Unreadable("it is inside a here-document")
            yield from self.line_alone(offset)
        elif holder is None or holder.type == "ERROR" or self.adrift(holder, offset, nodes):
            yield from self.line_alone(offset)
        else:
            yield from self.command(holder.start_byte, offset, nodes[nodes.index(holder) :])

    def adrift(self, command: Node, offset: int, nodes: list[Node]) -> bool:
        """Inside an error, tree-sitter loses track of which quotes and backticks are open."""
        if not any(node.type == "ERROR" for node in nodes):
            return False
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        earlier = re.search(r"(?<!\\)\n", self.text[command.start_byte : offset])
        return bool(earlier) or line.count("`") % 2 == 1

    def command(self, start: int, offset: int, nodes: list[Node]) -> Iterator[Call | Skipped]:
        try:
            simple = self.read(start)
            # tree-sitter sometimes runs a command on into the lines after it.
            while simple.end <= offset:
                line_end = self.text.find("\n", simple.end) if simple.ending == "#" else simple.end
                if line_end < 0 or line_end > offset:
                    return
                start = line_end + (1 if simple.ending == "#" else len(simple.ending))
                simple = self.read(start)
        except Unreadable:
            if "\n" not in self.text[start:offset]:
                raise
            yield from self.line_alone(offset)
            return
        if self.loose and self.syntax.has_error and self.in_runaway_quote(simple, offset):
            yield from self.line_alone(offset)
        elif simple.words and self.first_time("command", start):
            yield from self.unwrapped(simple, nodes)

    def in_runaway_quote(self, simple: Simple, offset: int) -> bool:
        """An apostrophe in prose opens a quote that swallows the commands after it."""
        return any(w.start < offset < w.end and "\n" in w.value for w in simple.words)

    def read(self, start: int) -> Simple:
        if self.last is None or self.last[0] != start:
            self.last = start, read_command(self.text, start, partial(self.state.value, start))
        simple = self.last[1]
        if simple.end - start > _MAX_COMMAND:
            raise Unreadable(f"the command is longer than {_MAX_COMMAND:,} characters")
        return simple

    def unwrapped(self, simple: Simple, nodes: list[Node]) -> Iterator[Call | Skipped]:
        start = simple.words[0].start
        around = surroundings(self.text, simple, nodes, self.outer)
        around = around._replace(folder=self.state.folder(start))
        for inner in unwrap(simple.words, fed=self.outer.fed):
            word = script_of(inner)
            if word is None:
                yield Call(inner, self.script, around._replace(fed=inner.fed))
                continue
            script = _script_in(self.script, word)
            within = around._replace(shell=inner.name, fed=False, open_input=True)
            yield from calls(script, within, layers=self.layers + 1)

    def backticks_around(self, offset: int, nodes: list[Node]) -> tuple[int, int, bool] | None:
        """Their content's span, and whether they stand in double quotes."""
        opening = None
        for node, outer in pairwise(nodes):
            if node.type == "command_substitution" and node.children[0].type.endswith("`"):
                opening = node.children[0].end_byte - 1, outer.type == "string"
        whole = opening and shell_words.BACKTICKS.match(self.text, opening[0])
        if opening and whole and whole.end() > offset:
            return whole.start() + 1, whole.end() - 1, opening[1]
        return None

    def in_backticks(
        self, start: int, end: int, quoted: bool, offset: int
    ) -> Iterator[Call | Skipped]:
        if self.first_time("backticks", start):
            # Within double quotes, the shell also takes the backslash from `\"`.
            mark = '"' * quoted
            script = self.script.slice(start, end)
            script = script.sub(rf"\\([$`\\{mark}])", lambda found: found[1])
            script = script.inside(partial(re.sub, rf"[`{mark}]|\\(?=[$`\\{mark}]|\Z)", r"\\\g<0>"))
            within = self.outer._replace(output="captured", folder=self.state.folder(offset))
            lookup = partial(self.state.value, start)
            yield from calls(script, within, lookup=lookup, layers=self.layers + 1)

    def line_alone(self, offset: int) -> Iterator[Call | Skipped]:
        """Where the whole does not parse, the line that holds the search often does."""
        start = end = offset
        while (start := self.text.rfind("\n", 0, start)) > 0 and self.text[start - 1] in "\\|":
            pass
        while (end := self.text.find("\n", end + 1)) > 0 and self.text[end - 1] in "\\|":
            pass
        line = self.script.slice(start + 1, len(self.text) if end < 0 else end)
        if line.text.strip() == self.text.strip():
            yield from self.from_keyword(offset)
        elif self.first_time("line", start):
            within = self.outer._replace(folder=None, open_input=True)
            yield from calls(line, within, loose=self.loose, layers=self.layers + 1)

    def from_keyword(self, offset: int) -> Iterator[Call | Skipped]:
        """A line such as `if grep -q a b; then` is no script, but its command is whole."""
        head = re.search(r"(?:^|\||&&|;|\$\()([^|&;'\"`(]*)\Z", self.text[:offset])
        quotes = re.sub(r"\\.|'[^']*'|\"[^\"]*\"", "", self.text[: head.start(1)] if head else "'")
        if head is None or re.search("['\"`]", quotes):
            raise Unreadable("the shell around it could not be parsed")
        simple = self.read(head.start(1))
        if simple.words and self.first_time("command", head.start(1)):
            yield from self.unwrapped(simple, [])


def _script_in(outer: Excerpt, word: Word) -> Excerpt:
    """The value of a word, as a script whose fixes are quoted as the word is."""
    script = outer.assemble(
        (*span, char) for span, char in zip(word.spans, word.value, strict=True)
    )
    if shell_words.DOUBLE in word.quoting:
        return script.inside(partial(re.sub, r'[$`"\\]', r"\\\g<0>"))
    return script.inside(lambda text: text.replace("'", "'\\''"))
