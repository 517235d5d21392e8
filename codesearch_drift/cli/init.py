"""`init`."""

from __future__ import annotations

import os
from contextlib import suppress

import click

from codesearch_drift.agents import setup
from codesearch_drift.agents.setup.host_files import HOSTS
from codesearch_drift.cli import extras, output, reporting
from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.files import repository_top, write_text
from codesearch_drift.core.settings import NAME
from codesearch_drift.core.text import printable


@click.command("init")
@click.argument("agent", type=click.Choice(list(HOSTS)))
@click.option("--diff", is_flag=True, help="Show the changes, and make none.")
@click.option("--remove", is_flag=True, help="Take out what init added.")
def command(agent: str, diff: bool, remove: bool) -> None:
    """Set up the hook, the server and instructions for an agent.

    \b
    Example:
      codesearch-drift init claude --diff
    """
    if not remove:
        # Without ripgrep the hook would let every call through in silence.
        ripgrep.command()
    root = repository_top(".") or "."
    rewrites = setup.plan(agent, root, remove=remove)
    for path, old, new in rewrites:
        if diff:
            reporting.show_diff(path, old, new)
        elif new or os.path.islink(path):
            write_text(path, new)
            output.write([f"{'Updated' if old else 'Created'} {printable(path)}\n"])
        else:
            os.unlink(path)
            with suppress(OSError):
                os.removedirs(os.path.dirname(path))
            output.write([f"Removed {printable(path)}\n"])
    for path in setup.still_named_in(agent, root) if remove and not diff else ():
        click.echo(f"Kept the entry in {printable(path)}: init did not write it so.", err=True)
    if not rewrites:
        click.echo("Nothing to change.", err=True)
    elif not (diff or remove):
        output.write([HOSTS[agent].next_step + "\n"])
    if not remove and (advice := extras.missing("mcp")):
        click.echo(f"The hook works as it is, but {advice}.", err=True)
    if not remove and not process.find(NAME):
        advice = "Put it on PATH before you share these settings."
        click.echo(f"{NAME} is not on PATH, so this Python's own path was used. {advice}", err=True)
