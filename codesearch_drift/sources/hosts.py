"""The kinds of file that hold commands, and the way from one to its commands."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.script import Skipped
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.sources import commands, prose
from codesearch_drift.sources.snippet import Nested, Snippet
from codesearch_drift.text import BOM, Source
from codesearch_drift.tools.command import Command, Origin


class Host(NamedTuple):
    """A kind of file: its names, its names in a Markdown fence, and the module that reads it."""

    names: str
    languages: tuple[str, ...]
    reader: str


_HOSTS = (
    Host(
        r".*\.(?:md|markdown|mdx|mdc)|\.(?:cursor|windsurf|cline)rules",
        ("markdown", "md"),
        "markdown",
    ),
    Host(r".*\.(?:sh|bash|zsh|ksh|bats)|\.(?:envrc|(?:ba|z)shrc|(?:bash_)?profile)", (), ""),
    Host(r".*\.ya?ml", ("yaml", "yml"), "ci"),
    Host(
        r"(?:gnu)?makefile(?:\.(?!pl$|py$|ps1$).*)?|.*\.(?:mk|mak|make)|kbuild",
        ("make", "makefile"),
        "make",
    ),
    Host(r"\.?justfile|.*\.just", ("just", "justfile"), "just"),
    Host(r"(?:.*\.)?(?:docker|container)file(?:[.-].*)?", ("docker", "dockerfile"), "docker"),
    Host(r"(?:package|hooks|settings(?:\.local)?)\.json", ("json",), "json_text"),
)
_SCRIPT = _HOSTS[1]
_SHEBANG = r"\ufeff?#![^\n]*?\b((?:ba|z|da|k|a)?sh|bats)\b"
_RUNS_AT_THE_TOP = r"(?:^|/)(?:\.github/|\.gitlab|\.pre-commit-config)"
_TEST_FILE = (
    r"(?i)(?:^|[/_.-])(?:tests?|testing|testsuite|specs?|e2e|smoke)(?:/|(?:\.\w+)?$)"
    r"|(?:^|/)(?:t/|tests?[_-]|(?:e2e|smoke)[_-])|\.bats$"
)
_ON_MACOS = (
    r"\b(?:defaults (?:read|write)|diskutil|dscl|hdiutil|ioreg|launchctl|networksetup|osascript"
    r"|PlistBuddy|plutil|pmset|scutil|sw_vers|system_profiler|xcodebuild|xcrun)\b"
    r"|[.\"](?:dmg|pkg|plist)\b|/Applications/"
)
_BARE_COMMAND = r"(?m)^[ \t]*((?:git )?(?:grep|rg) +-\w(?:.*[\\|]\n)*.*)"
_MAX_NESTED_HOSTS = 2


def host_of(path: str, head: str) -> Host | None:
    """A file's kind, by its name or else by the shebang in its first characters."""
    name = re.sub(r"\.(?:in|tmpl|tpl|template|j2)$", "", os.path.basename(path).lower())
    named = next((host for host in _HOSTS if re.fullmatch(host.names, name)), None)
    return named or (_SCRIPT if re.match(_SHEBANG, head) or "/.husky/" in f"/{path}" else None)


def find(source: Source, host: Host, root: str) -> Iterator[Command | Skipped]:
    """The search commands in a file."""
    # Among line feeds, a script's lone carriage return is a character that it means.
    returns = r"\r(?=\n)" if host is _SCRIPT and "\n" in source.text else r"\r"
    file = Excerpt.whole(source.text).sub(rf"\A{BOM}|{returns}", _line_end)
    document = host.reader == "markdown"
    path = os.path.realpath(source.path)
    from_root = os.path.relpath(path, root)
    origin = Origin(
        source,
        "document" if document else "script",
        _folders(path, from_root, host, root),
        in_test=not document and bool(re.search(_TEST_FILE, from_root)),
        other_grep=not document and _for_macos(source),
    )
    record = document and prose.is_record(from_root, source.text)
    narrative = document and not prose.is_instructions(from_root)
    if host is _SCRIPT:
        shebang = re.match(_SHEBANG, source.text[:200])
        zsh = source.path.endswith(("zsh", "zshrc")) or (shebang and shebang[1] == "zsh")
        snippets: Iterator[Snippet | Skipped] = iter(
            [Snippet(file, Surroundings("zsh" if zsh else "sh"))]
        )
    else:
        snippets = _snippets(file, host, 0)
    for snippet in snippets:
        if isinstance(snippet, Skipped):
            yield snippet
        else:
            quoted = record or snippet.quoted or (narrative and snippet.exhibited)
            yield from commands.in_snippet(snippet._replace(quoted=quoted), origin)


def _for_macos(source: Source) -> bool:
    """Whether a script runs macOS programs, or names that system and no other."""
    text = f"{os.path.basename(source.path)} {source.text}"
    named = re.search(r"[Mm]ac ?(?:os|OS)|OS ?X", text) and not re.search("[Ll]inux|GNU", text)
    return bool(named or re.search(_ON_MACOS, text))


def _line_end(found: re.Match[str]) -> str:
    lone_return = found[0] == "\r" and not found.string.startswith("\n", found.end())
    return "\n" if lone_return else ""


def _snippets(file: Excerpt, host: Host, depth: int) -> Iterator[Snippet | Skipped]:
    for found in import_module(f"{__package__}.{host.reader}").snippets(file):
        if not isinstance(found, Nested):
            yield found
        elif depth < _MAX_NESTED_HOSTS:
            for each in _within(found, depth + 1):
                if isinstance(each, Skipped):
                    # A block in a document is often only a fragment.
                    yield each._replace(mendable=False)
                else:
                    quoted, exhibited = (
                        each.quoted or found.quoted,
                        each.exhibited or found.exhibited,
                    )
                    yield each._replace(quoted=quoted, exhibited=exhibited)


def _within(nested: Nested, depth: int) -> Iterator[Snippet | Skipped]:
    if host := next((each for each in _HOSTS if nested.language in each.languages), None):
        yield from _snippets(nested.block, host, depth)
        return
    # Code in another language may hold a command in a long string.
    for line in re.finditer(_BARE_COMMAND, nested.block.text):
        yield Snippet(nested.block.slice(*line.span(1)), Surroundings(output="captured"))


def _folders(path: str, from_root: str, host: Host, root: str) -> tuple[str, ...]:
    """Where a file's commands may start, the likeliest first."""
    beside = os.path.dirname(path)
    if host.reader == "ci":
        return (root,) if re.search(_RUNS_AT_THE_TOP, from_root) else ()
    if host.reader in ("make", "just", "json_text"):
        return (beside,) if host.reader != "make" else (beside, root)
    # As `scripts/check` is run from the folder above its own.
    return (root, beside, os.path.dirname(beside))
