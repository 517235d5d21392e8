"""What the hosts' hook contracts share."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from codesearch_drift.model.context import CallFacts

Payload = Mapping[str, Any]
Reply = Mapping[str, object]


class ToolCall(NamedTuple):
    """A call as a hook is told of it. `roots` are the project's folders, if they are known."""

    tool: str
    fields: Mapping[str, Any]
    folder: str
    roots: Sequence[str] = ()
    facts: CallFacts = CallFacts()
    # Without one, it is the user's login shell.
    shell: str = ""
    other_grep: str = "" if sys.platform == "linux" else "macOS's grep"
    # The call has run, and said that it found nothing.
    was_empty: bool = False


def tool_call(payload: Payload, variable: str = "", **facts: Any) -> ToolCall:
    """The call in a payload of Claude Code's shape. `variable` may name the project."""
    roots = [*filter(None, payload.get("workspace_roots") or [os.environ.get(variable)])]
    folder = payload.get("cwd") or (roots[0] if roots else os.getcwd())
    return ToolCall(payload["tool_name"], payload["tool_input"], folder, roots, CallFacts(**facts))


def is_after(payload: Payload) -> bool:
    """Whether the call has run, so that it can no longer be denied."""
    return str(payload.get("hook_event_name", "")).lower().startswith(("post", "after"))


def verdict(message: str, deny: bool) -> Reply:
    """A denial or a remark, in Claude Code's words, which others have taken up."""
    if deny:
        return {"permissionDecision": "deny", "permissionDecisionReason": message}
    return {"additionalContext": message}


def nested_reply(payload: Payload, message: str, deny: bool) -> Reply:
    """The reply in Claude Code's shape."""
    event = {"hookEventName": payload.get("hook_event_name") or "PreToolUse"}
    return {"hookSpecificOutput": {**event, **verdict(message, deny and not is_after(payload))}}
