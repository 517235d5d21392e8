"""What the readers of host files hand on."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from codesearch_drift import mention
from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.surroundings import Surroundings


class Snippet(NamedTuple):
    """Text in a host file that is shell, or one pygrep pattern, or a pasted `/codesearch`."""

    script: Excerpt
    around: Surroundings = Surroundings()
    kind: Literal["shell", "pygrep", "pasted"] = "shell"
    in_table: bool = False
    in_make: bool = False
    flags: tuple[str, ...] = ()
    quoted: bool = False
    # Whether the document says what the command gave, or shows it as a specimen.
    exhibited: bool = False


class Nested(NamedTuple):
    """A document's block in another host's language, such as YAML."""

    language: str
    block: Excerpt
    quoted: bool = False
    exhibited: bool = False


mentions = re.compile(mention.PATTERN).search
# A command, as opposed to the mere name of a program.
runs_a_search = re.compile(r"(?<![\w./-])(?:[ef]?grep|rg)[ \t]+[-'\"\w$]").search


def closing(text: str, opening: int) -> int:
    """The offset after the bracket that closes the one at `opening`, quotes notwithstanding."""
    pair, depth = ("()" if text[opening] == "(" else "{}"), 0
    for bracket in re.compile(f"[{pair}]").finditer(text, opening):
        depth += 1 if bracket[0] == pair[0] else -1
        if not depth:
            return bracket.end()
    return len(text)
