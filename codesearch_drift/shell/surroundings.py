"""What a command reads, where its output goes, and what becomes of its exit code."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from codesearch_drift.shell.words import Simple

if TYPE_CHECKING:
    from tree_sitter import Node

_NEARBY = 400
_ALARM = (
    r"\b(?:exit|return) +[1-9]|(?<![\w=])(?:false|die|fail)\b|::error"
    r"|(?i:\b(?:fail\w*|err\w*|status)=[1t])"
)


class Surroundings(NamedTuple):
    """The defaults describe a command that stands alone."""

    shell: str = "sh"
    # Relative to where the script started; None once that is out of sight.
    folder: str | None = "."
    input: Literal["", "pipe", "redirect"] = ""
    # Whether a caller out of sight, as of a function, may supply input.
    open_input: bool = False
    # Whether xargs or find supplies file names.
    fed: bool = False
    output: Literal["shown", "piped", "captured"] = "shown"
    # What reads a failure as "no match": `!`, `if`, `|| true`, a pipe.
    swallowed_by: str = ""
    # Whether a match raises the alarm, so that a search that cannot match passes for ever.
    forbids: bool = False
    # The text of its pipeline on either side.
    before: str = ""
    after: str = ""


def surroundings(text: str, simple: Simple, nodes: list[Node], outer: Surroundings) -> Surroundings:
    """The operators next to the command decide; tree-sitter nests redirections unreliably."""
    from codesearch_drift.shell.syntax import condition_body

    start = simple.words[0].start
    before = text[max(start - _NEARBY, 0) : start].replace("\\\n", " ").rstrip()
    before = before[before.rfind("\n") + 1 :] if before.endswith(("|", "|&", "!")) else ""
    after = re.split(r"(?<![\\|])\n", text[simple.end : simple.end + _NEARBY])[0]
    kinds = [node.type for node in nodes]

    result = outer._replace(before=before, after=after)
    if any(op[0] == "<" and fd in ("", "0") for fd, op, _ in simple.redirects):
        result = result._replace(input="redirect")
    elif re.search(r"(?<!\|)\|&?\Z", before):
        result = result._replace(input="pipe")
    elif {"function_definition", "pipeline", "redirected_statement"} & {*kinds[_block(kinds) :]}:
        result = result._replace(open_input=True, output="captured")
    if any(op[-1] in ">|" and fd in ("", "1") for fd, op, _ in simple.redirects):
        result = result._replace(output="captured")
    elif simple.ending in ("|", "|&"):
        result = result._replace(output="piped")
    elif "command_substitution" in kinds or "process_substitution" in kinds:
        result = result._replace(output="captured")

    negated = "negated_command" in kinds or simple.words[0].value == "!" or before.endswith("!")
    if condition := condition_body(nodes, start):
        keyword, body_start, body_end = condition
        alarm = bool(re.search(_ALARM, text[body_start : min(body_end, body_start + _NEARBY)]))
        if negated:
            otherwise = re.match(r"(?s)else\b(.*?)\bfi\b", text[body_end : body_end + _NEARBY])
            alarm = not alarm and bool(otherwise and re.search(_ALARM, otherwise[1]))
        forbids = alarm and "test_command" not in kinds
        return result._replace(swallowed_by=f"`{keyword}`", forbids=forbids)
    if keyword_before := re.search(r"\b((?:el)?if) +!\Z", before):
        return result._replace(swallowed_by=f"`{keyword_before[1]}`")
    if negated:
        return result._replace(swallowed_by="`!`", forbids=True)
    if fallback := re.match(r"\)?\"?\s*\|\|\s*(true\b|:|echo\b|exit 0)", after):
        return result._replace(swallowed_by=f"`|| {fallback[1]}`")
    if simple.ending == "&&":
        alarm = bool(re.search(_ALARM, after.partition("||")[0]))
        return result._replace(swallowed_by="`&&`", forbids=alarm)
    if simple.ending in ("|", "|&") and "pipefail" not in text:
        return result._replace(swallowed_by="the pipe")
    return result


def _block(kinds: list[str]) -> int:
    """The index of the innermost block, past the command's own pipeline and redirections."""
    own = ("command", "negated_command", "redirected_statement", "pipeline", "list")
    return next((at for at, kind in enumerate(kinds) if kind not in own), len(kinds))
