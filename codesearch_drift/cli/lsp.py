"""`lsp`."""

from __future__ import annotations

import os
from typing import Any

import click

from codesearch_drift.cli import extras, reporting
from codesearch_drift.core import process
from codesearch_drift.core.errors import CheckError


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, help="Some editors pass this.")
@reporting.rule_options
def command(**options: Any) -> None:
    """Show findings and fixes in an editor, as a language server.

    It talks on stdio, and judges unsaved text: every kind of file that scan reads, and query files.

    \b
    Example:
      codesearch-drift lsp --strict
    """
    if advice := extras.missing("lsp"):
        raise CheckError(advice)
    from codesearch_drift.editor import server

    running = server.build(lambda folder: reporting.settings([folder], options))
    asked_to_stop: list[None] = []
    running.feature("shutdown")(lambda _: asked_to_stop.append(None))
    try:
        running.start_io()
    finally:
        # A thread may still wait for stdin or for a search, so unwinding could hang.
        process.stop_all()
        os._exit(0 if asked_to_stop else 1)
