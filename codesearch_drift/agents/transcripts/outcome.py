"""What a recorded result says of one search. A call's output may be that of several commands."""

from __future__ import annotations

import re

from codesearch_drift.agents.transcripts.events import Reply
from codesearch_drift.core.ripgrep import reason
from codesearch_drift.core.settings import Settings
from codesearch_drift.model.context import Outcome
from codesearch_drift.model.search import Search

_EMPTY = re.compile(
    r"\s*(?:(?:Exit code|Command exited with code:) 1\s*)?\Z"
    r"|No (?:files|matches) found|\(Bash completed with no output\)"
)
_NEVER_RAN = re.compile(r"(?m)^(?:zsh|\(eval\)):(?:\d+:)? no matches found: (.+)$")
_NO_PROGRAM = re.compile(
    r"(?m)^\S+ (?:line \d+: )?(?:command not found: (rg|grep)|(rg|grep): command not found)$"
)
_MISSING = re.compile(
    r"(?m)^(?:(?:u?grep|rg): (?:warning: )?)?(.+?): (?:IO error .*: )?No such file or directory"
)
_MISSING_IN_TOOL = re.compile(r"Path does not exist: (\S+?)(?:\. |<|\s|$)")
_REJECTED = re.compile(
    r"(?m)^(?:(?:rg: )?regex parse error:|u?grep: "
    r"(?:Unmatched|Invalid|parenthes|brackets|repetition))"
)
_CUT_SHORT = re.compile(
    r"\A<persisted-output>|(?m:^\.\.\. \[\d+ (?:lines|characters) truncated\] \.\.\.)"
    r"|…\d+ (?:tokens|chars) truncated…"
)
_DENIED_BY_HOOK = re.compile(r"codesearch-drift: .*?(returns [^;]+ ceiling of [\d,]+)")
_NOT_THE_SEARCH = (
    "grep: ",
    "rg: ",
    "Command exited",
    "Command terminated",
    "Command failed",
    "<tool_use_error>",
    "The user doesn't want",
    "Permission ",
    "[Request interrupted",
)
_HEAD = 4000


def outcome(search: Search, reply: Reply | None, alone: bool, settings: Settings) -> Outcome:
    """`alone` says that no other search in the call can have caused the output."""
    if reply is None or reply.text is None:
        return Outcome("unknown")
    text = reply.text
    head = text[:_HEAD]
    if found := _failure(search, head, alone, reply.failed):
        return found
    if _EMPTY.match(head):
        silent = (
            search.flow.output in ("captured", "saved", "discarded")
            and not search.context.call.tool
        )
        return Outcome("unknown" if silent or search.has("--quiet") else "empty")
    if reply.failed or not (alone and _is_whole_call(search)) or head.startswith(_NOT_THE_SEARCH):
        return Outcome("unknown")
    lines = text.count("\n")
    cut = ("truncated" in text or head.startswith("<persisted")) and _CUT_SHORT.search(text)
    if cut or lines > settings.volume_ceiling or len(text) > settings.volume_bytes:
        amount = (
            "so much that the host cut it short"
            if cut
            else f"{len(text):,} characters on {lines:,} lines"
        )
        return Outcome("flooded", f"returned {amount}")
    counts_nothing = search.has("--count") or any(
        stage.name == "wc" for stage in search.flow.downstream
    )
    return Outcome("unknown" if counts_nothing else "found")


def _is_whole_call(search: Search) -> bool:
    """Whether nothing else in the call prints: it is one pipeline, after at most a `cd`."""
    if search.context.call.tool:
        return True
    script, statement = search.context.script, search.flow.statement
    if not script or not statement:
        return False
    return all(
        stage.name == "cd" or stage.node in (own.node for own in statement.own.stages)
        for stage in script.stages()
    )


def _failure(search: Search, head: str, alone: bool, failed: bool) -> Outcome | None:
    if failed and (denial := _DENIED_BY_HOOK.search(head)) and search.flow.output == "shown":
        return Outcome("flooded", f"was denied by the hook: it {denial[1]}")
    values = [word.value for word in search.words]
    if "no matches found" in head:
        for glob in _NEVER_RAN.findall(head):
            if glob in values:
                return Outcome("never run", glob)
    if "command not found" in head and (found := _NO_PROGRAM.search(head)):
        if (found[1] or found[2]) == search.tool.name:
            return Outcome("no program", f"{search.tool.name} was not installed")
    if "No such file" in head:
        for path in _MISSING.findall(head):
            if any(word.value.rstrip("/") == path.rstrip("/") for word in search.paths):
                return Outcome("path missing", path)
    if search.context.call.tool and failed:
        if found := _MISSING_IN_TOOL.search(head):
            return Outcome("path missing", found[1])
        if "InputValidationError" in head[:60] or "ENOENT" in head:
            return Outcome(
                "no program", re.sub(r"</?tool_use_error>", "", head.splitlines()[-1])[:200]
            )
    if alone and (found := _REJECTED.match(head.removeprefix("Exit code 2\n"))):
        return Outcome("rejected", reason(found.string))
    return None
