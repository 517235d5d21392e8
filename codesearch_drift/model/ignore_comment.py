"""The comment `codesearch-drift: ignore[NAME] reason`, in any language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from codesearch_drift.core.text import Span

MARK = "codesearch-drift:"
_COMMENT = (
    r"(?:(?<![^\s\ufeff])(?:#+|--|;+|%+|\*|\(\*|\{#|\.\.)|<!--|//+|\{?/\*+)"
    rf"[ \t]*{MARK}[ \t]*ignore(-file)?(?:\[([^\]\n]*)\])?"
)


class IgnoreComment(NamedTuple):
    """`alone` says that nothing else comes before it on its line."""

    span: Span
    names: tuple[str, ...]
    whole_file: bool
    alone: bool


def ignore_comments(text: str) -> Iterator[IgnoreComment]:
    """The comments of a text, but for those that it shows in backticks."""
    for found in re.finditer(_COMMENT, text) if MARK in text else ():
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if before.count("`") % 2 == 0:
            names = tuple(re.findall(r"[^\s,]+", found[2] or ""))
            yield IgnoreComment(
                found.span(), names, bool(found[1]), not before.strip("\ufeff").strip()
            )
