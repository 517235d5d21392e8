"""From an agent's tool call to the searches in it. The hook and the transcripts share this."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.model import Dialect
from codesearch_drift.shell.script import Skipped
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.shell.words import Word, quote
from codesearch_drift.sources.commands import in_snippet, without_shell
from codesearch_drift.sources.snippet import Snippet, mentions
from codesearch_drift.text import Source
from codesearch_drift.tools.command import Command, Origin

Fields = Mapping[str, Any]
Options = list[tuple[str, str | None]]

_SHELL_TOOLS = ("Bash", "Shell", "shell", "shell_command", "exec_command", "run_shell_command")
_GEMINI_TOOLS = ("grep_search", "search_file_content")
_UNBOUNDED_FROM = 5000


def shell_text(tool: str, fields: Fields) -> str:
    """The command of a shell call, else ""."""
    command = fields.get("command", fields.get("cmd")) if tool in _SHELL_TOOLS else ""
    if isinstance(command, list):
        words = list(map(str, command))
        runs_script = len(words) == 3 and re.fullmatch(r"-l?c", words[1])
        return words[2] if runs_script else " ".join(map(quote, words))
    return command if isinstance(command, str) else ""


def may_search(tool: str, fields: Fields) -> bool:
    """A quick test, before any parsing."""
    if tool in _SHELL_TOOLS:
        return bool(mentions(shell_text(tool, fields)))
    return tool == "Grep" or tool in _GEMINI_TOOLS or tool.endswith("search_text")


def searches(tool: str, fields: Fields, origin: Origin, shell: str) -> Iterator[Command | Skipped]:
    """The searches of a call. `origin` gives their place; its text is replaced by the call's."""
    if text := shell_text(tool, fields):
        moved = fields.get("workdir") or fields.get("dir_path") or fields.get("directory") or "."
        around = Surroundings(shell, moved if isinstance(moved, str) else None)
        yield from in_snippet(Snippet(Excerpt.whole(text), around), _showing(origin, text))
        return
    given = fields.get("pattern") if may_search(tool, fields) else None
    for pattern in given if isinstance(given, list) else [given]:
        if isinstance(pattern, str) and pattern:
            yield _native(tool, fields, pattern, _showing(origin, pattern)._replace(native=tool))


def _showing(origin: Origin, text: str) -> Origin:
    return origin._replace(source=Source(origin.source.path, text, editable=False))


def _native(tool: str, fields: Fields, pattern: str, origin: Origin) -> Command:
    reader = _claude if tool == "Grep" else _gemini if tool in _GEMINI_TOOLS else _our_own
    dialect, options, limit = reader(fields)
    command = without_shell(
        "rg", Word.given(pattern), dialect, options, Excerpt.whole(pattern), origin
    )
    path = fields.get("path") or fields.get("dir_path")
    paths = (Word.given(path)._replace(start=0, end=0),) if isinstance(path, str) else ()
    unbounded = isinstance(limit, int) and not 0 < limit <= _UNBOUNDED_FROM
    return command._replace(
        paths=paths, around=Surroundings(output="shown" if unbounded else "captured")
    )


def _globs(value: object) -> Options:
    """Globs are separated by spaces, and by commas outside braces."""
    globs = re.findall(r"(?:\{[^{}]*\}|[^\s,])+", value) if isinstance(value, str) else []
    return [("--glob", glob) for glob in globs]


def _claude(fields: Fields) -> tuple[Dialect, Options, object]:
    options: Options = [("--hidden", None), *_globs(fields.get("glob")), ("--glob", "!.git")]
    options += [("--type", str(fields["type"]))] if fields.get("type") else []
    options += [("--ignore-case", None)] * bool(fields.get("-i"))
    options += [("--multiline", None), ("--multiline-dotall", None)] * bool(fields.get("multiline"))
    options += [("--max-columns", "500")]
    return (
        "rust",
        options,
        fields.get("head_limit") if fields.get("output_mode") == "content" else None,
    )


def _gemini(fields: Fields) -> tuple[Dialect, Options, object]:
    options = _globs(fields.get("include_pattern") or fields.get("include"))
    options += [("--ignore-case", None)] * (not fields.get("case_sensitive"))
    options += [("--no-ignore", None)] * bool(fields.get("no_ignore"))
    bounded = any(
        fields.get(name) for name in ("names_only", "max_matches_per_file", "exclude_pattern")
    )
    limit = None if bounded else fields.get("total_max_matches") or None
    return "fixed" if fields.get("fixed_strings") else "rust", options, limit


def _our_own(fields: Fields) -> tuple[Dialect, Options, object]:
    options: Options = [("--ignore-case", None)] * (fields.get("case_sensitive") is False)
    options += [("--type", str(fields["file_type"]))] if fields.get("file_type") else []
    return "rust" if fields.get("regex") else "fixed", options, None


def login_shell() -> str:
    """The shell that a host will run a command in, as far as its environment tells."""
    return "zsh" if os.path.basename(os.environ.get("SHELL", "")) == "zsh" else "sh"
