"""Starting a search program safely. Its arguments are rebuilt from the search, never copied."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.errors import CheckError
from codesearch_drift.model.search import Reading, Search

# The only options that are ever passed on. None can run a program, name a file or follow a link.
MATCHING = frozenset(
    """--ignore-case --no-ignore-case --smart-case --case-sensitive --word-regexp --line-regexp
    --multiline --multiline-dotall --crlf --no-unicode --text""".split()
)
SELECTING = frozenset(
    """--include --exclude --exclude-dir --glob --iglob --glob-case-insensitive --type --type-not
    --type-add --hidden --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent
    --unrestricted --max-depth --max-filesize --untracked""".split()
)
# These change what is found in ways that we do not repeat, so nothing is measured.
UNMEASURED = frozenset(
    """--file --null-data --exclude-from --include-dir --pre --search-zip --ignore-file --encoding
    --type-clear --stop-on-nonmatch --cached --no-index --recurse-submodules --textconv --and --not
    --all-match --follow""".split()
)
MAX_MEMORY = 256 << 20


class Unavailable(CheckError):
    """This machine has no program that can judge a search."""


def options(folder: str | None, timeout: float) -> process.Options:
    """The same locale everywhere, and none of the variables that steer grep or git."""
    env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    env |= {"LC_ALL": "C.UTF-8", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    return process.Options(folder, timeout, env)


def passed_on(search: Search, names: Iterable[str]) -> list[str]:
    """Those of the search's options that are among `names`, spelled afresh."""
    return [
        option.name if option.value is None else f"{option.name}={option.value.value}"
        for option in search.named(*names)
    ]


def patterns(search: Search, reading: Reading) -> list[str]:
    """The arguments that give a reading's dialect and patterns."""
    flags = filter(None, [search.tool.dialects[reading.dialect], *reading.flags])
    return [*flags, *(argument for pattern in reading.patterns for argument in ("-e", pattern))]


def matching(search: Search, reading: Reading) -> list[str]:
    """The arguments that decide which lines match."""
    return [*passed_on(search, MATCHING), *patterns(search, reading)]


@lru_cache(maxsize=1000)
def printed(argv: tuple[str, ...], stdin: bytes, timeout: float) -> bytes:
    """What a program prints of some lines of our own."""
    return process.run(argv, options(None, timeout)._replace(memory=MAX_MEMORY), stdin=stdin)


@lru_cache(maxsize=10_000)
def refusal(
    argv: tuple[str, ...], timeout: float, folder: str | None = None, fine: tuple[int, ...] = (0, 1)
) -> str | None:
    """Why a program refuses its arguments when it has nothing to search, or None."""
    name = os.path.basename(argv[0])
    try:
        # BusyBox compiles a pattern only once it has a line to search.
        process.run(
            argv, options(folder, timeout)._replace(memory=MAX_MEMORY, fine=fine), stdin=b"\n"
        )
    except process.Failed as failure:
        if (
            re.search("(?i)memory|stack overflow", ripgrep.reason(failure.stderr))
            or failure.code == -11
        ):
            limit = f"{MAX_MEMORY >> 20} MB"
            raise Unavailable(f"{name} needs more than {limit} to compile it") from failure
        if failure.code < 0:
            raise
        if re.search("not (?:available|supported|compiled) (?:in|with)", failure.stderr):
            raise Unavailable(f"this {name} was built without Perl regexes") from failure
        return ripgrep.reason(failure.stderr)
    return None
