"""Google Antigravity.

Its reply to a call can only deny it or grant permission. So a remark waits in a file until the
next event, PreInvocation, which can put a message before the model.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from codesearch_drift.agents.protocols.common import Payload, Reply, ToolCall


def read(payload: Payload) -> ToolCall:
    name, fields = payload["toolCall"]["name"], payload["toolCall"]["args"]
    # The hook runs in `.agents`, at the top of the workspace.
    here = os.getcwd().removesuffix("/.agents")
    roots = payload.get("workspacePaths") or [here]
    call = ToolCall(name, fields, roots[0], roots)
    is_sure = name != "run_command" or fields.get("Cwd")
    return call._replace(facts=call.facts._replace(folder_is_guess=not is_sure))


def reply(payload: Payload, message: str, deny: bool) -> Reply:
    if deny:
        return {"decision": "deny", "reason": message}
    waiting = _waiting(payload)
    waiting.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with waiting.open("a", encoding="utf-8") as file:
        print(message, file=file)
    return {}


def before_the_model(payload: Payload) -> Reply:
    """The reply to PreInvocation: the remarks on the calls since the last one."""
    if not (waiting := _waiting(payload)).exists():
        return {}
    remarks = waiting.read_text(encoding="utf-8").strip()
    waiting.unlink()
    return {"injectSteps": [{"ephemeralMessage": remarks}]}


def _waiting(payload: Payload) -> Path:
    import platformdirs

    name = hashlib.sha256(str(payload.get("conversationId")).encode()).hexdigest()
    return platformdirs.user_cache_path("codesearch-drift") / "remarks" / name
