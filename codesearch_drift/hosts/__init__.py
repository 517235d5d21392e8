"""The kinds of file that hold searches. Each is a module that defines `read`, and has a line here.

`read(text, context)` yields the snippets of a file: shell text, or a search that is whole.
"""

from __future__ import annotations

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codesearch_drift.hosts.snippet import Reader

# The module, a regex for its files' names in lower case, and its names in a Markdown fence.
_REGISTRY = (
    ("markdown", r".*\.(?:md|markdown|mdx|mdc)|\.(?:cursor|windsurf|cline)rules", "markdown|md"),
    ("script", r".*\.(?:sh|bash|zsh|ksh|bats)|\.(?:envrc|(?:ba|z)shrc|(?:bash_)?profile)", None),
    ("yaml_file", r".*\.ya?ml", "ya?ml"),
    (
        "make",
        r"(?:gnu)?makefile(?:\.(?!pl$|py$|ps1$).*)?|.*\.(?:mk|mak|make)|kbuild",
        "make|makefile",
    ),
    ("just", r"\.?justfile|.*\.just", "just|justfile"),
    ("docker", r"(?:.*\.)?(?:docker|container)file(?:[.-].*)?", "docker|dockerfile"),
    ("json_file", r"(?:package|hooks|settings(?:\.local)?)\.json", "json"),
    ("source", r".*\.(?:py|[cm]?[jt]sx?|go)", None),
    ("prek", r"prek\.toml", None),
)
# How much of the start of a file is read to tell its kind.
HEAD_SIZE = 200
SHEBANG = r"\ufeff?#![^\n]*?\b((?:ba|z|da|k|a)?sh|bats)\b(.*)"


def reader_for(path: str, text: str) -> Reader | None:
    """The reader of a file."""
    return _reader(kind_of(path, text))


def kind_of(path: str, text: str) -> str:
    """The module for a file, by its name or else by the shebang in its first characters; or ""."""
    name = re.sub(r"\.(?:in|tmpl|tpl|template|j2)$", "", os.path.basename(path).lower())
    module = next((module for module, names, _ in _REGISTRY if re.fullmatch(names, name)), "")
    return module or _by_shebang(text[:HEAD_SIZE]) or "script" * ("/.husky/" in f"/{path}")


def _by_shebang(head: str) -> str:
    return (
        "script"
        if re.match(SHEBANG, head)
        else "source" * bool(re.match(r"#!.*\b(?:python|node)", head))
    )


def reader_for_language(language: str) -> Reader | None:
    """The reader of a block in a document."""
    return _reader(
        next((m for m, _, names in _REGISTRY if names and re.fullmatch(names, language)), "")
    )


def _reader(module: str) -> Reader | None:
    return import_module(f"{__name__}.{module}").read if module else None
