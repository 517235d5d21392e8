"""Coding agents: the hook, the MCP server, set-up, transcripts and trials."""
