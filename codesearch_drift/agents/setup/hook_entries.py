"""Our lines among a host's hooks."""

import json
import re
import shlex
from typing import Any

from codesearch_drift.agents.setup.host_files import HOSTS

OURS = r"codesearch[-_]drift'? hook "
# Just what `init` writes. A command that does more is the user's own.
_OURS_ALONE = rf"((?:(?:'[^']*'|[^\s;&|]+) -P -m |[^\s;&|]*){OURS}\w+)(?:(?:;| \|\|) exit 0)?"
# Some hosts deny the call if the hook fails, as it does for a teammate who lacks the program.
# Unlike `|| exit 0`, this also works in PowerShell.
_NEVER_FAIL = "; exit 0"
_HOOK_KEYS = {"type", "command", "timeout", "timeoutSec", "matcher"}


def merge(name: str, program: list[str] | None, document: dict[str, Any]) -> None:
    """Add or mend the lines that run `program`. Without one, take them out."""
    host = HOSTS[name]
    hooks, events, changed = document.get(host.section, {}), host.events, False
    for event in dict.fromkeys([*events, *hooks]):
        groups = hooks.get(event, [])
        if not isinstance(groups, list):
            if event in events:
                raise TypeError(event)
            continue
        wanted = event in events or name != "cursor"
        new = _all_updated(groups, keep=bool(program and wanted))
        if program and event in events and not re.search(OURS, json.dumps(new)):
            new.append(_entry(name, events[event], program))
        if new != groups:
            changed, hooks[event] = True, new
            if not new:
                del hooks[event]
    if changed and hooks:
        document |= {"version": document.get("version", 1)} if host.is_flat else {}
        document[host.section] = hooks
    elif changed:
        del document[host.section]
        if host.is_flat and list(document) == ["version"]:
            document.clear()


def _all_updated(groups: list[dict[str, Any]], *, keep: bool) -> list[dict[str, Any]]:
    return [new for group in groups if (new := _updated(group, keep=keep)) is not None]


def _updated(group: dict[str, Any], *, keep: bool) -> dict[str, Any] | None:
    """A hook, or a group of them, with our own line mended, or else taken out."""
    if "hooks" in group:
        rest = _all_updated(group["hooks"], keep=keep)
        return group | {"hooks": rest} if rest or not group["hooks"] else None
    ours = re.fullmatch(_OURS_ALONE, group.get("command", ""))
    if ours and keep:
        return group | {"command": ours[1] + _NEVER_FAIL}
    return None if ours and group.keys() <= _HOOK_KEYS else group


def _entry(name: str, matcher: str, program: list[str]) -> dict[str, Any]:
    command = shlex.join([*program, "hook", name]) + _NEVER_FAIL
    host = HOSTS[name]
    hook = {"type": "command", "command": command, host.timeout[0]: host.timeout[1]}
    if not matcher:
        return hook
    return hook | {"matcher": matcher} if host.is_flat else {"matcher": matcher, "hooks": [hook]}
