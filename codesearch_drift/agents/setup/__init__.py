"""What `init` adds to a project for each host, merged into what is there."""

import os
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from codesearch_drift.agents.instructions import INSTRUCTIONS
from codesearch_drift.agents.setup import hook_entries
from codesearch_drift.agents.setup.host_files import HOSTS
from codesearch_drift.core import jsonc, process
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import confined, read_text
from codesearch_drift.core.settings import NAME
from codesearch_drift.core.text import BOM

# What versions up to 0.3 wrote. `init` replaces it, as it made agents halt over a guessed count.
_OLD_INSTRUCTIONS = """\
- Search for literal text (`search_text`, or `rg -F`) unless you mean a regex.
- Close the scope of every search: give a path or a file type.
- Say how many lines you expect. If you get ten times that, stop and report it.
"""
_BEGIN, _END = f"<!-- {NAME}: begin -->\n", f"<!-- {NAME}: end -->\n"
_THROUGH_PYTHON = ("-P", "-m", "codesearch_drift")


class Rewrite(NamedTuple):
    """A file's text before and after. "" stands for no file."""

    path: str
    old: str
    new: str


def plan(name: str, root: str, *, remove: bool) -> list[Rewrite]:
    """Every change, worked out before any is made."""
    host = HOSTS[name]
    program = [NAME] if process.find(NAME) else [sys.executable, *_THROUGH_PYTHON]
    server = None if remove else {"command": program[0], "args": [*program[1:], "mcp"]}
    steps: list[tuple[str, Callable[[str], str]]] = [
        (
            host.hooks,
            partial(_json, partial(hook_entries.merge, name, None if remove else program)),
        ),
        (
            host.servers,
            partial(_toml, server) if name == "codex" else partial(_json, partial(_server, server)),
        ),
        (host.instructions, partial(_instructions, not remove)),
    ]
    steps = [each for each in steps if not (remove and _is_shared(each[0], name, root))]
    files: dict[str, Rewrite] = {}
    for relative, change in steps:
        path = os.path.relpath(os.path.join(root, relative))
        confined(path, root)
        old = read_text(path) if os.path.exists(path) else ""
        current = files.get(path, Rewrite(path, old, old))
        # A file with both kinds of line end keeps each as it is.
        is_crlf = 0 < old.count("\r\n") == old.count("\n")
        plain = current.new.removeprefix(BOM)
        plain = plain.replace("\r\n", "\n") if is_crlf else plain
        try:
            new = change(plain)
        except (ValueError, RecursionError) as error:
            raise CheckError(f"{path}: {error}; nothing was changed") from error
        except (AttributeError, TypeError) as error:
            raise CheckError(
                f"{path}: its settings have an unknown shape; nothing was changed"
            ) from error
        if new != plain:
            new = new.replace("\n", "\r\n") if is_crlf else new
            files[path] = current._replace(new=BOM * old.startswith(BOM) + new if new else "")
    return [rewrite for rewrite in files.values() if rewrite.new != rewrite.old]


def _is_shared(file: str, name: str, root: str) -> bool:
    """Whether another host that is set up reads the same file, perhaps through a symlink."""
    real = os.path.realpath(os.path.join(root, file))
    for other, host in HOSTS.items():
        hooks, *others = (
            os.path.join(root, p) for p in (host.hooks, host.servers, host.instructions)
        )
        if other != name and real in map(os.path.realpath, others) and os.path.isfile(hooks):
            if re.search(hook_entries.OURS, read_text(confined(hooks, root))):
                return True
    return False


def _json(change: Callable[[dict[str, Any]], None], text: str) -> str:
    change(document := jsonc.loads(text))
    return text if document == jsonc.loads(text) else jsonc.with_value(text, document)


def _server(server: dict[str, Any] | None, document: Any, key: str = "mcpServers") -> None:
    if server:
        document.setdefault(key, {}).setdefault(NAME, server)
        return
    entry = document.get(key, {}).get(NAME, {})
    # An entry with anything more, such as `env` or a root, is the user's own.
    through_python = {"command": entry.get("command"), "args": [*_THROUGH_PYTHON, "mcp"]}
    if entry in ({"command": NAME, "args": ["mcp"]}, through_python):
        del document[key][NAME]
        if not document[key]:
            del document[key]


def still_named_in(name: str, root: str) -> list[str]:
    """The host's settings files that still name this program, in entries that the user wrote."""
    paths = {os.path.join(root, each) for each in (HOSTS[name].hooks, HOSTS[name].servers)}
    paths = {path for path in paths if not _is_shared(path, name, root)}
    return sorted(os.path.relpath(p) for p in paths if os.path.isfile(p) and NAME in read_text(p))


def _toml(server: dict[str, Any] | None, text: str) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    before = document.unwrap()
    if server and "mcp_servers" not in document:
        document["mcp_servers"] = tomlkit.table(is_super_table=True)
    _server(server, document, "mcp_servers")
    if document.unwrap() == before:
        return text
    return re.sub(r"\n+\Z", "\n", tomlkit.dumps(document))


def _instructions(wanted: bool, text: str) -> str:
    marks = re.findall(f"{_BEGIN.strip()}|{_END.strip()}", text)
    if marks not in ([], [_BEGIN.strip(), _END.strip()]):
        raise ValueError(f"its `{NAME}: begin` and `end` comments are not one pair")
    if wanted and not marks:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return text + gap + _BEGIN + INSTRUCTIONS + _END
    return (
        text.replace(_BEGIN + _OLD_INSTRUCTIONS + _END, _BEGIN + INSTRUCTIONS + _END)
        if wanted
        else re.sub(rf"(?s)(?:(?<=\n)\n)?{_BEGIN.strip()}.*{_END.strip()}\n?", "", text)
    )
