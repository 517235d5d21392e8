"""Looking through the programs that run another: `sudo`, `xargs`, `find -exec` and the like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codesearch_drift.core.text import UNKNOWN
from codesearch_drift.shell.words import MAX_NESTING, VARIABLE, Unreadable, Word

# Each wrapper's short options that take a value, and how many operands come before the command.
_WRAPPERS = {
    "busybox": ("", 0),
    "command": ("", 0),
    "env": ("uCS", 0),
    "exec": ("a", 0),
    "nice": ("n", 0),
    "nohup": ("", 0),
    "not": ("", 0),
    "run": ("", 0),
    "stdbuf": ("ioe", 0),
    "sudo": ("ugCDhpRTU", 0),
    "time": ("fo", 0),
    "timeout": ("ks", 1),
    "xargs": ("aEILnPsdJ", 0),
}
_LONG_WITH_VALUE = """--user --group --chdir --unset --signal --kill-after --adjustment --max-args
    --max-procs --max-chars --delimiter --arg-file --input --output --error --format""".split()
_BARE_NAME = re.compile(r"[A-Za-z_][\w.-]*(?=[ \t\n;|)])")
_KEYWORDS = ("!", "{", "if", "then", "elif", "else", "do", "while", "until")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")


class Unwrapped(NamedTuple):
    """A command without its wrappers. `feeder` is the one that supplies file names, if any."""

    words: list[Word]
    feeder: str = ""

    @property
    def name(self) -> str:
        """The program's name."""
        return self.words[0].value.rpartition("/")[2]


def plain_name(text: str, start: int) -> str:
    """The program of a command that starts with its bare name, without reading the rest; or ""."""
    found = _BARE_NAME.match(text, start)
    return found[0] if found and found[0] not in _WRAPPERS and found[0] not in _KEYWORDS else ""


def unwrap(
    words: list[Word], *, feeder: str = "", into_find: bool = True, depth: int = 0
) -> Iterator[Unwrapped]:
    """The commands that these words run."""
    at = 0
    while at < len(words) and (words[at].value in _KEYWORDS or re.match(r"\w+=", words[at].value)):
        at += 1
    inner = Unwrapped(words[at:], feeder)
    if depth > MAX_NESTING:
        raise Unreadable(f"it nests deeper than {MAX_NESTING} levels")
    if not inner.words:
        return
    if inner.name == "find" and into_find:
        for action in _find_actions(inner.words):
            yield from unwrap(_unknown(action, "{}"), feeder="find", depth=depth + 1)
    elif inner.name in _WRAPPERS:
        options, rest = _skip_options(inner.words, *_WRAPPERS[inner.name])
        if inner.name == "xargs":
            feeder, mark = "xargs", re.search(r"-\w*[IJ] ?(\S+)|-i\b", options)
            rest = _unknown(rest, mark[1] or "{}") if mark else rest
        if not (inner.name == "command" and "v" in options.lower()):
            yield from unwrap(rest, feeder=feeder, into_find=into_find, depth=depth + 1)
    else:
        yield inner


def script_of(inner: Unwrapped) -> Word | None:
    """The word that `sh -c` runs."""
    if inner.name in SHELLS:
        for option, word in zip(inner.words[1:], inner.words[2:], strict=False):
            if re.fullmatch(r"-[a-z]*c[a-z]*", option.value):
                return word
    return None


def _skip_options(words: list[Word], valued: str, operands: int) -> tuple[str, list[Word]]:
    at = 1
    while at < len(words) and words[at].value.startswith("-"):
        letters = words[at].value[1:]
        first = next((n for n, letter in enumerate(letters) if letter in valued), -1)
        takes = letters[:1] != "-" and letters and first == len(letters) - 1
        at += 2 if takes or words[at].value in _LONG_WITH_VALUE else 1
    return " ".join(word.value for word in words[1:at]), words[at + operands :]


def _find_actions(words: list[Word]) -> Iterator[list[Word]]:
    start = None
    for at, word in enumerate(words):
        if start is None and word.value in _FIND_ACTIONS:
            start = at + 1
        elif start is not None and word.value in (";", "+"):
            yield words[start:at]
            start = None
    if start is not None:
        yield words[start:]


def _unknown(words: list[Word], mark: str) -> list[Word]:
    """The words, with unknown text where the wrapper will put a name in place of its mark."""

    def filled(word: Word) -> Word:
        for found in re.finditer(re.escape(mark), word.value):
            start, end = found.span()
            value = word.value[:start] + UNKNOWN * len(mark) + word.value[end:]
            quoting = word.quoting[:start] + VARIABLE * len(mark) + word.quoting[end:]
            word = word._replace(value=value, quoting=quoting)
        return word

    return [filled(word) for word in words]
