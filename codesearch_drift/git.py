"""Asking git about the user's own repository."""

from __future__ import annotations

import os
import subprocess

from codesearch_drift import process
from codesearch_drift.errors import CheckError


def run(folder: str, *arguments: str) -> str:
    """git's output. Any exit code but 0 is an error."""
    program = process.find("git")
    if program is None:
        raise CheckError("git is needed, and is not on PATH")
    argv = [program, "-C", folder, "-c", "core.hooksPath=/dev/null", *arguments]
    pipe = subprocess.PIPE
    with process.start(argv, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe) as child:
        output, complaint = child.communicate()
    if child.returncode:
        raise process.Failed("git", child.returncode, complaint.decode(errors="replace"))
    return os.fsdecode(output).removesuffix("\n")


def ask(folder: str, *arguments: str) -> str | None:
    """git's output, or None if git says no."""
    try:
        return run(folder, *arguments)
    except process.Failed as failure:
        if failure.code < 0:
            raise
        return None
