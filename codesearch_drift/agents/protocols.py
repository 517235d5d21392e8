"""Each host's hook contract. No reply ever grants permission or rewrites a call."""

HOSTS = ("claude", "codex", "gemini", "cursor")
PROJECT_VARIABLES = {
    "claude": "CLAUDE_PROJECT_DIR",
    "gemini": "GEMINI_PROJECT_DIR",
    "cursor": "CURSOR_PROJECT_DIR",
}


def silence(host: str) -> str:
    """What lets a call through. Cursor wants JSON; the others take no output best."""
    return "{}" if host == "cursor" else ""


def reply(host: str, event: str, message: str, deny: bool) -> dict[str, object]:
    """What gets a message to the model."""
    after = event.lower().startswith(("post", "after"))
    if host == "cursor":
        if after:
            return {"additional_context": message}
        denial = {"permission": "deny", "user_message": message} if deny else {}
        return {**denial, "agent_message": message}
    if host == "gemini" and deny and not after:
        return {"decision": "deny", "reason": message}
    if host == "gemini" and ("<" in message or ">" in message):
        message += " (Angle brackets may appear escaped here; type them plainly.)"
    specific = {"hookEventName": event or ("BeforeTool" if host == "gemini" else "PreToolUse")}
    if deny and not after:
        specific |= {"permissionDecision": "deny", "permissionDecisionReason": message}
    else:
        specific["additionalContext"] = message
    return {"hookSpecificOutput": specific}
