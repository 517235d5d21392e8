"""Operators that are written for one dialect and inert in the one that reads them."""

from __future__ import annotations

import re

from codesearch_drift.model import Dialect
from codesearch_drift.pattern.rewrite import from_basic, replace, unbalanced
from codesearch_drift.pattern.tokens import Token, Tokens, neighbours, tokenize

_CLASSES = ("any", "set", "shorthand")
# Kinds of text that hold a bar. They are tried on the pattern with its bars made bare.
_HOLDS_A_BAR = "|".join(
    (
        r">\|</",  # markup
        r"(?<![\\$])\{[\w -]+\|",  # a choice in a template
        r"^[^(]*\|[\w*\\-]+\)|;;|\bcase .* in ",  # `case` and its labels
        r"\b[ef]?grep +-\w+ ",  # another search
        r"\\\[\w-\w\\\]|\w\\\\\\\.",  # a regex, with its range or its escaped dot escaped
        r"\\\)\\[*?]",  # a regex, with a repeated group escaped
        r"^[^|]*\.\*\|\.\*[^|]*\Z",  # a pipeline: `curl.*|.*sh`
        r'^[^|]*[:=] ?"\w+\|\w+"\Z',  # one quoted value: `"matcher": "Write|Edit"`
        r"^\^\w+=[^|]+\|[^=^]*\Z",  # one record: `^KEY=a|b`
    )
)


def _separators(tokens: Tokens, bar: str) -> list[Token]:
    """Plain bars that read as "or": all have a real alternative on each side.

    A bar at an edge, next to another or between spaces is a table, a pipe or a logical or.
    """
    bars = [three for three in neighbours(tokens) if three[1].text == bar]
    for before, _, after in bars:
        if before.kind in ("open", "start", "or") or after.kind in ("close", "end", "or", "repeat"):
            return []
        # After a doubled backslash, the fault is in the quoting.
        if bar in (before.text, after.text) or before.text == "\\\\":
            return []
    if any(token.kind == "set" and "|" in token.text for token in tokens):
        return []
    fields = "".join(token.text for token in tokens).split(bar)
    if not all(re.search(r"\w|[^\s\\.*+^$]{2}", re.sub(r"\\\w|\[.*?\]", "", f)) for f in fields):
        return []
    if re.search(_HOLDS_A_BAR, "|".join(fields)):
        return []
    padded = re.compile(r"(?:\s|\\s|\[\[:space:\]\])[*+]?")
    if bars and all(padded.match(field) for field in fields[1:]):
        return []
    return [token for _, token, _ in bars]


def basic_operators(pattern: str, dialect: Dialect) -> list[Token]:
    """Backslashed operators of basic grep, in a dialect where the backslash disarms them."""
    tokens = tokenize(pattern, dialect)
    if any(token.kind == "or" for token in tokens):
        # Whoever writes a bare bar knows what the backslash does here.
        return []
    found = _separators(tokens, r"\|")
    if not any(t.kind == "open" or (t.kind == "repeat" and t.text[0] != "*") for t in tokens):
        found += [
            token
            for before, token, after in neighbours(tokens)
            if before.kind in ("set", "shorthand")
            and (
                re.match(r"\\\{\d+,?\d*\\\}", pattern[token.start :])
                or (
                    token.text == r"\+"
                    and after.text not in (r"\+", before.text)
                    and dialect != "perl"
                )
            )
        ]
    return sorted(found, key=lambda token: token.start)


def as_basic_meant(pattern: str, dialect: Dialect) -> str | None:
    """The pattern respelled so that its basic-grep operators work; None if it has none."""
    foreign = basic_operators(pattern, dialect)
    if not foreign:
        return None
    whole = from_basic(pattern)
    groups_alternatives = re.search(r"\\\((?:(?!\\\)).)*\\\|.*\\\)", pattern)
    counts = any(token.text == r"\{" for token in foreign)
    if (groups_alternatives or counts) and not unbalanced(whole, dialect):
        return whole
    return replace(pattern, ((token, token.text[1]) for token in foreign))


def extended_operators(pattern: str) -> list[Token]:
    """Bare operators of extended regexes, in basic grep where they are plain characters."""
    tokens = tokenize(pattern, "basic")
    found = [] if any(token.kind == "or" for token in tokens) else _separators(tokens, "|")
    knows_basic = any(t.kind == "repeat" and t.text != "*" for t in tokens)
    for before, token, after in neighbours(tokens):
        if token.kind != "char" or token.escaped:
            continue
        rest = pattern[token.start :]
        after_class = before.kind in _CLASSES or before.text == r"\d"
        if token.text == "+":
            foreign = after_class and after.text not in ("+", "*") and not knows_basic
        elif token.text == "?":
            lazy = pattern.endswith((".*", "]*"), 0, token.start) and after.kind != "close"
            # In `.*?.*` and `.*?:` it is a ternary, and in `.*?;` Rust's operator.
            lazy = lazy and after.text not in ".:;-> "
            scheme = rest.startswith("?:") and pattern.endswith("s", 0, token.start)
            joiner = before.text in ("_", "-") and after.text.isalpha()
            foreign = not knows_basic and (before.kind in _CLASSES[1:] or lazy or scheme or joiner)
            # In a URL, `?name=` starts the query. After `[l?]` it is one more question mark.
            foreign = foreign and not re.match(r"\?[A-Za-z_]\w*=", rest) and "?" not in before.text
        elif token.text == "{":
            foreign = bool(re.match(r"\{\d+(?:,\d*)?\}", rest)) and before.text not in ("", "$")
            foreign = foreign and (after_class or "," in rest.partition("}")[0])
        else:
            foreign = bool(re.match(r"\(\?(?:[:=!]|<[=!]|i\))", rest))
        if foreign:
            found.append(token)
    return sorted(found, key=lambda token: token.start)
