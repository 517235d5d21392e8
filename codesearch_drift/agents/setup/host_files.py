"""Where each host keeps its hooks, its servers and its instructions."""

from typing import NamedTuple

from codesearch_drift.agents.protocols import copilot
from codesearch_drift.core.settings import NAME

_TIMEOUT_SECONDS = 10


class Host(NamedTuple):
    """Where a host keeps things, and the matcher for each event that we hook."""

    hooks: str
    events: dict[str, str]
    servers: str
    instructions: str
    next_step: str
    # The key under which the events are.
    section: str = "hooks"
    # Its file has a `version`, and lists each event's hooks without groups.
    is_flat: bool = False
    timeout: tuple[str, int] = ("timeout", _TIMEOUT_SECONDS)


_GEMINI_TOOLS = "grep_search|search_file_content|run_shell_command"
HOSTS = {
    "claude": Host(
        ".claude/settings.json",
        {"PreToolUse": "Grep|Bash"},
        ".mcp.json",
        "CLAUDE.md",
        "Restart Claude Code, and approve the server when it asks.",
    ),
    "codex": Host(
        ".codex/hooks.json",
        {"PreToolUse": "Bash"},
        ".codex/config.toml",
        "AGENTS.md",
        "In Codex, trust this project, and then the hook under /hooks.",
    ),
    # Gemini CLI can deny only before a call, and pass on a remark only after it.
    "gemini": Host(
        ".gemini/settings.json",
        {"BeforeTool": _GEMINI_TOOLS, "AfterTool": _GEMINI_TOOLS},
        ".gemini/settings.json",
        "GEMINI.md",
        "Restart Gemini CLI, and trust this folder when it asks.",
        timeout=("timeout", 1000 * _TIMEOUT_SECONDS),
    ),
    # Before a call, Cursor may block it on any reply that does not grant permission.
    "cursor": Host(
        ".cursor/hooks.json",
        {"postToolUse": "Grep|Shell"},
        ".cursor/mcp.json",
        "AGENTS.md",
        "Restart Cursor, and switch the server on in its settings.",
        is_flat=True,
    ),
    # Copilot CLI and VS Code both read these files.
    "copilot": Host(
        copilot.HOOKS,
        {"preToolUse": "bash|grep|rg|run_in_terminal|grep_search"},
        ".mcp.json",
        ".github/copilot-instructions.md",
        "Restart Copilot CLI or VS Code, and trust this folder when it asks.",
        is_flat=True,
        timeout=("timeoutSec", _TIMEOUT_SECONDS),
    ),
    # PreInvocation is about no tool, so it has no matcher.
    "antigravity": Host(
        ".agents/hooks.json",
        {"PreToolUse": "run_command|grep_search", "PreInvocation": ""},
        ".agents/mcp_config.json",
        "AGENTS.md",
        "Restart Antigravity, and trust this workspace when it asks.",
        section=NAME,
    ),
}
