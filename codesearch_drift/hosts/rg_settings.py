"""The options that ripgrep's own settings file adds to every search of an agent."""

from __future__ import annotations

import os

from codesearch_drift.core.files import read_text
from codesearch_drift.model.search import Option, Search
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import options, rg


def applied(searches: list[Search], path: str | None) -> list[Search]:
    """The searches with the file's options. Those that it changes in unknown ways are left out."""
    added = None if path is None else _options(path)
    kept = []
    for search in searches:
        if search.tool is not rg.TOOL or search.has("--no-config"):
            kept.append(search)
        elif added is not None:
            kept.append(search._replace(options=(*added, *search.options)))
    return kept


def _options(path: str) -> list[Option] | None:
    """Each line is one argument. ripgrep goes on without a file that is not there."""
    lines = map(str.strip, read_text(path).splitlines() if os.path.isfile(path) else ())
    found = options.Arguments(rg.TOOL, [Word.given(x) for x in lines if x and x[0] != "#"])
    if found.misuses or found.operands or found.has(*options.DIALECTS, "--engine", "--regexp"):
        return None
    return [option._replace(spelled=Word.given("")) for option in found.options]
