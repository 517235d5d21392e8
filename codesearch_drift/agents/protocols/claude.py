"""Claude Code. Copilot and Cursor also run the hooks in its settings."""

from __future__ import annotations

import os

from codesearch_drift.agents.protocols import common, copilot
from codesearch_drift.agents.protocols.common import Payload, ToolCall

_GREP_CUT, _BASH_CUT = 20_000, 30_000

reply = common.nested_reply


def read(payload: Payload) -> ToolCall | None:
    if "cursor_version" in payload:
        # Before a call, Cursor may block it on any reply that grants no permission.
        return None
    cut_at = _GREP_CUT if payload["tool_name"] == "Grep" else _BASH_CUT
    call = common.tool_call(payload, "CLAUDE_PROJECT_DIR", cut_at=cut_at)
    if "timestamp" in payload:
        # It is Copilot that asks. With a hook of its own as well, it would hear everything twice.
        has_own = any(os.path.isfile(f"{root}/{copilot.HOOKS}") for root in call.roots or ["."])
        return None if has_own else copilot.read(payload)
    # Unless it offers its Grep tool, Claude Code puts ugrep in grep's place.
    return call._replace(other_grep="ugrep")
