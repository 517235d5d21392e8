"""The rules. Each is one module, whose docstring is its page.

A rule may define `check_query`, `check_command` and `check_findings`. They yield findings, and do
no I/O of their own. The order here is the order in which findings are shown and fixes are chosen.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

NAMES = (
    "ARGS",
    "QUOTING",
    "SYNTAX",
    "DIALECT",
    "INVERT",
    "DRIFT",
    "MISSING_F",
    "VOLUME",
    "EXPECT",
    "SCOPE",
    "UNSCOPED",
    "SWALLOWED",
    "UNUSED_IGNORE",
)


def module(name: str) -> ModuleType:
    """A rule's module."""
    return import_module(f"{__name__}.{name.lower()}")


def page(name: str) -> str:
    """A rule's page, in Markdown. Its first line is the summary."""
    return (module(name).__doc__ or "").strip()


def summary(name: str) -> str:
    """What a rule finds, in a line."""
    return page(name).partition("\n")[0]
