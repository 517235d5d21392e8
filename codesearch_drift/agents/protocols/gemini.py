"""Gemini CLI. It can deny only before a call, and pass on a remark only after it."""

from __future__ import annotations

import os
import re

from codesearch_drift.agents.protocols import common
from codesearch_drift.agents.protocols.common import Payload, Reply, ToolCall

_CUT = 40_000


def read(payload: Payload) -> ToolCall:
    call = common.tool_call(payload, "GEMINI_PROJECT_DIR")._replace(shell="sh")
    if call.tool == "run_shell_command":
        return call._replace(facts=call.facts._replace(cut_at=_CUT))
    response = str(payload.get("tool_response", ""))[:200]
    was_empty = "No matches found" in response
    facts = call.facts._replace(
        may_fall_back=was_empty,
        found_lines=bool(re.search(r"Found \d+ (?:match|file)", response)),
        has_unknown_filter=os.path.exists(os.path.join(call.folder, ".geminiignore")),
    )
    return call._replace(facts=facts, was_empty=was_empty)


def reply(payload: Payload, message: str, deny: bool) -> Reply:
    if deny and not common.is_after(payload):
        return {"decision": "deny", "reason": message}
    if "<" in message or ">" in message:
        message += " (Angle brackets may appear escaped here; type them plainly.)"
    return common.nested_reply({"hook_event_name": "BeforeTool", **payload}, message, False)
