"""Spelling the same meaning another way."""

from __future__ import annotations

from collections.abc import Iterable

from codesearch_drift.model import Dialect
from codesearch_drift.pattern.tokens import Token, pair_groups, tokenize
from codesearch_drift.text import edited

# The characters whose backslash means the opposite in basic grep.
SWAPPED = "|+?(){}"


def escape(text: str, dialect: Dialect) -> str:
    """A pattern that matches exactly this text."""
    if dialect == "fixed":
        return text
    special = "\\.*[^$" if dialect == "basic" else "\\.*[^$|+?(){"
    closing = "]}" if dialect in ("rust", "perl", "python") else ""
    return "".join("\\" + char if char in special + closing else char for char in text)


def replace(pattern: str, changes: Iterable[tuple[Token, str]]) -> str:
    """The pattern with some of its tokens replaced."""
    return edited(pattern, ((token.start, token.end, text) for token, text in changes))


def as_text(pattern: str, tokens: Iterable[Token], dialect: Dialect) -> str:
    """The pattern with some operators turned into the characters that they are written with."""

    def plain(token: Token) -> str:
        if dialect == "basic" and token.text[0] == "\\" and token.text[1:2] in set(SWAPPED):
            return token.text.replace("\\", "")
        return escape(token.text, dialect)

    return replace(pattern, ((token, plain(token)) for token in tokens))


def from_basic(pattern: str) -> str:
    """What basic grep makes of a pattern, spelled for ripgrep and `grep -E`."""

    def respell(token: Token) -> str:
        if token.kind in ("open", "close", "or", "repeat"):
            return token.text.replace("\\", "")
        if token.kind == "char" and not token.escaped:
            return escape(token.text, "extended")
        return token.text

    return "".join(map(respell, tokenize(pattern, "basic")))


def unbalanced(pattern: str, dialect: Dialect) -> list[Token]:
    """The brackets that have no partner, and the repeats that have nothing to repeat."""
    tokens = tokenize(pattern, dialect)
    loose = [
        token
        for index, token in enumerate(tokens)
        if token.kind == "broken"
        or (token.kind == "repeat" and (not index or tokens[index - 1].kind in ("open", "or")))
    ]
    return sorted([*loose, *pair_groups(tokens)[1]], key=lambda token: token.start)
