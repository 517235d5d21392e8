"""The host starts the MCP server that `init` named."""

import json


def test_search_text_is_offered(conversation):
    # Claude Code and Codex give a server's tools when the model asks; the rest, in every request.
    offered = conversation.heard.get("tools") or json.dumps(conversation.requests[0]["tools"])
    assert "search_text" in offered


def test_its_reply_reaches_the_model(conversation):
    assert "src/cart.py:3:def total(items: list[int])" in conversation.heard["search_text"]
