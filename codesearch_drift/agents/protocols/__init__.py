"""Each host's hook contract. No reply ever grants permission or rewrites a call.

A host is a module with `read(payload)`, which gives the call or None, and
`reply(payload, message, deny)`. The hook reads this file before every call, so it imports nothing.
"""

HOSTS = ("claude", "codex", "gemini", "cursor", "copilot", "antigravity")
PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR")


def silence(host: str) -> str:
    """What lets a call through. Cursor wants JSON; Antigravity takes `{}` for a denial."""
    return "{}" if host == "cursor" else ""
