"""Claude Code: saved sessions and `--output-format stream-json`."""

from __future__ import annotations

from codesearch_drift.agents.transcripts.events import Call, Event, Prompt, Record, Reply, text_of

_OTHER_TYPES = frozenset(
    """system summary result file-history-snapshot permission-mode last-prompt attachment
    ai-title queue-operation pr-link mode custom-title bridge-session stream_event
    rate_limit_event api-request api-request-blob api-request-route api-request-shape atis-latch
    tools-used cost-state""".split()
)


class Format:
    """Reads one file's records."""

    other_grep = "ugrep"

    @staticmethod
    def opens(record: Record) -> bool:
        """Whether a record shows that a file is of this format."""
        kind = record.get("type")
        if kind in ("user", "assistant"):
            return isinstance(record.get("message"), dict)
        own_keys = {"sessionId", "session_id", "leafUuid", "snapshot", "subtype"}
        return (kind in _OTHER_TYPES or kind == "progress") and not own_keys.isdisjoint(record)

    def events(self, record: Record) -> list[Event] | None:
        """None for a record of an unknown kind."""
        kind = record.get("type")
        thread = record.get("parent_tool_use_id") or record.get("agentId") or ""
        folder = record.get("cwd", "")
        if kind == "progress":
            # An older subagent's messages are nested in its parent's.
            thread, record = (
                record.get("parentToolUseID", "subagent"),
                record["data"].get("message"),
            )
            if not isinstance(record, dict):
                return []
            kind = record.get("type")
        if kind not in ("user", "assistant"):
            return [] if kind in _OTHER_TYPES else None
        message, time = record["message"], record.get("timestamp", "")
        if isinstance(message["content"], str):
            return [Prompt(thread)] if kind == "user" else []
        events: list[Event] = []
        for block in message["content"]:
            if block["type"] == "tool_use":
                call = (block["id"], block["name"], block["input"], message.get("id", ""))
                events.append(Call(*call, folder, time, thread))
            elif block["type"] == "tool_result":
                text = text_of(block.get("content"))
                events.append(Reply(block["tool_use_id"], text, bool(block.get("is_error")), time))
        return events or ([Prompt(thread)] if kind == "user" else [])
