"""What the rules about matching part of a longer text share."""

from __future__ import annotations

import re

from codesearch_drift.model.fault import Basis, Fault
from codesearch_drift.model.search import Search
from codesearch_drift.rules.case import Pattern
from codesearch_drift.shell import programs, uses

# The words with which a program is asked for a list.
_ASKS_FOR_A_LIST = (
    r"-{0,2}(?:ls|ps|list[\w-]*|images|branch|tag|remote|clusters|get-selections)|-[lL]|-qa"
)
_TABLES = r"/etc/(?:passwd|group|hosts|fstab|mtab|shadow)|/proc/(?:mounts|modules|filesystems)"
_LISTS = ("ls", "lsmod", "mount", "df", "groups", "getent", "lsblk")


def is_a_test(search: Search) -> bool:
    """Whether the script only asks if anything matches."""
    flow = search.flow
    if search.context.kind != "script" or search.has("--invert-match"):
        return False
    counted = [stage.name for stage in flow.downstream] in (["wc"], ["wc", "tr"])
    if counted or flow.downstream:
        return counted
    return bool(
        search.only_asks or flow.expects or uses.is_tested(flow) or uses.is_tested_for_text(flow)
    )


def is_used(search: Search) -> bool:
    """Whether a program, and not a person, reads the answer."""
    return search.context.kind == "script" and (search.flow.output != "shown" or is_a_test(search))


def inputs(search: Search) -> list[str]:
    """The files that it reads, itself or through `cat`."""
    piped = (
        word
        for stage in search.flow.upstream[:1]
        if stage.name == "cat"
        for word in stage.arguments
    )
    return [word.value for word in search.paths] or list(piped)


def lists_names(search: Search) -> bool:
    """Whether its input is a list of things that have names."""
    stages, files = search.flow.upstream, inputs(search)
    if search.has("--in-array") or (files and all(re.fullmatch(_TABLES, each) for each in files)):
        return True
    if not stages or any(programs.search_flags(each) is not None for each in stages):
        return False
    first, written = stages[0], stages[0].script.source(stages[0].node)
    if first.name == "echo":
        return bool(re.search(r"\$\{?PATH\b|\[[@*]\]", written))
    # A listing that is already narrowed to the name has no other.
    names = re.findall(r"\$\{?(\w+)", search.written)
    narrowed = "--filter" in written or any(
        re.search(rf"\$\{{?{name}\b", written) for name in names
    )
    asks = any(re.fullmatch(_ASKS_FOR_A_LIST, word) for word in first.arguments[:3])
    return (first.name in _LISTS or asks) and not narrowed


def partial_match(
    pattern: Pattern, message: str, line: str, value: str = "", *, sure: bool = True
) -> Fault:
    """A fault that a line proves. Unless it is `sure` that such lines occur, it is a note."""
    shown = sure or pattern.settings.strict
    witness = pattern.also_matches(line, value) if shown else None
    basis: Basis = "tree" if sure and witness else "principle"
    return Fault(
        message, pattern.span(0, len(pattern.text)), basis, subject=pattern.text, witness=witness
    )
