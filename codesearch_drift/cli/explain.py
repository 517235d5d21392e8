"""`explain`."""

from __future__ import annotations

import click

from codesearch_drift import rules
from codesearch_drift.cli import output


@click.command("explain")
@click.argument("rule", required=False, type=click.Choice(rules.NAMES, case_sensitive=False))
def command(rule: str | None) -> None:
    """Show a rule's page, or list the rules.

    \b
    Example:
      codesearch-drift explain DRIFT
    """
    if rule:
        output.write([f"{rule}: {rules.page(rule)}\n"])
    else:
        output.write(f"{name:<14}{rules.summary(name)}\n" for name in rules.NAMES)
