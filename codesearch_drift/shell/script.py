"""A parsed script, and questions about its commands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from tree_sitter import Node

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.text import followed_by
from codesearch_drift.shell.syntax import Syntax
from codesearch_drift.shell.variables import Variables
from codesearch_drift.shell.words import Lookup, Simple, Unreadable, Word, read_command
from codesearch_drift.shell.wrappers import Unwrapped, plain_name, unwrap

_OPENS_A_FUNCTION = re.compile(r" *[({]")
_STARTS_A_WORD, _ENDS_A_WORD = re.compile(r"(?<![\w$./-])"), re.compile(r"(?![\w./=(-])")
_COMMENTS = re.compile(r"(?:#[^\n]*+\s*+)*+")
_SHORT_OPTIONS = {"errexit": "e"}
# A `set` in one of these may turn an option off for later commands, but is not sure to turn it on.
_OWN_OPTIONS = ("function_definition", "subshell", "command_substitution")


class Script:
    """Shell text with its parse tree. `options` are those that are on at its start."""

    def __init__(
        self, text: MappedText, lookup: Lookup, folder: str | None, options: frozenset[str]
    ) -> None:
        self.mapped, self.text = text, text.text
        self.syntax = Syntax(text.text)
        self.variables = Variables(text.text, self.syntax, lookup, folder)
        self._options = options
        self._functions: dict[str, Node | None] = {}
        self._commands: dict[int, Simple] = {}
        self._programs: dict[int, Unwrapped | None] = {}
        self._callers: dict[str, list[Stage]] = {}

    def command(self, start: int) -> Simple:
        """The simple command at an offset. Raises `Unreadable`."""
        if start not in self._commands:
            lookup = partial(self.variables.value, start)
            self._commands[start] = read_command(self.text, start, lookup)
        return self._commands[start]

    def unwrapped(self, start: int) -> Unwrapped | None:
        """The program of the command at an offset, past `sudo`, `xargs` and the like."""
        if start not in self._programs:
            self._programs[start] = None
            with suppress(Unreadable):
                self._programs[start] = next(
                    unwrap(self.command(start).words, into_find=False), None
                )
        return self._programs[start]

    def stages(self) -> Iterator[Stage]:
        """Every simple command."""
        waiting = self.syntax.around(0)[-1:]
        while waiting:
            waiting += reversed((node := waiting.pop()).named_children)
            if node.type == "command":
                yield Stage(self, node)

    def conditions_around(self, node: Node) -> Iterator[str]:
        """The first line of each `if`, `case` and `&&` list that holds a node."""
        for outer in self.syntax.around(node.start_byte):
            if outer.type in ("if_statement", "elif_clause", "case_statement", "list"):
                yield self.text[outer.start_byte : node.start_byte].partition("\n")[0]

    def stages_with(self, regex: str) -> Iterator[Stage]:
        """The simple commands whose own words match a regex. Comments do not count."""
        return self._stages_at(found.start() for found in re.finditer(regex, self.text))

    def _stages_at(self, offsets: Iterable[int]) -> Iterator[Stage]:
        for offset in offsets:
            nodes = self.syntax.around(offset)
            command = next((node for node in nodes if node.type == "command"), None)
            if command is not None and nodes[0].type != "comment":
                yield Stage(self, command)

    def function(self, name: str) -> Node | None:
        """The definition of one of its functions."""
        if name not in self._functions:
            heads = followed_by(self.text, name, _OPENS_A_FUNCTION)
            nodes = (node for head in heads for node in self.syntax.around(head)[1:2])
            found = (node for node in nodes if node.type == "function_definition")
            named = (
                node
                for node in found
                if self.source(node.child_by_field_name("name") or node) == name
            )
            self._functions[name] = next(named, None)
        return self._functions[name]

    def callers(self, name: str) -> list[Stage]:
        """The commands that hold a function's name as a word."""
        if name not in self._callers:
            words = followed_by(self.text, name, _ENDS_A_WORD)
            stages = self._stages_at(at for at in words if _STARTS_A_WORD.match(self.text, at))
            found = (each for each in stages if name in (each.name, *each.arguments[:1]))
            self._callers[name] = list(dict.fromkeys(found))
        return self._callers[name]

    @cached_property
    def _set_commands(self) -> list[Stage]:
        found = self.stages_with(r"set +[-+]")
        return [stage for stage in found if stage.name == "set"]

    def option(self, name: str, offset: int) -> bool:
        """Whether `errexit` or `pipefail` is on at an offset, by the last `set` before it."""
        is_on, letter = name in self._options, _SHORT_OPTIONS.get(name, "\0")
        for stage in self._set_commands:
            around = self.syntax.around(stage.node.start_byte)
            block = next((n for n in around if n.type in _OWN_OPTIONS), around[-1])
            if stage.node.start_byte < offset and (offset < block.end_byte or is_on):
                for word, value in zip(stage.arguments, [*stage.arguments[1:], ""], strict=True):
                    if re.fullmatch(r"[-+][a-zA-Z]+", word) and (letter in word or value == name):
                        is_on = word[0] == "-"
        return is_on

    def after(self, statement: Node) -> Node | None:
        """The next statement in the same block, past any comments."""
        node = statement.next_named_sibling
        if node is None or node.type != "comment" or node.parent is None:
            return node
        # Each step from sibling to sibling would cost as much as all those before it.
        comments = _COMMENTS.match(self.text, node.start_byte)
        node = comments and node.parent.first_named_child_for_byte(comments.end())
        return node if node and node.type != "comment" else None

    def source(self, part: Node | Word) -> str:
        """A node or a word as it is written."""
        if isinstance(part, Word):
            return self.text[part.start : part.end]
        return self.text[part.start_byte : part.end_byte]


class Stage(NamedTuple):
    """One command of a pipeline. Its words are read only if they are asked for."""

    script: Script
    node: Node

    @property
    def simple(self) -> Simple | None:
        """None for a block, a loop or what cannot be read."""
        if self.node.type not in ("command", "test_command"):
            return None
        try:
            return self.script.command(self.node.start_byte)
        except Unreadable:
            return None

    @property
    def unwrapped(self) -> Unwrapped | None:
        """The program that it runs, past `sudo`, `xargs` and the like."""
        return self.script.unwrapped(self.node.start_byte) if self.simple else None

    @property
    def name(self) -> str:
        """The program's name, or ""."""
        if self.node.type == "command" and (
            name := plain_name(self.script.text, self.node.start_byte)
        ):
            return name
        return unwrapped.name if (unwrapped := self.unwrapped) else ""

    @property
    def arguments(self) -> list[str]:
        """The values of the words after the program's name."""
        return [word.value for word in unwrapped.words[1:]] if (unwrapped := self.unwrapped) else []
