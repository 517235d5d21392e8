"""Writing a repair as a whole call of the agent's own search tool."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator

from codesearch_drift.core.text import edited
from codesearch_drift.hosts import agent_tools
from codesearch_drift.hosts.agent_tools import AgentTool, Fields
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option, Reading, Search
from codesearch_drift.regex.translate import escape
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
    repaired = repair.applied(search)
    search, options = search._replace(paths=repaired.paths), repaired.options
    if (fields := _corrected(search, reading, options)) is None:
        own = search._replace(options=tuple(each for each in options if not each.is_implied))
        words = [*running.passed_on(own, running.SELECTING), *running.matching(own, reading)]
        return shlex.join(["rg", *words, *(path.value for path in search.paths)])
    if search.context.call.tool == "search":
        return shlex.join(["codesearch-drift", "search", *_arguments(fields)])
    return f"{search.context.call.tool} {json.dumps(fields, ensure_ascii=False)}"


def _corrected(search: Search, reading: Reading, options: tuple[Option, ...]) -> Fields | None:
    """The call's arguments for a changed search; None if the tool has no way to say it."""
    call = search.context.call
    tool, fields = agent_tools.find(call.tool, call.fields), dict(call.fields)
    assert tool is not None
    if reading.dialect == "perl" and not tool.knows_perl:
        return None
    before = {(o.name, o.value and o.value.value) for o in search.options if not o.is_implied}
    after = [(o.name, o.value and o.value.value) for o in options if not o.is_implied]
    after += [("--multiline", None)] * ("-U" in reading.flags)
    fields[tool.pattern] = reading.patterns[0]
    if (reading.dialect == "fixed") != (search.dialect == "fixed"):
        if switch := tool.switches.get("--fixed-strings"):
            fields[switch.field] = switch.on if reading.dialect == "fixed" else switch.off
        else:
            fields[tool.pattern] = escape(reading.patterns[0], "rust")
    for name in sorted({name for name, _ in before.symmetric_difference(after)}):
        values = [value for each, value in after if each == name]
        if switch := tool.switches.get(name):
            fields[switch.field] = switch.on if values else switch.off
        elif name not in tool.values:
            return None
        elif not values:
            del fields[tool.values[name]]
        else:
            fields[tool.values[name]] = _as_value(tool, name, [value or "" for value in values])
    paths = [path.value for path in search.paths]
    for field in tool.paths:
        fields.pop(field, None)
    if paths:
        field = next((each for each in tool.paths if each in call.fields), tool.paths[0])
        fields[field] = paths if len(paths) > 1 or field == "paths" else paths[0]
    return {name: fields[name] for name in (*call.fields, *fields) if name in fields}


def _as_value(tool: AgentTool, option: str, values: list[str]) -> object:
    if option not in ("--glob", "--type"):
        return int(values[-1])
    if tool.lists_globs:
        return values
    return " ".join(values) if tool.splits_globs else values[0]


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
