"""JSON with comments and trailing commas, changed by edits that keep the rest of its text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from codesearch_drift.core.text import Edit, edited

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)\*/"
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},]|[^\s\[\]{{}},:\"]+")


class _Node(NamedTuple):
    """A value's span. `start` is that of its key, where it has one."""

    start: int
    value_start: int
    end: int
    children: list[_Node]


def _blanked(text: str, unwanted: str) -> str:
    """The text with spaces for what is unwanted outside strings. Every offset stays."""
    return re.sub(
        f"({_STRING})|{unwanted}", lambda found: found[1] or re.sub(".", " ", found[0]), text
    )


def _no_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(merged := dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice, so it is not clear which one counts")
    return merged


def loads(text: str) -> Any:
    """The value; `{}` if there is none. Raises ValueError, which names the line."""
    plain = _blanked(_blanked(text, _COMMENT), r",(?=\s*[\]}])")
    try:
        return json.loads(plain, object_pairs_hook=_no_duplicates) if plain.strip() else {}
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not JSON ({error.msg})") from error


def with_value(text: str, value: Any) -> str:
    """The text, changed to hold a value. With `{}` and no comment, nothing is left."""
    code = _blanked(text, _COMMENT)
    if not value and code == text:
        return ""
    if not code.strip():
        return text + "\n" * (text[-1:] not in "\n") + _written(value, "  ") + "\n"
    tokens = _TOKEN.finditer(code)
    unit = re.search(r"\n([ \t]+)\S", code)
    editor = _Editor(text, code, unit[1] if unit else "  ")
    edits: dict[tuple[int, int], str] = {}
    for start, end, part in editor.edits(_node(next(tokens), tokens), loads(text), value):
        # A comma and an entry may go in at one place, and must keep their order.
        edits[start, end] = edits.get((start, end), "") + part
    new = edited(text, ((*span, part) for span, part in edits.items()))
    if loads(new) != value:
        raise ValueError("its layout is one that cannot be edited safely")
    return new


def _node(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    children, last = [], first
    while first[0] in "[{" and (last := next(tokens))[0] not in "]}":
        if last[0] != ",":
            value = _node(next(tokens) if first[0] == "{" else last, tokens)
            children.append(value._replace(start=last.start()))
    return _Node(first.start(), first.start(), last.end(), children)


def _written(value: Any, unit: str | None) -> str:
    text = json.dumps(value, indent=unit, ensure_ascii=False)
    return re.sub("[\ud800-\udfff]", lambda half: json.dumps(half[0])[1:-1], text)


class _Editor(NamedTuple):
    """`code` is the text with its comments blanked, and `unit` one step of its indent."""

    text: str
    code: str
    unit: str

    def edits(self, node: _Node, old: Any, new: Any) -> Iterator[Edit]:
        if old == new:
            return
        if type(old) is not type(new) or not isinstance(old, dict | list):
            yield Edit(node.value_start, node.end, _written(new, None))
            return
        kept, added = _pairs(old, new)
        for at, (before, after) in kept.items():
            yield from self.edits(node.children[at], before, after)
        last_kept = max(kept, default=-1)
        had_comma = bool(node.children) and self._comma(node.children[-1]) is not None
        for at, child in enumerate(node.children):
            comma = self._comma(child)
            if at not in kept:
                yield from self._removal(child)
            if comma is not None and (
                at not in kept or (at == last_kept and not (added or had_comma))
            ):
                yield Edit(comma, comma + 1, "")
            if comma is None and at == last_kept and added:
                yield Edit(child.end, child.end, ",")
        if added:
            yield self._addition(node, [self._entry(each, new) for each in added], had_comma)
        elif (
            not kept
            and self.text[node.value_start : node.end] == self.code[node.value_start : node.end]
        ):
            yield Edit(self._last_text(node), node.end - 1, "")

    def _entry(self, key: Any, new: Any) -> tuple[str, Any]:
        return (f"{_written(key, None)}: " if isinstance(new, dict) else ""), new[key]

    def _comma(self, child: _Node) -> int | None:
        found = re.compile(r"\s*,").match(self.code, child.end)
        return found.end() - 1 if found else None

    def _last_text(self, node: _Node) -> int:
        """The end of the last value, comma or comment before the closing bracket."""
        return len(self.text[: node.end - 1].rstrip())

    def _removal(self, child: _Node) -> Iterator[Edit]:
        """The comments inside what is removed stay in its place."""
        start = len(self.text[: child.start].rstrip())
        parts = re.finditer(f"{_STRING}|({_COMMENT})", self.text[child.start : child.end])
        comments = "".join(f"{part[1]}\n" for part in parts if part[1])
        # A line comment before it would swallow whatever follows on its line.
        after_comment = self.code[start - 1] == " " and not re.match(
            r"[ \t,]*\n", self.text[child.end :]
        )
        yield Edit(child.start if comments or after_comment else start, child.end, comments)

    def _addition(self, node: _Node, entries: list[tuple[str, Any]], ends_in_comma: bool) -> Edit:
        at, inside = self._last_text(node), self.text[node.value_start : node.end]
        if node.children and "\n" not in inside:
            added = ",".join(f" {key}{_written(value, None)}" for key, value in entries)
            return Edit(at, at, added + "," * ends_in_comma)
        line = self.text[self.text.rfind("\n", 0, node.value_start) + 1 :]
        margin = "\n" + line[: len(line) - len(line.lstrip(" \t"))]
        lines = ",".join(f"\n{key}{_written(value, self.unit)}" for key, value in entries)
        closing = margin * ("\n" not in self.text[at : node.end])
        return Edit(at, at, lines.replace("\n", margin + self.unit) + "," * ends_in_comma + closing)


def _pairs(old: Any, new: Any) -> tuple[dict[int, tuple[Any, Any]], list[Any]]:
    """The old and new value of each child that stays, and the keys that are added at the end."""
    if isinstance(old, dict):
        kept = {at: (old[key], new[key]) for at, key in enumerate(old) if key in new}
        return kept, [key for key in new if key not in old]
    kept = {}
    matcher = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        places = zip(range(start, end), range(new_start, new_end), strict=False)
        kept |= {at: (old[at], new[new_at]) for at, new_at in places}
    return kept, [*range(len(kept), len(new))]
