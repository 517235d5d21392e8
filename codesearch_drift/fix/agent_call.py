"""Writing a repair as a whole call of the agent's own search tool."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator

from codesearch_drift.core.text import edited
from codesearch_drift.hosts import agent_tools
from codesearch_drift.hosts.agent_tools import Fields
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Search
from codesearch_drift.tools import running

_SEARCH_FLAGS = {
    ("regex", True): "-E",
    ("case_sensitive", False): "-i",
    ("word_regexp", True): "-w",
    ("multiline", True): "-U",
}


def spelled(search: Search, repair: Repair) -> str:
    """The corrected call; a ripgrep command where the tool has no argument for the change."""
    reading = repair.reading or search.reading._replace(
        patterns=(edited(search.pattern, repair.edits),)
    )
    search = search._replace(paths=repair.applied(search).paths)
    options = search.options if repair.options is None else repair.options
    if (fields := agent_tools.corrected(search, reading, options)) is None:
        own = search._replace(options=tuple(each for each in options if not each.is_implied))
        words = [*running.passed_on(own, running.SELECTING), *running.matching(own, reading)]
        return shlex.join(["rg", *words, *(path.value for path in search.paths)])
    if search.context.call.tool == "search":
        return shlex.join(["codesearch-drift", "search", *_arguments(fields)])
    return f"{search.context.call.tool} {json.dumps(fields, ensure_ascii=False)}"


def _arguments(fields: Fields) -> Iterator[str]:
    """The arguments of `search_text`, as the `search` command takes them."""
    for name, value in fields.items():
        for each in value if isinstance(value, list) else [value]:
            if (name, each) in _SEARCH_FLAGS:
                yield _SEARCH_FLAGS[name, each]
            elif each is True and name == "hidden":
                yield "--hidden"
            elif name != "pattern" and not isinstance(each, bool):
                yield from (f"--{name.replace('_', '-')}", str(each))
    yield from ("-e", fields["pattern"])
