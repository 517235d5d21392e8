"""`mcp`."""

from __future__ import annotations

import os
import signal
from typing import Any

import click

from codesearch_drift.agents.protocols import PROJECT_VARIABLES
from codesearch_drift.cli import extras, reporting
from codesearch_drift.core import process
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import repository_top


@click.command("mcp")
@click.argument("root", required=False, type=click.Path(exists=True, file_okay=False))
@click.option("--max-patterns", type=int, metavar="N", help="In one call. Default: 5.")
@reporting.config_option
def command(root: str | None, **options: Any) -> None:
    """Serve search_text, remember and recall on stdio.

    ROOT defaults to the repository of the project that the host names, or that it starts in.

    \b
    Example:
      codesearch-drift mcp ~/src/project
    """
    if advice := extras.missing("mcp"):
        raise CheckError(advice)
    from codesearch_drift.agents import mcp_server

    def leave(number: int, _: object) -> None:
        # The SDK's thread that reads stdin cannot be ended, so unwinding would hang.
        process.stop_all(wait=True)
        os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, leave)
    named = next(filter(None, map(os.environ.get, PROJECT_VARIABLES)), "")
    root = root or repository_top(named or ".") or named
    root = os.path.abspath(root) if root else None
    mcp_server.build(root, lambda folder: reporting.settings([folder], options)).run()
