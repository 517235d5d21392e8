"""Signs that text was meant literally, though its dialect reads operators in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from codesearch_drift.model import Dialect
from codesearch_drift.pattern.intent import idle_groups, is_word, spells_text, subscript
from codesearch_drift.pattern.tokens import (
    ATOMS,
    Token,
    Tokens,
    branches,
    has_operator,
    neighbours,
    tokenize,
)


class Sign(NamedTuple):
    """The operators that were meant as text, and what they do instead."""

    kind: str
    tokens: Tokens
    message: str


@lru_cache(maxsize=256)
def plainly_text(pattern: str, dialect: Dialect) -> Sequence[Sign]:
    """Only constructs that serve no purpose in a regex count."""
    if not has_operator(pattern):
        return []
    tokens = tokenize(pattern, dialect)
    if any(
        token.kind in ("flags", "open") and re.match(r"\(\?\w*x", token.text) for token in tokens
    ):
        return []
    found = [*dead_anchors(tokens), *_sets(tokens), *_repeats(pattern, tokens)]
    if dialect != "basic":
        found += [*calls(tokens), *empty_alternatives(tokens)]
    return sorted(found, key=lambda sign: sign.tokens[0].start)


def calls(tokens: Tokens) -> Iterator[Sign]:
    """`f(x)`: a group that does nothing, straight after a name."""
    for first, last in idle_groups(tokens):
        inside = tokens[first + 1 : last]
        after_name = first > 0 and is_word(tokens[first - 1])
        plain = all(
            token.kind in ("char", "open", "close") or token.text == "." for token in inside
        )
        if (after_name and plain) or not inside:
            message = "the brackets make a group, so they are not searched for"
            yield Sign("call", (tokens[first], tokens[last]), message)


def dead_anchors(tokens: Tokens) -> Iterator[Sign]:
    """`$name` and `a^b`: an anchor with text on the side where the line has ended."""
    for at, (before, token, after) in enumerate(neighbours(tokens)):
        if token.kind == "end":
            beyond = tokens[at + 2 : at + 3]
            optional = any(t.kind == "repeat" and t.text.lstrip("\\")[0] != "+" for t in beyond)
            starts_text = after.kind == "open" and any(t.kind in ATOMS[:3] for t in beyond)
            text_follows = after.kind in ATOMS[:3] and after.text != r"\n" and not optional
            if text_follows or (starts_text and after.text == "("):
                message = "`$` is the end of a line, so the text after it can never match"
                yield Sign("anchor", (token,), message)
        elif (
            token.kind == "start" and before.kind in ATOMS[:3] and before.text not in ("\n", r"\n")
        ):
            message = "`^` is the start of a line, so the text before it can never match"
            yield Sign("anchor", (token,), message)


def empty_alternatives(tokens: Tokens) -> Iterator[Sign]:
    """`a || b` and `^|`: an alternative that every line matches."""
    parts = branches(tokens)
    empty = [at for at, p in enumerate(parts) if [t.kind for t in p] in ([], ["start"], ["end"])]
    if empty and len(parts) > 1:
        ends = list(accumulate(len(part) + 1 for part in parts))
        bars = [tokens[end - 1] for end in ends[:-1]]
        # Only the bars that make it are text: in `a||b|c` the third still means "or".
        text: list[Token] = []
        for at in empty:
            if at and parts[at] and parts[at][0].kind == "start":
                text += parts[at]
            else:
                text += bars[max(at - 1, 0) : at + (not (at and parts[at]))]
        message = f'`{bars[0].text}` means "or", and one side of it matches every line'
        yield Sign("bar", list(dict.fromkeys(text)), message)


def _sets(tokens: Tokens) -> Iterator[Sign]:
    for before, token, after in neighbours(tokens):
        if token.kind != "set" or after.kind == "repeat":
            continue
        message = f"`{token.text}` matches one character, not this text"
        if subscript(before, token, after):
            yield Sign("index", (token,), message)
        elif spells_text(before, token, after):
            yield Sign("word", (token,), message)


def _repeats(pattern: str, tokens: Tokens) -> Iterator[Sign]:
    repeats = [token for token in tokens if token.kind == "repeat"]
    if re.search(r"(?<![\\.\]])\*\*\w[^*]*(?<![\\.\]])\*\*", pattern):
        stars = [
            t
            for t in tokens
            if t.text[0] == "*" and "**" in pattern[max(t.start - 1, 0) : t.start + 2]
        ]
        if re.search(r"\w\*\*[^*]", pattern):
            yield Sign(
                "stars", stars, "`*` repeats the item before it, so `**` is not searched for"
            )
    for branch in branches(tokens):
        if [token.text for token in branch] == ["/", "*"]:
            yield Sign("stars", branch[1:], "`/*` is any number of slashes, so every line matches")
    for token in repeats:
        head, tail = pattern[: token.start], pattern[token.start :]
        if re.match(r"\+\+(?![\w+])", tail) and re.search(r"(?<!\\)[A-Za-z]\Z", head):
            pluses = [t for t in repeats if token.start <= t.start < token.start + 2]
            yield Sign(
                "plus", pluses, "`+` repeats the item before it, so `++` is not searched for"
            )
        elif re.match(r"\+ \w", tail) and re.search(r"\w \Z", head):
            yield Sign("plus", (token,), "`+` repeats the space before it, and is not searched for")


def glob_stars(pattern: str, dialect: Dialect) -> list[Token]:
    """The stars of `*.css`, `lib*.so` and `*name*`, which are wildcards only in a file glob."""
    if not re.fullmatch(r"[\w/-]*\*[\w-]*(?:\.[A-Za-z]\w*)+\$?|\*[\w.-]*[a-z][\w.-]*\*", pattern):
        return []
    return [token for token in tokenize(pattern, dialect) if token.text == "*"]


def bare_dots(pattern: str, dialect: Dialect) -> list[Token]:
    """Dots where text has them: in `a.b`, `1.2.3`, `.env` and `./src`."""
    return [
        token
        for before, token, after in neighbours(tokenize(pattern, dialect) if "." in pattern else ())
        if token.kind == "any"
        and (
            is_word(after)
            or (after.text == "/" and before.kind != "any")
            or after.kind == "unknown"
        )
        and (
            is_word(before)
            or before.kind in ("open", "start", "or", "unknown")
            or before.text == "/"
        )
    ]
