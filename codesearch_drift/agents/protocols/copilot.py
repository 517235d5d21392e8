"""GitHub Copilot. Its CLI and VS Code read one file of hooks, but each has its own payload."""

from __future__ import annotations

import json

from codesearch_drift.agents.protocols import common
from codesearch_drift.agents.protocols.common import Payload, Reply, ToolCall

HOOKS = ".github/hooks/codesearch-drift.json"
_CLI_CUT = 20_480


def read(payload: Payload) -> ToolCall:
    if "toolName" in payload:
        fields = payload.get("toolArgs") or {}
        # Older versions send the arguments as one string.
        fields = json.loads(fields) if isinstance(fields, str) else fields
        payload = {**payload, "tool_name": payload["toolName"], "tool_input": fields}
    call = common.tool_call(payload, "COPILOT_PROJECT_DIR")
    if call.tool == "run_in_terminal":
        # VS Code's terminal stays where the last command left it.
        return call._replace(facts=call.facts._replace(folder_is_guess=True))
    if call.tool in ("bash", "Bash"):
        return call._replace(shell="sh", facts=call.facts._replace(cut_at=_CLI_CUT))
    # To a hook in Claude Code's form, the CLI's own tool goes by the name of Claude Code's.
    return call._replace(tool="grep") if call.tool == "Grep" else call


def reply(payload: Payload, message: str, deny: bool) -> Reply:
    if "toolName" in payload:
        return common.verdict(message, deny and "toolResult" not in payload)
    return common.nested_reply(payload, message, deny)
