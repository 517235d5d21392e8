"""Codex CLI: its settings, its command line and the Responses API."""

import json
from uuid import uuid4

from tests.real_hosts.model_server import URL

_SERVER = "mcp__codesearch_drift"
_CONFIG = """\
model = "{model}"
model_provider = "scripted"
approval_policy = "never"
allow_login_shell = false  # The system's profile would reset PATH.
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ apps = false, plugins = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.{project}]
trust_level = "trusted"
"""


class Codex:
    """With a model that calls each tool as a function."""

    name = "codex"
    model = "gpt-5.5"
    denial = "blocked"
    worktree_trust = ()  # It follows from the project's.

    def environment(self):
        return {"SCRIPTED_API_KEY": "dummy"}

    def home_files(self, project):
        config = _CONFIG.format(model=self.model, url=URL, project=json.dumps(str(project)))
        return {".codex/config.toml": config}

    def command(self, resume=False):
        # The flag stands for the user's approval, under /hooks, of the hook that `init` wrote.
        options = ["--json", "--dangerously-bypass-hook-trust"]
        return ["codex", "exec", *options, *["resume", "--last"] * resume, "Search"]

    def shell(self, command):
        return self._call("exec_command", {"cmd": command})

    def search_text(self, pattern):
        return self._call("search_text", {"pattern": pattern}, namespace=_SERVER)

    def list_tools(self):
        """The server's tools are not in the request: the model has to ask for them."""
        arguments = {"query": "search_text"}
        return {"type": "tool_search_call", "execution": "client", "arguments": arguments}

    def _call(self, name, arguments, **rest):
        return {"type": "function_call", "name": name, "arguments": json.dumps(arguments), **rest}

    def turns(self, calls):
        text = {"type": "output_text", "text": "Done."}
        items = [call | {"call_id": f"call_{uuid4().hex}"} for call in calls]
        return [
            [
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": f"resp_{uuid4().hex}"}},
            ]
            for item in [*items, {"type": "message", "role": "assistant", "content": [text]}]
        ]

    def news(self, before, after):
        """What a request adds to the one before, less the model's own call."""
        added = after["input"][len(before["input"]) :]
        return [item for item in added if not item["type"].endswith("_call")]


class CodexCodeMode(Codex):
    """With a model that calls tools from JavaScript, as the newer ones do."""

    model = "gpt-6.2-sol"

    def list_tools(self):
        return self._script("text(ALL_TOOLS.map(tool => tool.name))")

    def _call(self, name, arguments, namespace=None):
        function = f"{namespace}__{name}" if namespace else name
        return self._script(
            f"const reply = await tools.{function}({json.dumps(arguments)});"
            "text(reply.output ?? reply.content[0].text)"
        )

    def _script(self, source):
        return {"type": "custom_tool_call", "name": "exec", "input": source}
