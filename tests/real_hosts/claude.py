"""Claude Code: its settings, its command line and the Messages API."""

import json
from uuid import uuid4

from tests.real_hosts.model_server import URL

_SERVER = "mcp__codesearch-drift"


class Claude:
    """As it comes: it has no Grep tool, and `grep` in its shell is ugrep."""

    name = "claude"
    denial = "hook error"
    tools = ("Bash", _SERVER)
    worktree_trust = ()  # With --print it asks for none.

    def environment(self):
        return {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": URL,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def home_files(self, project):
        return {}

    def command(self, resume=False):
        options = ["--allowedTools", ",".join(self.tools), "--permission-mode", "dontAsk"]
        options += ["--output-format", "stream-json", "--verbose", *["--continue"] * resume]
        return ["claude", *options, "--print", "Search"]

    def shell(self, command):
        return self._call("Bash", {"command": command})

    def search_text(self, pattern):
        return self._call(f"{_SERVER}__search_text", {"pattern": pattern})

    def list_tools(self):
        """The server's tools are not in the request: the model has to ask for them."""
        return self._call("ToolSearch", {"query": "codesearch-drift"})

    def _call(self, name, arguments):
        return {"name": name, "input": arguments}

    def turns(self, calls):
        turns = [
            _message(
                {"type": "tool_use", "id": f"toolu_{uuid4().hex}", **call, "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(call["input"])},
                "tool_use",
            )
            for call in calls
        ]
        text = {"type": "text_delta", "text": "Done."}
        return [*turns, _message({"type": "text", "text": ""}, text, "end_turn")]

    def news(self, before, after):
        """What a request adds to the one before, less the model's own call."""
        added = after["messages"][len(before["messages"]) :]
        return [message for message in added if message["role"] != "assistant"]


class ClaudeWithGrep(Claude):
    """Naming Grep among the allowed tools is what gets it offered."""

    tools = (*Claude.tools, "Grep")

    def grep(self, pattern, **arguments):
        return self._call("Grep", {"pattern": pattern, "output_mode": "content", **arguments})


def _message(block, delta, stop_reason):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant"}
    message |= {"model": "scripted", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]
