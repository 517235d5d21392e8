"""Cursor. `init` hooks it only after a call."""

from __future__ import annotations

from codesearch_drift.agents.protocols import common
from codesearch_drift.agents.protocols.common import Payload, Reply, ToolCall


def read(payload: Payload) -> ToolCall:
    # Its event for shell commands has the command at the top level.
    payload = {"tool_name": "Shell", "tool_input": payload, **payload}
    is_sure = payload.get("cwd") or payload["tool_input"].get("working_directory")
    return common.tool_call(payload, "CURSOR_PROJECT_DIR", folder_is_guess=not is_sure)


def reply(payload: Payload, message: str, deny: bool) -> Reply:
    if common.is_after(payload):
        return {"additional_context": message}
    denial = {"permission": "deny", "user_message": message} if deny else {}
    return {**denial, "agent_message": message}
