"""An agent's tool call: a shell command, or the fields of its own search tool."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.text import Source, Unread
from codesearch_drift.hosts import agent_tools
from codesearch_drift.hosts.agent_tools import Fields
from codesearch_drift.hosts.searches import in_snippets
from codesearch_drift.hosts.snippet import Snippet, mentions
from codesearch_drift.model.context import Context, HostFile
from codesearch_drift.model.search import Search
from codesearch_drift.shell.words import MAX_COMMAND, TOO_LONG, quote

_SHELL_TOOLS = (
    *("Bash", "bash", "Shell", "shell", "shell_command", "exec_command"),
    *("run_shell_command", "run_in_terminal", "run_command"),
)
_COMMAND_FIELDS = ("command", "cmd", "CommandLine")
_FOLDER_FIELDS = ("workdir", "dir_path", "directory", "working_directory", "Cwd")


def shell_text(tool: str, fields: Fields) -> str:
    """The command of a shell call, else ""."""
    given = (fields[name] for name in _COMMAND_FIELDS if name in fields)
    command = next(given, "") if tool in _SHELL_TOOLS else ""
    if isinstance(command, list):
        words = list(map(str, command))
        runs_script = len(words) == 3 and re.fullmatch(r"-l?c", words[1])
        return words[2] if runs_script else " ".join(map(quote, words))
    return command if isinstance(command, str) else ""


def may_search(tool: str, fields: Fields) -> bool:
    """A quick test, before any parsing."""
    return bool(mentions(shell_text(tool, fields)) or agent_tools.find(tool, fields))


def context_for(path: str, folders: tuple[str, ...], other_grep: str = "") -> Context:
    """The context of a call that starts in one of these folders."""
    return Context(HostFile(Source(path, "")), "agent", folders, other_grep=other_grep)


def read(tool: str, fields: Fields, context: Context) -> tuple[list[Search], list[str]]:
    """The searches of a call, and why any others could not be read."""
    searches, unread = in_snippets(_parts(tool, fields, context))
    return searches, [each.reason for each in unread if each.reason]


def _parts(name: str, fields: Fields, context: Context) -> Iterator[Snippet | Search | Unread]:
    tool = agent_tools.find(name, fields)
    given = fields[tool.pattern] if tool else shell_text(name, fields)
    for text in given if isinstance(given, list) else [given]:
        if not isinstance(text, str) or not text:
            continue
        source = Source(context.file.source.path, text, editable=False)
        own = context._replace(file=HostFile(source))
        if len(text) > MAX_COMMAND:
            yield Unread(0, TOO_LONG)
        elif tool:
            yield agent_tools.read(tool, name, fields, text, own)
        else:
            moved = next(filter(None, map(fields.get, _FOLDER_FIELDS)), ".")
            folder = moved if isinstance(moved, str) else None
            yield Snippet(MappedText.whole(text), own.starting(folder=folder))
