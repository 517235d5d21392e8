"""Gemini CLI: its settings, its command line and the Gemini API."""

import json

from tests.real_hosts.model_server import URL

_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    # Otherwise grep_search's engine depends on whether a system folder holds ripgrep.
    "tools": {"useRipgrep": False},
}


class Gemini:
    name = "gemini"
    denial = "blocked"
    # A project's trust does not extend to its worktrees, and `--skip-trust` loads no hooks.
    worktree_trust = ("GEMINI_CLI_TRUST_WORKSPACE=true",)

    def environment(self):
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}

    def home_files(self, project):
        return {
            ".gemini/settings.json": json.dumps(_SETTINGS),
            ".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"}),
        }

    def command(self, resume=False):
        # A named model spares the request that would choose one.
        options = ["--model", "gemini-2.5-pro", "--approval-mode", "yolo"]
        options += ["--output-format", "stream-json", *["--resume", "latest"] * resume]
        return ["gemini", *options, "--prompt", "Search"]

    def shell(self, command):
        return self._call("run_shell_command", {"command": command})

    def search_text(self, pattern):
        return self._call("mcp_codesearch-drift_search_text", {"pattern": pattern})

    def grep_search(self, pattern, **arguments):
        return self._call("grep_search", {"pattern": pattern, **arguments})

    def _call(self, name, arguments):
        return {"functionCall": {"name": name, "args": arguments}}

    def turns(self, calls):
        return [
            [{"candidates": [{"content": {"role": "model", "parts": [p]}, "finishReason": "STOP"}]}]
            for p in [*calls, {"text": "Done."}]
        ]

    def news(self, before, after):
        """What a request adds to the one before, less the model's own call."""
        added = after["contents"][len(before["contents"]) :]
        return [content for content in added if content["role"] != "model"]
