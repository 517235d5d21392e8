"""The words of one simple command, decoded as bash decodes them."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from codesearch_drift.core.text import UNKNOWN

# How a character of a word was written.
BARE, ESCAPED, SINGLE, DOUBLE, DOUBLE_ESCAPED, VARIABLE, BARE_VARIABLE = "ubsdevw"

Lookup = Callable[[str], str | None]

# Stands between the items in the value of `name[@]`.
NEXT_ITEM = "\ud801"
MAX_NESTING = 40
MAX_COMMAND = 100_000
TOO_LONG = f"the command is longer than {MAX_COMMAND:,} characters"
_MAX_BRACE_WORDS = 200
_BLANK = re.compile(r"(?:[ \t]|\\\n)*")
_REDIRECT = re.compile(r"(\d*)(&>>?|>>|>\||>&|>(?!\()|<<<|<<-?|<&|<>|<(?!\())")
_ENDING = re.compile(r"\|\||\|&|&&|[|&;)\n#]|\Z")
_PLAIN = re.compile(r"[^ \t\n;&|()<>'\"\\$`]+")
_PLAIN_WORD = re.compile(r"[\w./:,=+\[\]!-]{1,200}(?=[ \t\n;|)]|\Z)")
_PLAIN_IN_QUOTES = re.compile(r'[^"\\$`]+')
_INSIDE_BRACKETS = re.compile(r"[^'\"$`\\(){}\[\]]+")
_NAME = re.compile(r"\$(?:\{(\w+(?:\[[@*]\])?|@)\}|([A-Za-z_]\w*|[0-9@*#?$!-]))", re.A)
_PRINTED_CONTROLS = re.compile(r"""\$\(printf (['"])((?:\\[tr])+)\1\)""")
_BROKEN_NAME = re.compile(r"\$\w*+(?=(?:\\\n)+[^\s\\])")
BACKTICKS = re.compile(r"`(?:\\.|[^`\\])*+`", re.S)
# As in `grep <pattern> <file>`, which no one means as redirections.
_PLACEHOLDER = re.compile(r"<[A-Za-z][\w.:/ -]*(?<! )>")
_ANSI = r"\\(?:x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|[0-7]{1,3}|.)|[^'\\]"
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


class Unreadable(ValueError):
    """The text is not a command that we can decode. The message says why."""


class Word(NamedTuple):
    """One argument. For each character of `value`: how it was quoted, and from which span."""

    value: str
    quoting: str
    spans: tuple[tuple[int, int], ...]
    start: int
    end: int

    @staticmethod
    def given(value: str, start: int = 0) -> Word:
        """An argument that no shell has touched."""
        spans = tuple((at, at + 1) for at in range(start, start + len(value)))
        return Word(value, SINGLE * len(value), spans, start, start + len(value))

    @property
    def known(self) -> bool:
        """Whether all of its text is known."""
        return UNKNOWN not in self.value

    @property
    def globs(self) -> bool:
        """Whether the shell would try to expand it to file names."""
        if BARE not in self.quoting and BARE_VARIABLE not in self.quoting:
            return False
        return bool(re.search(r"[*?]|\[.+\]", self.unquoted(BARE + BARE_VARIABLE), re.S))

    def unquoted(self, kinds: str = BARE) -> str:
        """The value, with NUL for each character that is quoted."""
        pairs = zip(self.value, self.quoting, strict=True)
        return "".join(char if quoting in kinds else "\0" for char, quoting in pairs)

    def part(self, start: int, end: int | None = None) -> Word:
        """Some of its characters, such as the value in `--include=*.py`."""
        cut = slice(start, end)
        return Word(self.value[cut], self.quoting[cut], self.spans[cut], self.start, self.end)

    @property
    def narrowed(self) -> Word:
        """A `part`, placed at its own characters and not at the whole word's."""
        return self._replace(start=self.spans[0][0], end=self.spans[-1][1])

    def joined(self, other: Word) -> Word:
        """This word's characters, then the other's."""
        value, quoting = self.value + other.value, self.quoting + other.quoting
        return Word(value, quoting, self.spans + other.spans, self.start, self.end)


class Simple(NamedTuple):
    """A command's words, its redirections as (descriptor, operator, target), and what ends it."""

    words: list[Word]
    redirects: list[tuple[str, str, str]]
    end: int
    ending: str


def read_command(text: str, at: int, lookup: Lookup) -> Simple:
    """The simple command that starts at an offset."""
    words: list[Word] = []
    redirects, limit = [], at + MAX_COMMAND
    while True:
        if at > limit:
            raise Unreadable(TOO_LONG)
        at = _skip(_BLANK, text, at)
        redirect = None if _PLACEHOLDER.match(text, at) else _REDIRECT.match(text, at)
        if redirect:
            target = read_word(text, _skip(_BLANK, text, redirect.end()), lookup)
            if target.start == target.end:
                raise Unreadable("a redirection has no target")
            redirects.append((redirect[1], redirect[2], target.value))
            at = target.end
        elif ending := _ENDING.match(text, at):
            return Simple(words, redirects, at, ending[0])
        elif text[at] == "(":
            raise Unreadable("the shell would stop at an unquoted `(`")
        else:
            word = read_word(text, at, lookup)
            is_one = (
                "{" not in word.value
                and BARE_VARIABLE not in word.quoting
                and NEXT_ITEM not in word.value
            )
            words += (
                [word]
                if is_one and word.value
                else [f for each in _braces(word) for f in _fields(each, text)]
            )
            at = word.end


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def read_word(text: str, at: int, lookup: Lookup) -> Word:
    """The word that starts at an offset, before braces and splitting."""
    if plain := _PLAIN_WORD.match(text, at):
        end = plain.end()
        return Word(plain[0], BARE * (end - at), (*pairwise(range(at, end + 1)),), at, end)
    return _Reader(text, at, lookup).word()


def read_regex(text: str, at: int, lookup: Lookup) -> Word:
    """The word after `=~`, in which brackets and bars need no quotes."""
    word, depth = Word("", "", (), at, at), 0
    while True:
        part = read_word(text, at, lookup)
        word, at = word.joined(part), part.end
        char = text[at : at + 1]
        if not char or (not depth and char not in "(|") or char == "\n":
            return word._replace(end=at)
        depth += (char == "(") - (char == ")")
        word, at = word.joined(Word(char, BARE, ((at, at + 1),), at, at + 1)), at + 1


class _Reader:
    def __init__(self, text: str, at: int, lookup: Lookup, depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise Unreadable(f"it nests deeper than {MAX_NESTING} levels")
        self.text, self.at, self.lookup, self.depth = text, at, lookup, depth
        self.value: list[str] = []
        self.quoting: list[str] = []
        self.spans: list[tuple[int, int]] = []

    def copy(self, end: int, quoting: str) -> None:
        if len(self.spans) + end - self.at > MAX_COMMAND:
            raise Unreadable(TOO_LONG)
        self.value.append(self.text[self.at : end])
        self.quoting.append(quoting * (end - self.at))
        self.spans += pairwise(range(self.at, end + 1))
        self.at = end

    def decoded(self, end: int, value: str, quoting: str) -> None:
        self.value.append(value)
        self.quoting.append(quoting * len(value))
        self.spans += [(self.at, end)] * len(value)
        self.at = end

    def word(self) -> Word:
        text, start = self.text, self.at
        if text.startswith("~", start):
            self.decoded(start + 1, UNKNOWN, VARIABLE)
        while self.at < len(text):
            char = text[self.at]
            if plain := _PLAIN.match(text, self.at):
                self.copy(plain.end(), BARE)
            elif char == "\\":
                following = text[self.at + 1 : self.at + 2]
                end = self.at + 1 + len(following)
                self.decoded(end, (following or "\\").replace("\n", ""), ESCAPED)
            elif char == "'":
                self.single()
            elif char == '"' or text.startswith('$"', self.at):
                self.double()
            elif text.startswith("$'", self.at):
                self.ansi()
            elif char in "$`":
                self.expansion(BARE, BARE_VARIABLE)
            elif text.startswith(("<(", ">("), self.at):
                self.decoded(self.closing(self.at + 1), UNKNOWN, VARIABLE)
            elif placeholder := _PLACEHOLDER.match(text, self.at):
                self.decoded(placeholder.end(), UNKNOWN, VARIABLE)
            else:
                break
        return Word("".join(self.value), "".join(self.quoting), (*self.spans,), start, self.at)

    def single(self) -> None:
        self.at += 1
        if (end := self.text.find("'", self.at)) < 0:
            raise Unreadable("a quote is never closed")
        self.copy(end, SINGLE)
        self.at += 1

    def double(self) -> None:
        text = self.text
        self.at = text.index('"', self.at) + 1
        while not text.startswith('"', self.at):
            following = text[self.at + 1 : self.at + 2]
            if not following:
                raise Unreadable("a quote is never closed")
            if plain := _PLAIN_IN_QUOTES.match(text, self.at):
                self.copy(plain.end(), DOUBLE)
            elif text[self.at] != "\\":
                self.expansion(DOUBLE, VARIABLE)
            elif following in '$`"\\\n':
                self.decoded(self.at + 2, following.replace("\n", ""), DOUBLE_ESCAPED)
            else:
                self.copy(self.at + 1, DOUBLE)
        self.at += 1

    def ansi(self) -> None:
        self.at += 2
        while piece := re.compile(_ANSI, re.S).match(self.text, self.at):
            kind, digits = piece[0][1:2], piece[0][2:]
            if kind in ("x", "u") and digits:
                code = int(digits, 16)
            else:
                code = int(kind + digits, 8) if kind and kind in "01234567" else -1
            if code < 0:
                value = UNKNOWN if kind in ("c", "U") else _ANSI_LETTERS.get(kind, piece[0])
            else:
                value = chr(code) if 0 < code < (0xD800 if kind == "u" else 0x80) else UNKNOWN
            self.decoded(piece.end(), value, SINGLE)
        if not self.text.startswith("'", self.at):
            raise Unreadable("a quote is never closed")
        self.at += 1

    def expansion(self, plain: str, expanded: str) -> None:
        text = self.text
        if broken := _BROKEN_NAME.match(text, self.at):
            self.decoded(broken.end(), UNKNOWN, expanded)
        elif name := _NAME.match(text, self.at):
            value = self.lookup(variable := name[1] or name[2])
            if variable.endswith(("@", "@]")) and (value is None or expanded == BARE_VARIABLE):
                # Even in quotes it is any number of words.
                value, expanded = value and value.replace(NEXT_ITEM, " "), BARE_VARIABLE
            self.decoded(name.end(), UNKNOWN if value is None else value, expanded)
        elif control := _PRINTED_CONTROLS.match(text, self.at):
            self.decoded(control.end(), "".join(_ANSI_LETTERS[c] for c in control[2][1::2]), SINGLE)
        elif text.startswith(("$(", "${", "$["), self.at):
            self.decoded(self.closing(self.at + 1), UNKNOWN, expanded)
        elif text[self.at] == "$":
            self.copy(self.at + 1, plain)
        elif command := BACKTICKS.match(text, self.at):
            self.decoded(command.end(), UNKNOWN, expanded)
        else:
            raise Unreadable("a backtick is never closed")

    def closing(self, opening: int) -> int:
        """The offset after the bracket that closes the one at `opening`."""
        left = self.text[opening]
        right = ")}]"["({[".index(left)]
        inner = _Reader(self.text, opening + 1, lambda _: None, self.depth + 1)
        depth = 1
        while depth:
            char = self.text[inner.at : inner.at + 1]
            if not char:
                raise Unreadable(f"a `{left}` is never closed")
            if char == "'":
                inner.single()
            elif char == '"':
                inner.double()
            elif char in "$`":
                inner.expansion(BARE, VARIABLE)
            elif plain := _INSIDE_BRACKETS.match(self.text, inner.at):
                inner.at = plain.end()
            else:
                depth += (char == left) - (char == right)
                inner.at += 2 if char == "\\" else 1
        return inner.at


def _braces(word: Word) -> list[Word]:
    """`*.{c,h}` is two words."""
    done, waiting = [], [word]
    while waiting:
        current = waiting.pop()
        bare = current.unquoted() if "{" in current.value else ""
        found = re.search(r"\{[^{},]*,[^{}]*\}", bare)
        if found is None:
            if re.search(r"\{\w+\.\.\w+\}|\{.*,.*\}", bare, re.S):
                raise Unreadable("its braces are too involved")
            done.append(current)
            continue
        start, end = found.span()
        commas = [start, *(at for at in range(start, end) if bare[at] == ","), end - 1]
        head, tail = current.part(0, start), current.part(end)
        items = (current.part(a + 1, b) for a, b in pairwise(commas))
        waiting += reversed([head.joined(item).joined(tail) for item in items])
        if len(done) + len(waiting) > _MAX_BRACE_WORDS or "{" in bare[:start]:
            raise Unreadable("its braces are too involved")
    return done


def _fields(word: Word, text: str) -> list[Word]:
    """An unquoted variable's value is split at white space, and vanishes if it is empty."""
    if not word.value:
        return [word] if re.search("['\"]", text[word.start : word.end]) else []
    if NEXT_ITEM in word.value:
        return [word.part(*item.span()) for item in re.finditer(f"[^{NEXT_ITEM}]+", word.value)]
    if BARE_VARIABLE not in word.quoting:
        return [word]
    found = re.finditer(r"[^ \t\n]+", word.unquoted(BARE_VARIABLE))
    fields = [word.part(*field.span()) for field in found]
    if len(fields) > 1 and "$" in word.unquoted():
        # Shells disagree on whether a word with a lone `$` is split.
        return [word._replace(value=UNKNOWN * len(word.value))]
    return fields


def in_double_quotes(value: str, *, whole: bool = True) -> str:
    """The text between double quotes that the shell decodes to this value.

    Unless it is the `whole` of that text, a name may follow a last `$`.
    """
    if not whole and value.endswith("$"):
        return in_double_quotes(value + "x")[:-1]
    text = re.sub(r'[`"]|\$(?=[\w({\[@*#?$!\t\r-])|\\(?=[$`"\\\n\t\r]|\Z)', r"\\\g<0>", value)
    # Every shell has printf, and a bare tab would be lost to the next editor.
    return re.sub("[\t\r]+", lambda run: f"$(printf {run[0]!r})", text)


def quote(value: str, *, double: bool = False) -> str:
    """A word that the shell decodes to exactly this value."""
    escaped = in_double_quotes(value)
    has_control = "\t" in value or "\r" in value
    if has_control or (("'" in value or (double and escaped == value)) and "!" not in value):
        return f'"{escaped}"'
    return "'" + value.replace("'", "'\\''") + "'"
