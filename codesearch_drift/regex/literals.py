"""The text that a ripgrep regex cannot match without, which is what a batch looks for."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from codesearch_drift.regex.tokens import Token, Tokens, branches, neighbours, pair_groups, tokenize

# Every matching line holds at least one of these strings.
Required = frozenset[str]
Cost = Callable[[str], float]

# What must stand beside a text.
Edge = Literal["", "no word", "line start"]

_MAX_SPELLINGS = 8
_MAX_GROUPS = 50


class Piece(NamedTuple):
    """Text that a match holds. If `exact`, a line that holds it between these edges is a match."""

    text: str
    exact: bool = True
    before: Edge = ""
    after: Edge = ""


def required_text(pattern: str, cost: Cost) -> Required | None:
    """The cheapest required text, which is "" if the regex needs none.

    None where a line's answer may depend on more than that line.
    """
    tokens = tokenize(pattern, "rust")
    pairs, unpaired = pair_groups(tokens)
    if unpaired or len(pairs) > _MAX_GROUPS:
        return None
    if any(_inexact(before, token) for before, token, _ in neighbours(tokens)):
        return None
    return _cheapest(tokens, cost) or frozenset([""])


def pieces(pattern: str, cost: Cost) -> list[Piece] | None:
    """What each alternative needs. None as for `required_text`; a piece is "" if it needs none."""
    if required_text(pattern, cost) is None:
        return None
    found = []
    for branch in branches(tokenize(pattern, "rust")):
        exact = [] if may_fold(pattern) else _exact_pieces(branch)
        found += exact or [Piece(text, exact=False) for text in _cheapest(branch, cost) or [""]]
    return found


def second_text(pattern: str, cost: Cost) -> str:
    """The cheapest text that every match holds beside `required_text`; or ""."""
    branch, *others = branches(tokenize(pattern, "rust"))
    options = [] if others else _options(branch, cost)
    texts = {text for option in options if len(option) == 1 for text in option if text}
    return min(sorted(texts - (_cheapest(branch, cost) or set())), key=cost, default="")


def _exact_pieces(branch: Tokens) -> list[Piece]:
    """For plain text that may stand between `^` or `\\b`, and `\\b`."""
    head, tail = (branch[at].text if len(branch) > 1 else "" for at in (0, -1))
    before: Edge = "line start" if head == "^" else "no word" if head == r"\b" else ""
    after: Edge = "no word" if tail == r"\b" else ""
    texts = _texts(branch[bool(before) : len(branch) - bool(after)])
    # Beside anything but a word's character, `\b` asks for one.
    ends = [text[0] for text in texts if before == "no word"] + [
        text[-1] for text in texts if after
    ]
    is_plain = all(re.fullmatch(r"\w", end, re.A) for end in ends)
    return [Piece(text, True, before, after) for text in texts if is_plain]


def _texts(branch: Tokens) -> list[str]:
    """The few texts that are all that an alternative matches; else none."""
    texts = [""]
    for before, token, after in neighbours(branch):
        if "()" in (before.text + token.text, token.text + after.text):
            continue
        chars = _exact_characters(token)
        if not 0 < len(texts) * len(chars) <= _MAX_SPELLINGS:
            return []
        texts = [text + char for text in texts for char in chars]
    return [] if "" in texts else texts


def plain_texts(pattern: str) -> Required | None:
    """For a regex such as `a|b`, `f()` or `a[0]`: the few texts that are all that it matches."""
    found = [_texts(branch) for branch in branches(tokenize(pattern, "rust"))]
    return frozenset(text for texts in found for text in texts) if all(found) else None


def may_fold(pattern: str) -> bool:
    """Whether the regex itself may switch to ignoring case."""
    return "(?i" in pattern


def _inexact(before: Token, token: Token) -> bool:
    if token.kind in ("flags", "open"):
        return not re.fullmatch(r"\(|\(\?i\)|\(\?i?:|\(\?P?<\w+>", token.text)
    if token.kind == "set":
        # Brackets nested more than once are beyond the tokenizer.
        return "[" in re.sub(r"\\.|\[:\^?[a-z]+:\]", "", token.text[1:])
    if token.kind == "start":
        # After an assertion, ripgrep's answer can depend on the line before.
        return before.kind not in ("open", "or", "flags")
    if token.kind == "edge":
        return token.text not in (r"\b", r"\<", r"\>")
    return token.kind in ("broken", "backref", "unknown")


def _cheapest(tokens: Tokens, cost: Cost) -> Required | None:
    needed: set[str] = set()
    for branch in branches(tokens):
        options = [option for option in _options(branch, cost) if "" not in option]
        if not options:
            return None
        needed |= min(options, key=lambda option: sum(map(cost, option)))
    return frozenset(needed)


def _options(tokens: Tokens, cost: Cost) -> list[Required]:
    """Each run of exact text in a branch, and each group that must match."""
    closes = pair_groups(tokens)[0]
    options = []
    run = frozenset([""])
    index = 0
    while index < len(tokens):
        token, last = tokens[index], closes.get(index, index)
        after = last + 1
        while after < len(tokens) and tokens[after].kind == "repeat":
            after += 1
        repeats = [repeat.text for repeat in tokens[last + 1 : after]]
        optional = any(re.match(r"[*?]|\{0+[,}]", repeat) for repeat in repeats)
        chars = "" if optional else _exact_characters(token)
        grows = bool(chars) and len(run) * len(chars) <= _MAX_SPELLINGS
        if grows:
            run = frozenset(text + char for text in run for char in chars)
        if repeats or not grows:
            options.append(run)
            run = frozenset([""])
        inner = token.kind == "open" and not optional and _cheapest(tokens[index + 1 : last], cost)
        if inner:
            options.append(inner)
        index = after
    return [*options, run]


def _exact_characters(token: Token) -> str:
    if token.kind == "char":
        return token.text[-1]
    if token.kind == "set" and re.fullmatch(r"\[[\w.(){}*+?$|'\" ]+\]", token.text):
        return token.text[1:-1]
    return ""
