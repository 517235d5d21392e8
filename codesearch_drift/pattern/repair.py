"""Why a pattern was rejected, and what would run in its place and keep what was meant."""

from __future__ import annotations

import re
from typing import NamedTuple

from codesearch_drift.model import Dialect
from codesearch_drift.pattern import mismatch, sets
from codesearch_drift.pattern.intent import deliberate, is_word, wordy_set
from codesearch_drift.pattern.rewrite import as_text, replace, unbalanced
from codesearch_drift.pattern.tokens import (
    OPERATORS,
    POSIX,
    Token,
    Tokens,
    neighbours,
    pair_groups,
    tokenize,
)


class Cure(NamedTuple):
    """A pattern and the way to read it."""

    pattern: str
    dialect: Dialect
    multiline: bool = False


def needs_perl(token: Token) -> bool:
    """Lookaround, backreferences and the like."""
    return token.kind == "backref" or bool(
        re.fullmatch(r"\(\?(?:<?[=!]|>)|\\[KGZhHR]|\\Q.*", token.text, re.S)
    )


def from_glob(pattern: str) -> str | None:
    """The regex for a file glob such as `*.css`, in any dialect."""
    found = re.fullmatch(r"\*((?:\.[\w-]+)+)\$?", pattern)
    return found[1].replace(".", r"\.") + "$" if found else None


def diagnose(pattern: str, dialect: Dialect) -> tuple[Token | None, list[Cure]]:
    """The token at fault, if one can be named, and the cures. Several mean a choice."""
    cause, cures = _ways_to_run(pattern, dialect)
    mended = ((mismatch.cured(cure.pattern, cure.dialect), cure.multiline) for cure in cures)
    return cause, [Cure(*reading, multiline) for reading, multiline in mended if reading]


def _ways_to_run(pattern: str, dialect: Dialect) -> tuple[Token | None, list[Cure]]:
    tokens = tokenize(pattern, dialect)
    loose = unbalanced(pattern, dialect)
    if re.search(r"(?<!\w)[A-Za-z]:\\\w", pattern):
        return next((t for t in tokens if t.text[0] == "\\"), None), [Cure(pattern, "fixed")]
    if glob := from_glob(pattern):
        return tokens[0], [Cure(pattern, "fixed"), Cure(glob, dialect)]
    if dialect in POSIX and (misread := sets.misread(pattern)):
        # `diagnose` respells the set.
        return misread[0], [Cure(pattern, dialect)] * (not loose)
    if dialect == "basic" and loose and all(t.text[0] == "\\" and t.text[1:] for t in loose):
        # The backslashes were meant to make plain brackets, as they do everywhere else.
        kept = _choices(tokens)
        brackets = [t for t in tokens if t.text in (r"\(", r"\)", r"\{", r"\}") and t not in kept]
        brackets += [t for b, t, _ in neighbours(tokens) if t.text == r"\+" and b.kind == "repeat"]
        unclosed = loose[0].text == r"\(" and re.search(r"\*\\\([^()]+\\\|", pattern)
        return loose[0], [] if unclosed else [Cure(as_text(pattern, brackets, dialect), dialect)]
    if dialect == "rust" and not loose:
        if perl := next(filter(needs_perl, tokens), None):
            return perl, [Cure(pattern, "perl")]
        if newline := next((t for t in tokens if t.text in (r"\n", "\n")), None):
            return newline, [Cure(pattern, dialect, multiline=True)]
        if idle := [t for t in tokens if t.escaped and t.text[1] not in OPERATORS + "-#&~"]:
            return idle[0], [Cure(replace(pattern, ((t, t.text[1]) for t in idle)), dialect)]
    culprits = loose or [token for token in tokens if _backward_range(token)]
    cause = culprits[0] if culprits else None
    escaped = as_text(pattern, culprits, dialect)
    as_regex = [Cure(escaped, dialect)] if culprits and not unbalanced(escaped, dialect) else []
    if "\\\\" in pattern.rstrip("\\") or any(
        token.kind == "open" and _opens_alternatives(pattern, token) for token in loose
    ):
        return cause, []
    if any(
        t.kind == "close" and re.search(r"\\\([^()]*\|[^()]*\Z", pattern[: t.start]) for t in loose
    ):
        # In `\(a|b)` the backslash may be the slip, or the text.
        return cause, []
    if any(token not in culprits for token in deliberate(tokens)) or r"\|" in pattern:
        return cause, as_regex
    if not loose and culprits and not all(map(wordy_set, culprits)):
        return cause, []
    if re.search(r"[^\s|]\|[^\s|]", pattern):
        return cause, [Cure(pattern, "fixed"), *as_regex]
    return cause, [Cure(pattern, "fixed")]


def _choices(tokens: Tokens) -> set[Token]:
    """The brackets of groups that hold alternatives, and follow no name as a call's would."""
    return {
        bracket
        for first, last in pair_groups(tokens)[0].items()
        if not (first and is_word(tokens[first - 1]))
        and any(token.kind == "or" for token in tokens[first + 2 : last - 1])
        for bracket in (tokens[first], tokens[last])
    }


def _backward_range(token: Token) -> bool:
    ranges = re.findall(r"([^\\\[])-([^\\\]])", token.text) if token.kind == "set" else []
    return any(low > high for low, high in ranges)


def _opens_alternatives(pattern: str, token: Token) -> bool:
    """`(a|b` has lost its close; in `f(|g(` the bracket is text."""
    called = pattern[: token.start][-1:].isalnum()
    return not called and bool(re.match(r"[^|()]+\|", pattern[token.end :]))
