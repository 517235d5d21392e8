"""Telling a line that declares a name from one that uses it, in the common languages."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

MODIFIERS = (
    r"export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final"
    r"|abstract|sealed|open|override|async|unsafe|extern|inline|virtual|readonly|data|partial"
)
KEYWORDS = (
    r"class|struct|interface|enum|trait|type|union|record|object|module|mod|namespace|protocol"
    r"|defp?|defmodule|fn|fun|func|function|sub|proc|macro|macro_rules!|const|let|var|val|static"
)
_NAME = r"(?P<name>[^\W\d][\w$]*+)"
_HEAD = rf"(?:(?:{MODIFIERS}) +)*"
_STATEMENTS = "return|await|new|else|throw|yield|case|go|defer|not|assert|if|while|for|in|switch"
_NO_TYPE = rf"(?!(?:{_STATEMENTS})\b)"
_CONTAINERS = (
    "class|interface|trait|record|object|(?:def)?module|mod|namespace|protocol|sub|proc"
    "|macro(?:_rules!)?"
)
_FUNCTIONS = r"(?:const +)?(?:defp?|fn|fun|func|function)\b"
_OWNER = r"(?:\([^()]*\) *|<[^()]*> *|\w+\.)?"
_TYPES = r"(?:[\w:<>,\[\]?@]+[ *&]+)*"
_TYPED = r" *(?:[:=]|[\w\[\]*.]+ *(?:=|$))"
# Each form, and whether it declares something that others use even where it is indented.
_FORMS = [
    (rf"# *define +{_NAME}", True),
    # In C, `struct page *p` uses the name, and in TypeScript `type Page,` imports it.
    (rf"{_HEAD}(?:typedef +)?(?:struct|union|enum(?: class)?) +{_NAME} *(?:[{{(<:]|wh|$)", True),
    (rf"pub struct {_NAME};", True),
    (rf"{_HEAD}type +{_NAME}(?! *,| *$| +as )", True),
    (rf"{_HEAD}{_FUNCTIONS}[ *]*{_OWNER}{_NAME} *(?:[(<\[{{?!]|do\b|$)", True),
    (rf"{_HEAD}(?:const|let|var|val|static) +(?:mut +)?{_NAME}{_TYPED}", False),
    (rf"{_HEAD}(?:{_CONTAINERS}) +{_NAME} *(?:[^\w\s.,]|extends|implements|do\b|$)", True),
    (rf"(?:typedef .*[ *]|\}} *){_NAME};", False),
    (rf"(?:[\w$]+\.)*{_NAME} *[:=] *(?:async +)?(?:function\b|\([^()]*\)[^=()]*=>)", True),
    (rf"{_NAME}(?:, \w+)* := ", False),
    (rf"(?:const|let|var) +[\[{{] *{_NAME} *[,\]}}].*=", False),
    # A function or method without a keyword: its line opens the body, or starts with a modifier.
    (rf"{_NO_TYPE}{_TYPES}(?:\w+::)*{_NAME}(?:<[^()]*>)? ?\([^()'\"]*\)[^()=;]*\{{$", True),
    (rf"(?:(?:{MODIFIERS}) +)+{_TYPES}{_NAME} *\([^;]*$", True),
]
# These count only at the start of a line.
_UNINDENTED = [
    rf"{_NO_TYPE}(?:[\w:<>]+[ *&]+)+(?:\w+::)*{_NAME}\((?:[^;]*[,(]|[^;()]*\)|)$",
    rf"{_NAME} *(?::[^=]+)?=[^=]",
]
_MAX_WIDTH = 300


class Declared(NamedTuple):
    """A name that a line declares. A `local` one is a variable inside something else."""

    name: str
    local: bool


@cache
def _compiled(indented: bool) -> list[tuple[re.Pattern[str], bool]]:
    """Not at import: this takes a tenth of the hook's time."""
    forms = _FORMS + [(form, False) for form in _UNINDENTED if not indented]
    return [(re.compile(form), nested) for form, nested in forms]


def declared(line: str) -> Declared | None:
    """What a line declares, if anything."""
    text, indented = line[:_MAX_WIDTH].strip(), line[:1].isspace()
    for form, nested in _compiled(indented):
        if found := form.match(text):
            is_public = text.startswith(("pub ", "export ", "public "))
            return Declared(found["name"], indented and not (nested or is_public))
    return None
