"""Finding ripgrep, and asking it whether it accepts a pattern."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from functools import cache

from codesearch_drift import process
from codesearch_drift.errors import CheckError
from codesearch_drift.pattern.tokens import surely_valid

VARIABLE = "CODESEARCH_DRIFT_RG"
_INSTALLERS = {
    "apt-get": "sudo apt-get install ripgrep",
    "dnf": "sudo dnf install ripgrep",
    "pacman": "sudo pacman -S ripgrep",
    "zypper": "sudo zypper install ripgrep",
    "apk": "sudo apk add ripgrep",
    "pkg": "sudo pkg install ripgrep",
    "brew": "brew install ripgrep",
    "conda": "conda install -c conda-forge ripgrep",
}


def command() -> list[str]:
    """The start of every ripgrep call. Memory maps and a user's config would change counts."""
    chosen = os.environ.get(VARIABLE)
    path = process.find(chosen or "rg")
    if path is None:
        missing = f"{VARIABLE} names `{chosen}`, which is no program" if chosen else "no rg on PATH"
        raise CheckError(f"ripgrep is needed, but {missing}. Install it with: {_installer()}")
    return [path, "--no-config", "--no-mmap", "--color=never"]


def _installer() -> str:
    for manager, line in _INSTALLERS.items():
        if process.find(manager):
            return line
    if sys.platform == "darwin":
        return _INSTALLERS["brew"]
    return _INSTALLERS["apt-get" if os.path.exists("/etc/debian_version") else "conda"]


def version() -> str:
    """The first line of `rg --version`."""
    return _version(command()[0])


@cache
def _version(path: str) -> str:
    first = process.run([path, "--version"]).decode(errors="replace").partition("\n")[0]
    if not first.startswith("ripgrep "):
        raise CheckError(f"{path} is not ripgrep")
    return first


@cache
def long_options() -> frozenset[str]:
    """The options that `rg --help` lists."""
    text = process.run([*command(), "--help"]).decode(errors="replace")
    return frozenset(re.findall(r"(?m)^ {4,8}(?:-.(?: \S+)?, )?(--[\w-]+)(?:=\S+| <\S+)?$", text))


def rejection(pattern: str, flags: Sequence[str]) -> str | None:
    """Why ripgrep rejects a regex, or None. With no input, exit 2 can mean nothing else."""
    if surely_valid(pattern, "rust"):
        return None
    try:
        process.run([*command(), *flags, "-e", pattern, "-"])
    except process.Failed as failure:
        if failure.code != 2:
            raise
        return reason(failure.stderr)
    return None


def reason(stderr: str) -> str:
    """The cause in a search program's complaint, without its echo of the pattern."""
    lines = [line for line in stderr.splitlines() if line and "warning:" not in line]
    cause = next((line for line in lines if line.startswith("error: ")), "".join(lines[:1]))
    return re.sub(r"^(?:\S*(?:rg|grep): |error: |fatal: (?:.*': )?)+", "", cause).strip()
