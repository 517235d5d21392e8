"""Argument lists for running a found command again. They are rebuilt, never copied."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache

from codesearch_drift import process
from codesearch_drift.engine import ripgrep
from codesearch_drift.errors import CheckError
from codesearch_drift.tools import options
from codesearch_drift.tools.command import Command, Reading

_DIALECT_FLAGS = {"fixed": "-F", "basic": "-G", "extended": "-E", "perl": "-P"}
# A repository's own git settings can name programs to run.
GIT_SAFELY = [
    *("--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"),
    *("-c", "submodule.recurse=false", "-c", "protocol.allow=never"),
]


class Unavailable(CheckError):
    """This machine has no program that can judge a command."""


def environment() -> dict[str, str]:
    """The same locale everywhere, and none of the variables that steer grep or git."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return kept | {"LC_ALL": "C.UTF-8", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


@cache
def _gnu(path: str) -> bool:
    return b"GNU grep)" in process.run([path, "--version"])


def program(tool: str) -> list[str]:
    """How a call of a tool starts."""
    if tool == "rg":
        return ripgrep.command()
    if tool == "git grep" and (git := process.find("git")):
        return [git, *GIT_SAFELY, "grep", "--no-color", "--no-textconv", "--no-column"]
    if tool == "grep":
        # Only where `grep` is not GNU's do people install that as `ggrep`.
        for name in ("ggrep", "grep"):
            if (grep := process.find(name)) and (os.uname().sysname == "Linux" or _gnu(grep)):
                return [grep]
    raise Unavailable(f"{'GNU grep' if tool == 'grep' else 'git'} is not installed")


def passed_on(command: Command, names: Iterable[str]) -> list[str]:
    """Those of the command's options that are among `names`, spelled afresh."""
    return [
        option.name if option.value is None else f"{option.name}={option.value.value}"
        for option in command.named(*names)
    ]


def matching(command: Command, reading: Reading) -> list[str]:
    """The arguments that decide which lines match."""
    flag = _DIALECT_FLAGS.get(reading.dialect)
    flags = [*([flag] if flag else []), *reading.flags, *passed_on(command, options.MATCHING)]
    return [*flags, *(argument for pattern in reading.patterns for argument in ("-e", pattern))]


def listing(command: Command, reading: Reading, paths: Sequence[str], top: str) -> list[str]:
    """A call that prints `PATH NUL NUMBER`, a separator and the text, for each matching line."""
    argv = program(command.tool)
    if command.tool == "rg":
        argv += ["--no-heading", "-Hn", "--null", "--no-messages"]
    elif command.tool == "grep":
        argv += ["-HnZI", "--devices=skip", *(["-r"] if command.recursive else [])]
    else:
        argv[1:1] = [f"--work-tree={top}"]
        argv += ["-nzI", "--no-heading", "--no-break", "--no-full-name"]
    selecting = passed_on(command, options.SELECTING)
    return [*argv, *selecting, *matching(command, reading), "--", *paths]


def rejection(tool: str, arguments: Sequence[str], timeout: float) -> str | None:
    """Why a program refuses these arguments when it has nothing to search, or None."""
    run = process.Options(timeout=timeout, env=environment())
    try:
        if tool == "git grep":
            import tempfile

            with tempfile.TemporaryDirectory() as empty:
                process.run([*program(tool), "--no-index", *arguments], run._replace(cwd=empty))
        else:
            process.run([*program(tool), *arguments, "-"], run)
    except process.Failed as failure:
        if failure.code < 0:
            raise
        if re.search("not (?:available|supported|compiled) (?:in|with)", failure.stderr):
            raise Unavailable(f"this {tool} was built without Perl regexes") from failure
        return ripgrep.reason(failure.stderr)
    return None


def python_rejection(pattern: str) -> str | None:
    """Why pre-commit's pygrep could not compile a pattern, or None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern.encode(errors="surrogateescape"))
    except (re.error, OverflowError, RecursionError) as error:
        return str(error)
    return None
