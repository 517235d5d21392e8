"""Copilot CLI: its settings, its command line and the Chat Completions API."""

import json
from uuid import uuid4

from tests.real_hosts.model_server import URL


class Copilot:
    """With a Claude model, for which the search tool is named `grep`."""

    name = "copilot"
    model = "claude-sonnet-4.5"
    search_tool = "grep"
    denial = "Denied by preToolUse hook"

    def environment(self):
        # With a provider of the user's own, it needs no account.
        return {
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_MODEL": self.model,
            "COPILOT_OFFLINE": "true",
        }

    def home_files(self, project):
        # In a folder that is not trusted it skips the hook and the server in silence.
        return {".copilot/config.json": json.dumps({"trustedFolders": [str(project)]})}

    def command(self, resume=False):
        options = ["--allow-all-tools", "--output-format", "json", *["--continue"] * resume]
        return ["copilot", *options, "--prompt", "Search"]

    def shell(self, command):
        return self._call("bash", {"command": command, "description": "Search"})

    def search_text(self, pattern):
        return self._call("codesearch-drift-search_text", {"pattern": pattern})

    def grep(self, pattern, **arguments):
        arguments = {"pattern": pattern, "output_mode": "content", **arguments}
        return self._call(self.search_tool, arguments)

    def _call(self, name, arguments):
        return {"type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}

    def turns(self, calls):
        calls = [call | {"index": 0, "id": f"call_{uuid4().hex}"} for call in calls]
        turns = [self._message({"tool_calls": [call]}, "tool_calls") for call in calls]
        return [*turns, self._message({"content": "Done."}, "stop")]

    def _message(self, delta, reason):
        choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
        chunk = {"id": uuid4().hex, "object": "chat.completion.chunk", "created": 0}
        return [chunk | {"model": self.model, "choices": [choice]}]

    def news(self, before, after):
        """What a request adds to the one before, less the model's own call."""
        added = after["messages"][len(before["messages"]) :]
        return [message for message in added if message["role"] != "assistant"]


class CopilotWithRg(Copilot):
    """With a GPT model, for which the same tool is named `rg`."""

    model = "gpt-5.4"
    search_tool = "rg"
