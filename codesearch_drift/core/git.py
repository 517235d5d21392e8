"""Asking git about the user's own repository."""

from __future__ import annotations

import os

from codesearch_drift.core import process
from codesearch_drift.core.errors import CheckError

# A repository's own git settings can name programs to run.
SAFELY = (
    *("--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"),
    *("-c", "submodule.recurse=false", "-c", "protocol.allow=never"),
)


def command(folder: str, *arguments: str) -> list[str]:
    """The argument list that runs git in a folder."""
    program = process.find("git")
    if program is None:
        raise CheckError("git is needed, and is not on PATH")
    return [program, "-C", folder, *SAFELY, *arguments]


def output(folder: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """git's output. Any exit code but 0 is an error."""
    return process.run(command(folder, *arguments), process.Options(fine=(0,)), stdin=stdin)


def run(folder: str, *arguments: str) -> str:
    """As `output`, as text without its last line break."""
    return os.fsdecode(output(folder, *arguments)).removesuffix("\n")


def ask(folder: str, *arguments: str) -> str | None:
    """git's output, or None if git says no."""
    try:
        return run(folder, *arguments)
    except process.Failed as failure:
        if failure.code < 0:
            raise
        return None
