"""Bracket sets that are written with escapes, for POSIX grep, where a backslash in one is plain."""

from __future__ import annotations

import re

from codesearch_drift.regex.tokens import Token, tokenize

ESCAPED_LETTER = r"(?<!\\)\\[dswtnrxDSW]"
_CLASSES = {r"\d": "0-9", r"\s": "[:space:]", r"\w": "[:alnum:]_"}
_ITEM = r"\[:[a-z]+:\]|[^\\]-[^\\]|\\?."


def misread(pattern: str) -> list[Token]:
    r"""The sets, as their author saw them, that `\]` ends early or `\-` robs of its hyphen."""
    if not re.search(r"\\[\]-]", pattern):
        return []
    starts = {token.start for token in tokenize(pattern, "extended") if token.kind == "set"}
    sets = (t for t in tokenize(pattern, "perl") if t.kind == "set" and t.start in starts)
    sets = (token for token in sets if not lists_words(token.text))
    return [token for token in sets if _ends_early(pattern, token) or _loses_hyphen(token.text)]


def lists_words(text: str) -> bool:
    """Whether a set was meant as a group, as `[tar|zip]` was."""
    return bool(re.search(r"\w[\w ]\w\|[\\-]*\w\w", text))


def _items(text: str) -> list[str]:
    return re.findall(_ITEM, text[1 + text.startswith("[^") : -1], re.S)


def _ends_early(pattern: str, token: Token) -> bool:
    rest = re.sub(r"\\.|\[:[a-z]+:\]", "", token.text.partition(r"\]")[2])
    # In `[\]x[a-z]`, `[/\]name]` and `\[[^\]*]` the author knew where the set ends.
    closes_text = r"\[" in pattern[: token.start] and "]" not in pattern[token.end :]
    knew = re.search(r"\[|[A-Za-z]{4}", rest) or (closes_text and rest != "]")
    return r"\]" in _items(token.text) and not knew


def _loses_hyphen(text: str) -> bool:
    items = _items(text)
    return r"\-" in items[:-1] and not {items[0], items[-1]} & {"-"} and items[-1] != r"\-"


def loses_little(text: str) -> bool:
    r"""Whether its escapes lose little: no line holds `\n`, and `[ \t]` still finds spaces."""
    spare = {r"\n", r"\r", *[r"\t"] * (" " in text)}
    escapes = set(re.findall(ESCAPED_LETTER, text))
    return not text.startswith("[^") and escapes <= spare and bool(set(_items(text)) - escapes)


def portable(text: str) -> str:
    """The POSIX set that matches what -P makes of this one. Escapes without a twin are kept."""
    if text == r"[^\n]":
        return "."
    items = _items(text)
    if " " in items and r"\t" in items:
        items = ["[:blank:]" if item == r"\t" else item for item in items if item != " "]
    if any(re.fullmatch(r"\\[^\w\s]", item) for item in items) and not _has_escaped_range(items):
        items = [re.sub(r"\\(\W)", r"\1", item) for item in items]
        # These mean themselves only in these places.
        items.sort(key=lambda item: {"]": -1, "[": 1, "^": 2, "-": 3}.get(item, 0))
        items = list(dict.fromkeys(items))
    if len(items) > 2 and items[0] == items[-1] == ":":
        # grep takes `[^:a:]` for a class that has lost its brackets.
        items = list(dict.fromkeys(items))
    if items[:1] == ["^"] and not text.startswith("[^"):
        return "[-^]" if items[1:] else r"\^"
    body = "".join(_CLASSES.get(item, item) for item in items)
    return f"{'[^' if text.startswith('[^') else '['}{body}]"


def _has_escaped_range(items: list[str]) -> bool:
    return "-" in items[1:-1]
