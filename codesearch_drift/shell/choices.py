"""The sets of values that a command is run with: a loop's literal list, a function's callers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from tree_sitter import Node

from codesearch_drift.shell.script import Script
from codesearch_drift.shell.variables import Binding, Bindings
from codesearch_drift.shell.words import BARE_VARIABLE, NEXT_ITEM, Unreadable, Word, read_command
from codesearch_drift.shell.wrappers import unwrap

MAX_CHOICES = 60
_MAX_CALL_DEPTH = 2
_USES_ARGUMENTS = re.compile(r"\$\{?[1-9@]")


def choices(script: Script, offset: int) -> list[Bindings]:
    """Each way in which the command at an offset is reached. An empty one stands for the rest."""
    found = list(islice(_choices(script, offset, _MAX_CALL_DEPTH), MAX_CHOICES + 1))
    return found if len(found) <= MAX_CHOICES else [*found[:-1], {}]


def _choices(script: Script, offset: int, depth: int) -> Iterator[Bindings]:
    nodes = script.syntax.around(offset)
    at = next((at for at, node in enumerate(nodes) if node.type == "function_definition"), None)
    loops = [node for node in nodes[:at] if node.type == "for_statement"][::-1]
    # Only a function's arguments differ from call to call.
    varies = at is not None and depth and _USES_ARGUMENTS.search(script.source(nodes[at]))
    calls = _calls(script, nodes[at], depth) if at is not None and varies else iter(())
    called = False
    for bound in calls:
        called = True
        yield from _rounds(script, loops, bound)
    if not called:
        yield from _rounds(script, loops, {})


def _rounds(script: Script, loops: list[Node], bound: Bindings) -> Iterator[Bindings]:
    if not loops:
        yield bound
        return
    loop, body = loops[0], loops[0].child_by_field_name("body")
    words = _words(script, loop.start_byte, bound)
    name = words[1].value if len(words) > 3 and words[2].value == "in" else ""
    if not (name and body) or any(
        loop.start_byte < at < loop.end_byte for at in script.variables.places(name)
    ):
        yield from _rounds(script, loops[1:], bound)
        return
    for word in words[3:]:
        own = {name: Binding(word.value, body.start_byte, body.end_byte)}
        yield from _rounds(script, loops[1:], {**bound, **(own if _is_text(word) else {})})


def _calls(script: Script, function: Node, depth: int) -> Iterator[Bindings]:
    name = script.source(function.child_by_field_name("name") or function)
    moved = re.search(r"\bshift\b|\bset +--", script.source(function))
    start, end = (
        function.start_byte,
        function.start_byte + moved.start() if moved else function.end_byte,
    )
    for stage in script.callers(name):
        at = stage.node.start_byte
        for outer in _choices(script, at, depth - 1) if not start <= at < function.end_byte else ():
            called = next(unwrap(_words(script, at, outer)), None)
            if called is None or called.name != name:
                yield {}
                continue
            bound, words = {}, called.words[1:]
            for number, word in enumerate(words, 1):
                # What may split into any number of words moves all the later ones.
                if word.globs or (not word.known and BARE_VARIABLE in word.quoting):
                    break
                bound[str(number)] = Binding(word.value, start, end)
            if words and all(map(_is_text, words)):
                bound["@"] = Binding(NEXT_ITEM.join(word.value for word in words), start, end)
            yield bound


def _words(script: Script, start: int, bound: Bindings) -> list[Word]:
    try:
        if not bound:
            return script.command(start).words
        return read_command(
            script.text, start, partial(script.variables.given(bound).value, start)
        ).words
    except Unreadable:
        return []


def _is_text(word: Word) -> bool:
    return bool(word.value) and word.known and not word.globs
