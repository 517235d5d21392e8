"""From a program's words to a command."""

from __future__ import annotations

import os
import re

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.model import Dialect
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import options
from codesearch_drift.tools.command import Command, Misuse, Option, Origin

_PROGRAMS: dict[str, tuple[str, Dialect]] = {
    "grep": ("grep", "basic"),
    "ggrep": ("grep", "basic"),
    "egrep": ("grep", "extended"),
    "fgrep": ("grep", "fixed"),
    "rg": ("rg", "rust"),
}
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")


def parse(
    words: list[Word], script: Excerpt, around: Surroundings, origin: Origin
) -> Command | None:
    """None unless the words run a search program with something to search for."""
    name, at = os.path.basename(words[0].value), 1
    if name == "git":
        while at < len(words) and words[at].value.startswith("-"):
            at += 2 if words[at].value in _GIT_VALUED else 1
        if at >= len(words) or words[at].value != "grep":
            return None
        tool, dialect = "git grep", _git_dialect(words[1:at])
        around = _after_git_options(words[1:at], around)
        at += 1
    elif name in _PROGRAMS:
        tool, dialect = _PROGRAMS[name]
    else:
        return None
    parser = _Parser(tool, words[at:])
    given = parser.options
    if any(o.name in options.NO_SEARCH and not _quoted(o.spelled) for o in given):
        return None
    patterns = [o.value for o in given if o.name == "--regexp" and o.value is not None]
    operands = parser.operands
    if not any(option.name in ("--regexp", "--file") for option in given):
        patterns, operands = operands[:1], operands[1:]
    if not patterns and not any(_quoted(w) or w.value[1:2] == ">" for w in words[at:]):
        if not any(o.name == "--file" and o.value for o in given) and not around.input:
            return None
    dialect = parser.dialect(dialect, implied=name in ("egrep", "fgrep"))
    return Command(
        *(tool, words[at - 1], tuple(words), dialect, tuple(patterns), tuple(given)),
        *(tuple(operands), tuple(parser.misuses), script, around, origin),
    )


def _quoted(word: Word) -> bool:
    return word.quoting[:1] in ("s", "d", "b")


def _git_dialect(words: list[Word]) -> Dialect:
    settings = " ".join(word.value.lower() for word in words)
    kinds: tuple[Dialect, ...] = ("fixed", "extended", "perl")
    return next((kind for kind in kinds if f"grep.patterntype={kind}" in settings), "basic")


def _after_git_options(words: list[Word], around: Surroundings) -> Surroundings:
    for option, value in zip(words, [*words[1:], None], strict=False):
        if option.value == "-C" and value and value.known and around.folder is not None:
            around = around._replace(folder=os.path.join(around.folder, value.value))
        elif option.value.startswith(("-C", "--git-dir", "--work-tree")):
            around = around._replace(folder=None)
    return around


class _Parser:
    """As getopt: options may follow operands, and short ones may be bunched."""

    def __init__(self, tool: str, words: list[Word]) -> None:
        self.tool = tool
        self.options: list[Option] = []
        self.operands: list[Word] = []
        self.misuses: list[Misuse] = []
        self._rest = iter(words)
        for word in self._rest:
            if word.value == "--":
                self.operands += self._rest
            elif word.value.startswith("--"):
                self._long(word)
            elif word.value.startswith("-") and word.value != "-":
                self._short(word)
            elif not (tool == "git grep" and word.value in ("(", ")")):
                self.operands.append(word)

    def _long(self, word: Word) -> None:
        spelling, equals, _ = word.value.partition("=")
        spec = options.find(self.tool, spelling)
        if spec is None or (equals and not spec.takes):
            self.misuses.append(Misuse("unknown option", word, spelling))
            return
        attached = word.part(len(spelling) + 1) if equals else None
        self._add(spec, word.part(0, len(spelling)), attached)

    def _short(self, word: Word) -> None:
        for at, letter in enumerate(word.value[1:], 1):
            spec = options.find(self.tool, "-" + letter)
            if letter in "0123456789" and self.tool != "rg":
                self.options.append(Option("--context", word.part(at, at + 1)))
            elif spec is None:
                self.misuses.append(Misuse("unknown option", word, "-" + letter))
                return
            elif spec.takes:
                skip = 2 if self.tool == "rg" and word.value[at + 1 : at + 2] == "=" else 1
                attached = word.part(at + skip) if word.value[at + 1 :] else None
                self._add(spec, word.part(at, at + 1), attached)
                return
            else:
                self._add(spec, word.part(at, at + 1), None)

    def _add(self, spec: options.Spec, spelled: Word, value: Word | None) -> None:
        if spec.takes == "=" and value is None and (value := next(self._rest, None)) is None:
            self.misuses.append(Misuse("no value", spelled, spec.name))
        self.options.append(Option(spec.name, spelled, value))

    def dialect(self, default: Dialect, *, implied: bool) -> Dialect:
        chosen = [option for option in self.options if option.name in options.DIALECTS]
        kinds = [options.DIALECTS[option.name] for option in chosen]
        if self.tool == "grep" and len({*kinds, *[default] * implied}) > 1:
            self.misuses.append(Misuse("conflict", chosen[-1].spelled, chosen[-1].name))
        engines = [o.value.value for o in self.options if o.name == "--engine" and o.value]
        if self.tool == "rg" and "fixed" in kinds:
            return "fixed"
        if engines and re.fullmatch("pcre2|auto", engines[-1]):
            return "perl"
        return kinds[-1] if kinds else default
