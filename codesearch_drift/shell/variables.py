"""What is known at a point of a script: variables' values and the working directory."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Mapping
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

from tree_sitter import Node

from codesearch_drift.core.text import followed_by
from codesearch_drift.shell.syntax import Syntax, branch_end
from codesearch_drift.shell.words import (
    NEXT_ITEM,
    Lookup,
    Unreadable,
    Word,
    read_command,
    read_word,
)

_REPEATED = ("for_statement", "c_style_for_statement", "while_statement", "function_definition")
_WRAPPING = ("declaration_command", "variable_assignments", "redirected_statement")
_SETTERS = (
    "read",
    "for",
    "select",
    "getopts",
    "mapfile",
    "readarray",
    "unset",
    "let",
    "eval",
    "printf -v",
)
_ASSIGNS = re.compile(r"(?:[+:]|\[[^\]\n]*\])?=")
_MAX_VALUE = 10_000
_MAX_CHAIN = 20


class Binding(NamedTuple):
    """One of the values that a loop or a caller gives a name, between two offsets."""

    value: str
    start: int
    end: int


Bindings = Mapping[str, Binding]


class Variables:
    """Answers only where the answer holds on every path to that point."""

    def __init__(self, text: str, syntax: Syntax, outer: Lookup, folder: str | None) -> None:
        self._text = text
        self._syntax = syntax
        self._outer = outer
        self._folder = folder
        self._assignments: dict[str, list[int]] = {}
        self._values: dict[int, str | None] = {}
        self._depth = 0
        self._bound: Bindings = {}

    def given(self, bound: Bindings) -> Variables:
        """The same, in one round of a loop or one call of a function."""
        if not bound:
            return self
        other = copy(self)
        other._values, other._bound = {}, bound
        return other

    @cached_property
    def sourcings(self) -> list[int]:
        """Where another file is read in, which may set anything."""
        found = re.finditer(r"(?<![^\s;&|({])(?:source|\.)[ \t]+\S", self._text)
        starts = (each.start() for each in found)
        return [
            at
            for at in starts
            if any(n.type == "command_name" for n in self._syntax.around(at)[:2])
        ]

    def places(self, name: str) -> list[int]:
        """Where a variable is assigned."""
        if name not in self._assignments:
            starts = filter(self._starts_a_word, followed_by(self._text, name, _ASSIGNS))
            self._assignments[name] = [at for at in starts if self._syntax.kind_at(at) != "comment"]
        return self._assignments[name]

    def _starts_a_word(self, offset: int) -> bool:
        before = self._text[offset - 1 : offset] if offset else ""
        return not (before.isalnum() or before in ("_", "$", "-"))

    @cached_property
    def _set_otherwise(self) -> set[str]:
        """The names that `read`, `for` and the like set."""
        names = set()
        for setter in _SETTERS:
            for found in re.finditer(rf"{setter} ([^\n;|&<]*)", self._text):
                if self._starts_a_word(found.start()) and self._is_code(found.start()):
                    names |= {*re.findall(r"(?<![\w${])\w+", found[1].partition(" in ")[0])}
        return names

    def _is_code(self, offset: int) -> bool:
        return self._syntax.kind_at(offset) not in ("comment", "raw_string", "string_content")

    def is_set(self, name: str, *, outside: Word) -> bool:
        """Whether the script sets a variable anywhere but in one word."""
        places = (at for at in self.places(name) if not outside.start <= at < outside.end)
        return name in self._set_otherwise or any(map(self._is_code, places))

    def value(self, offset: int, name: str) -> str | None:
        """A variable's value at an offset."""
        if (bound := self._bound.get(name)) and bound.start <= offset < bound.end:
            return bound.value
        if name.isdigit():
            return self._outer(name)
        name, is_array = name.removesuffix("[@]"), name.endswith("[@]")
        places = self.places(name)
        if not places and name in self._set_otherwise:
            return None
        if not places:
            return self._outer(name + "[@]" * is_array)
        before = bisect_left(places, offset)
        if not before:
            return None
        last = places[before - 1]
        nodes = self._syntax.around(last)
        if len(nodes) < 3 or nodes[1].type != "variable_assignment" or nodes[2].type == "command":
            return None
        if not nodes[1].end_byte <= offset < _reach(nodes[1:]):
            return None
        is_local = self._is_local(last)
        if name in self._set_otherwise and not (is_local and self._only_assigned(name, nodes)):
            return None
        if not is_local and any(last < at < offset for at in self.sourcings):
            return None
        if len(places) > 1:
            around = self._syntax.around(offset)
            if any(node.type in _REPEATED and node.start_byte > last for node in around):
                return None
            # A function that assigns it may have been called in between.
            others = (place for place in places[:_MAX_CHAIN] if not self._is_local(place))
            if not is_local and any(self._in_other_function(place, nodes) for place in others):
                return None
        value = self._assigned(last, name)
        return value if is_array or value is None else value.partition(NEXT_ITEM)[0]

    def _is_local(self, place: int) -> bool:
        nodes = self._syntax.around(place)
        return len(nodes) > 2 and self._text.startswith("local ", nodes[2].start_byte)

    def _only_assigned(self, name: str, nodes: list[Node]) -> bool:
        """Whether no `read`, `for` or the like sets a name in the function around some nodes."""
        function = next((node for node in nodes if node.type == "function_definition"), nodes[-1])
        body = self._text[function.start_byte : function.end_byte]
        return not re.search(rf"\b(?:{'|'.join(_SETTERS)}) [^\n;|&<]*(?<![\w${{]){name}\b", body)

    def _in_other_function(self, place: int, nodes: list[Node]) -> bool:
        around = self._syntax.around(place)
        return any(node.type == "function_definition" and node not in nodes for node in around)

    def _assigned(self, place: int, name: str) -> str | None:
        start = place + len(name) + 1
        if place not in self._values and self._depth < _MAX_CHAIN:
            self._depth += 1
            try:
                words = self._words(start, partial(self.value, place))
            finally:
                self._depth -= 1
            value = NEXT_ITEM.join(word.value for word in words)
            # An empty value is nearly always a default that something else replaces.
            usable = (
                all(word.known and word.value for word in words) and 0 < len(value) <= _MAX_VALUE
            )
            self._values[place] = value if usable and self._text[start - 1] == "=" else None
        return self._values.get(place)

    def _words(self, start: int, lookup: Lookup) -> list[Word]:
        """The one word of an assignment, or the items of an array."""
        if not self._text.startswith("(", start):
            return [read_word(self._text, start, lookup)]
        words: list[Word] = []
        while True:
            line = read_command(self._text, start + 1, lookup)
            words += line.words
            start = self._text.find("\n", line.end) if line.ending == "#" else line.end
            if line.ending not in ("\n", "#") or start < 0:
                expands = any(word.globs and word.value[0] != "-" for word in words)
                return words if line.ending == ")" and not expands else []

    @cached_property
    def _moves(self) -> list[tuple[int, int, int, str | None]]:
        """Each `cd`: where it is, how far it surely holds, how far it may hold, and its target."""
        moves = []
        for found in re.finditer(r"cd\b|pushd\b|popd\b", self._text):
            nodes = self._syntax.around(found.start())
            if len(nodes) < 4 or nodes[1].type != "command_name":
                continue
            try:
                lookup = partial(self.value, found.start())
                words = read_command(self._text, found.start(), lookup).words
            except Unreadable:
                words = []
            target = words[1].value if len(words) == 2 and words[1].known else None
            subshells = (n for n in nodes if n.type in ("subshell", "command_substitution"))
            limit = next(subshells, nodes[-1]).end_byte
            moves.append(
                (found.start(), _reach(nodes[2:]), limit, None if target == "-" else target)
            )
        return moves

    def folder(self, offset: int) -> str | None:
        """The working directory at an offset, relative to where the script started."""
        folder = self._folder
        for place, surely, perhaps, target in self._moves:
            if place < offset < perhaps:
                if folder is None or target is None or offset >= surely:
                    return None
                folder = os.path.normpath(os.path.join(folder, target))
        return folder


def _reach(nodes: list[Node]) -> int:
    """The offset up to which the first of these nested nodes is sure to have run."""
    statement = nodes[0]
    for node in nodes[1:]:
        leads = node.type == "list" and node.start_byte == statement.start_byte
        if not (leads or node.type in _WRAPPING):
            return branch_end(node, statement.start_byte)
        statement = node
    return statement.end_byte
