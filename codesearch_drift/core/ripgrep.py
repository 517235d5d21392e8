"""Finding ripgrep, and reading its complaints."""

from __future__ import annotations

import os
import re
import sys
from functools import cache

from codesearch_drift.core import process
from codesearch_drift.core.errors import CheckError

VARIABLE = "CODESEARCH_DRIFT_RG"
# A longer line is counted, but ripgrep prints a notice in place of its text.
MAX_LINE_BYTES = 4_000_000
LINE_FORMAT = ("--no-heading", "-Hn", "--null", f"--max-columns={MAX_LINE_BYTES}")
WITH_HIDDEN = ("--hidden", "--glob=!.git")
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


def reason(stderr: str) -> str:
    """The cause in a search program's complaint, without its echo of the pattern."""
    lines = [line for line in stderr.splitlines() if line and "warning:" not in line]
    cause = next((line for line in lines if line.startswith("error: ")), "".join(lines[:1]))
    return re.sub(r"^(?:\S*(?:rg|grep): |error: |fatal: (?:.*': )?)+", "", cause).strip()
