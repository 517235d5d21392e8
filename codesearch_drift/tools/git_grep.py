"""git grep. git's settings choose its default dialect."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache

from codesearch_drift.core import git, process
from codesearch_drift.core.files import repository_top
from codesearch_drift.model.search import Reading, Search, Tool
from codesearch_drift.regex.tokens import Dialect
from codesearch_drift.tools import grep, options, running

_NEGATABLE = """
-F/--fixed-strings -E/--extended-regexp -G/--basic-regexp -P/--perl-regexp -v/--invert-match
-a/--text -L/--files-without-match --color=? --cached --untracked --exclude-standard --textconv
--recurse-submodules -r/--recursive --column --full-name --name-only/--files-with-matches -z/--null
--break --heading --threads= -p/--show-function -W/--function-context --or --all-match --ext-grep
-O/--open-files-in-pager=?
"""
_OPTIONS = "! ".join([*(options.COMMON + _NEGATABLE).split(), ""]) + (
    "-e>--regexp= -f>--file= -H>--with-filename -h>--no-filename -I -NUM>--context --help --index "
    "--no-index --max-depth= --and --not"
)
_TAKE_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree")
_PATTERN_TYPES: tuple[Dialect, ...] = ("basic", "extended", "fixed", "perl")


def subcommand(search: Search, *names: str) -> tuple[Search, int, Dialect] | None:
    """If git runs one of these: the search in its folder, the subcommand's index, the dialect."""
    words, at, folder = search.words, 1, search.context.environment.folder
    settings = []
    while at < len(words) - 1 and (option := words[at].value).startswith("-"):
        value = words[at + 1]
        if option == "-c":
            settings.append(value.value)
        elif option == "-C" and value.known and folder is not None:
            folder = os.path.join(folder, value.value)
        elif option.startswith(("-C", "--git-dir", "--work-tree")):
            folder = None
        at += 2 if option in _TAKE_A_VALUE else 1
    if at >= len(words) or words[at].value not in names:
        return None
    context = search.context.starting(folder=folder)
    stored = [
        each
        for start in context.start_folders[:1]
        for each in _stored_settings(start, _last_changed(start))
    ]
    for stage in context.script.stages_with(r"\bconfig .*\bgrep\.") if context.script else ():
        stored.append("=".join(stage.arguments[-2:]))
    return search._replace(program=words[at], context=context), at, _dialect([*stored, *settings])


def _last_changed(folder: str) -> float:
    """When git's settings were last written, so that a server that runs on sees a change."""
    path = os.path.join(repository_top(folder) or folder, ".git", "config")
    return os.path.getmtime(path) if os.path.isfile(path) else 0


@cache
def _stored_settings(folder: str, _as_of: float) -> list[str]:
    """The repository's own, and not the user's, so that every machine agrees."""
    if repository_top(folder) is None or not process.find("git"):
        return []
    found = git.ask(folder, "config", "--local", "--includes", "--get-regexp", r"^grep\.")
    return [line.replace(" ", "=", 1) for line in (found or "").splitlines()]


def _dialect(settings: Iterable[str]) -> Dialect:
    values = {key: value for key, _, value in (each.lower().partition("=") for each in settings)}
    extended = values.get("grep.extendedregexp", "no") in ("", "true", "yes", "on", "1")
    chosen = (kind for kind in _PATTERN_TYPES if values.get("grep.patterntype") == kind)
    return next(chosen, "extended" if extended else "basic")


def _read(search: Search) -> list[Search]:
    if not (found := subcommand(search, "grep")):
        return []
    search, at, dialect = found
    words = [word for word in search.words[at + 1 :] if word.value not in ("(", ")")]
    return options.read_like_grep(search, words, dialect)


def _program() -> list[str]:
    if not (program := process.find("git")):
        raise running.Unavailable("git is not installed")
    return [program, *git.SAFELY, "grep", "--no-color", "--no-textconv", "--no-column"]


def rejection(search: Search, reading: Reading, timeout: float) -> str | None:
    """git has no way to search nothing, so it searches an empty folder."""
    import tempfile

    with tempfile.TemporaryDirectory() as empty:
        argv = (*_program(), "--no-index", *running.patterns(search, reading))
        return running.refusal(argv, timeout, empty)


def _listing(search: Search, reading: Reading, paths: list[str]) -> list[str]:
    program, *rest = _program()
    # A repository's settings could move its work tree.
    top = repository_top(search.context.start_folders[0])
    argv = [program, f"--work-tree={top}", *rest, "-nzI", "--no-heading", "--no-break"]
    argv += ["--no-full-name", *running.passed_on(search, running.SELECTING)]
    return [*argv, *running.matching(search, reading), "--", *paths]


TOOL = Tool(
    "git grep",
    _read,
    {"basic": "-G", "extended": "-E", "fixed": "-F", "perl": "-P"},
    _OPTIONS,
    rejection,
    _listing,
    recurses=True,
    takes_pathspecs=True,
    abbreviates=True,
    probe=grep.probe,
)
