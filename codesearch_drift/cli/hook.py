"""`hook`. Only its help comes through here: the entry point runs the hook without click."""

from __future__ import annotations

import click

from codesearch_drift.agents import hook, protocols


@click.command("hook")
@click.argument("host", type=click.Choice(protocols.HOSTS))
def command(host: str) -> None:
    """Judge an agent's tool call, given as JSON on stdin.

    `init` sets this up. It always exits with 0, and lets the call through if it fails.

    \b
    Example:
      echo '{"tool_name": "Grep", "tool_input": {"pattern": "f("}}' | codesearch-drift hook claude
    """
    hook.run(host)
