"""One tolerant tokenizer for every dialect. It never rejects; the real program does that."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from codesearch_drift.core.text import UNKNOWN

Dialect = Literal["fixed", "basic", "extended", "perl", "rust", "python"]
Kind = Literal[
    "char",
    "any",
    "set",
    "shorthand",
    "escape",
    "open",
    "close",
    "or",
    "repeat",
    "start",
    "end",
    "edge",
    "backref",
    "flags",
    "unknown",
    "broken",
]

POSIX = ("basic", "extended")
OPERATORS = "\\.*+?()[]{}|^$"
# What a repeat can follow.
ATOMS = ("char", "any", "set", "shorthand", "escape", "close", "backref", "unknown")

_ORDINARY_REPEAT = re.compile(r"[*+?]|\\[+?]|\{\d\d?,?\}|\\\{\d\d?,?\\\}")
_ORDINARY_RANGE = r"a-[fz]|A-[FZ]|0-9|\[:(?:alnum|alpha|digit|space|blank):\]"
_ORDINARY_SET = re.compile(
    rf"""\[(?!\^?:)\^?(?:{_ORDINARY_RANGE}|[\w "'/,;:.<>{{}}()=#*+?|@])+-?\]"""
)
_SHORTHANDS = {"d": "digit", "s": "white space", "w": "word character"}
_MEANINGS: dict[str, str] = {
    "any": "any one character",
    "set": "any one of these characters",
    "escape": "an escape sequence",
    "open": "opens a group; it is not searched for",
    "close": "closes a group; it is not searched for",
    "or": "either what is before or what is after",
    "start": "the start of a line",
    "end": "the end of a line",
    "edge": "a position, not a character",
    "backref": "the text of an earlier group",
    "flags": "switches regex flags",
    "broken": "opens something that is never closed",
    "*": "any number of the item before, or none",
    "+": "one or more of the item before",
    "?": "the item before is optional",
    "{": "repeats the item before",
}


class Token(NamedTuple):
    """A piece of a pattern, as it is written."""

    kind: Kind
    start: int
    text: str

    @property
    def end(self) -> int:
        """The offset after the token."""
        return self.start + len(self.text)

    @property
    def escaped(self) -> bool:
        """Whether this is a plain character behind a backslash."""
        return self.kind == "char" and len(self.text) == 2

    @property
    def meaning(self) -> str:
        """What the token matches, for a person."""
        if self.kind == "char":
            return f"a plain `{self.text[-1]}`"
        if self.kind == "shorthand":
            name = _SHORTHANDS[self.text[1].lower()]
            return f"any {name}" if self.text[1].islower() else f"anything but a {name}"
        if self.kind == "broken" and self.text[-1] == "{":
            return "opens a count, as in `{2}`"
        if self.kind == "set" and self.text[1] == "^":
            return "any one character but these"
        return _MEANINGS[self.text.lstrip("\\")[0] if self.kind == "repeat" else self.kind]


Tokens = Sequence[Token]


@cache
def _grammar(dialect: Dialect) -> re.Pattern[str]:
    """Alternatives in order of precedence, each named for its kind."""
    if dialect in POSIX:
        bar, plus, maybe, left, right, brace, unbrace = (
            re.escape(("\\" if dialect == "basic" else "") + char) for char in "|+?(){}"
        )
        kinds = {
            "set": r"\[\^?+\]?+(?:\[:[a-z]*:\]|\[\..\.\]|\[=.=\]|[^\]])*+\]",
            "shorthand": r"\\[wWsS]",
            "edge": r"\\[bB<>`']",
            "open": left,
            "close": right,
            "or": bar,
            "repeat": rf"\*|{plus}|{maybe}|{brace}(?:[0-9]+|[0-9]*,[0-9]*){unbrace}",
            "broken": r"\[|\\\Z" + (r"|\\\{" if dialect == "basic" else ""),
        }
    else:
        rust = dialect == "rust"
        nested = r"\[\^?+\]?+(?:\\.|[^\]\[\\])*+\]|" if rust else ""
        kinds = {
            "set": rf"\[\^?+\]?+(?:\[:\^?[a-z]*:\]|\\.|{nested}[^\]\\])*+\]",
            "shorthand": r"\\[wWsSdD]",
            "edge": r"\\b\{[a-z-]+\}|\\[bBAzZGK" + ("<>]" if rust else "]"),
            "escape": r"\\Q.*?(?:\\E|\Z)|\\[pPxuUgkN]\{[^}]*\}|\\[pP].|\\x[0-9A-Fa-f]{0,2}"
            r"|\\[uU][0-9A-Fa-f]*|\\[A-Za-z0]",
            "flags": r"\(\?[A-Za-z-]*\)",
            "open": r"\((?:\?(?:<?[=!]|P?<\w*>|[A-Za-z-]*:|[>|#]))?",
            "close": r"\)",
            "or": r"\|",
            "repeat": r"(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})" + (r"\??" if rust else "[?+]?"),
            "broken": r"\[|\\\Z" + (r"|\{" if rust else ""),
        }
    kinds |= {
        "backref": r"\\[1-9]",
        "any": r"\.",
        "start": r"\^",
        "end": r"\$",
        "unknown": rf"\\?{UNKNOWN}+",
        "char": r"\\?.",
    }
    return re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in kinds.items()), re.S)


@lru_cache(maxsize=4096)
def tokenize(pattern: str, dialect: Dialect) -> tuple[Token, ...]:
    """The tokens of a pattern. Their texts, joined, are the pattern."""
    if dialect == "fixed" or not has_operator(pattern):
        return tuple(
            Token("unknown" if char == UNKNOWN else "char", at, char)
            for at, char in enumerate(pattern)
        )
    tokens = [
        Token(found.lastgroup, found.start(), found[0])  # type: ignore[arg-type]
        for found in _grammar(dialect).finditer(pattern)
    ]
    if dialect in POSIX:
        _demote_misplaced(tokens, dialect)
    return tuple(tokens)


def _demote_misplaced(tokens: list[Token], dialect: Dialect) -> None:
    """POSIX reads some operators as plain characters where they could not operate."""
    depth = 0
    for index, token in enumerate(tokens):
        before = tokens[index - 1].kind if index else "open"
        after = tokens[index + 1].kind if index + 1 < len(tokens) else "close"
        if dialect == "extended":
            plain = token.kind == "close" and depth == 0
            depth += (token.kind == "open") - (token.kind == "close" and not plain)
        else:
            plain = (
                (token.kind == "start" and before not in ("open", "or"))
                or (token.kind == "end" and after not in ("close", "or"))
                or (token.text in ("*", r"\+", r"\?") and before in ("open", "or", "start"))
            )
        if plain:
            tokens[index] = token._replace(kind="char")


def has_operator(pattern: str) -> bool:
    """Whether any dialect could read the pattern as other than its own text."""
    return any(char in pattern for char in "\\.*+?()[{|^$")


def neighbours(tokens: Tokens) -> Iterator[tuple[Token, Token, Token]]:
    """Each token between the one before and the one after. The ends count as empty brackets."""
    padded = [Token("open", 0, ""), *tokens, Token("close", tokens[-1].end if tokens else 0, "")]
    return zip(padded, padded[1:], padded[2:], strict=False)


def pair_groups(tokens: Tokens) -> tuple[dict[int, int], list[Token]]:
    """The index of each group's close by that of its open, and the brackets left over."""
    pairs, opened, unpaired = {}, [], []
    for index, token in enumerate(tokens):
        if token.kind == "open":
            opened.append(index)
        elif token.kind == "close" and opened:
            pairs[opened.pop()] = index
        elif token.kind == "close":
            unpaired.append(token)
    return pairs, sorted([*unpaired, *(tokens[index] for index in opened)], key=lambda t: t.start)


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


def branches(tokens: Tokens) -> list[Tokens]:
    """The alternatives of the outermost level."""
    found: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.kind == "open") - (token.kind == "close")
        if token.kind == "or" and depth <= 0:
            found.append([])
        else:
            found[-1].append(token)
    return list(found)


def expanded_size(tokens: Tokens) -> int:
    """How many tokens there would be with each counted repeat written out."""
    groups, last = [0], 0
    for token in tokens:
        if token.kind == "open":
            groups.append(0)
        elif token.kind == "repeat":
            times = max(map(int, re.findall(r"\d{1,9}", token.text)), default=1)
            groups[-1] += last * max(times - 1, 0)
            last *= max(times, 1)
        else:
            last = groups.pop() if token.kind == "close" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def surely_valid(pattern: str, dialect: Dialect) -> bool:
    """Whether a pattern is so ordinary that no program need be started to validate it."""
    if not pattern.isprintable() or len(pattern) > 200:
        return False
    tokens = tokenize(pattern, dialect)
    for before, token, _ in neighbours(tokens):
        if token.kind == "repeat":
            ordinary = bool(_ORDINARY_REPEAT.fullmatch(token.text)) and before.kind in ATOMS
        elif token.kind == "set":
            ordinary = bool(_ORDINARY_SET.fullmatch(token.text))
        elif token.escaped:
            ordinary = token.text[1] in OPERATORS or (token.text[1] in '"/' and dialect in POSIX)
        elif token.kind in ("char", "any", "start", "end", "close"):
            ordinary = dialect != "extended" or token.text not in "{)" or token.kind == "close"
        else:
            ordinary = token.text in ("(", "|", r"\(", r"\|", r"\b", r"\s")
        if not ordinary:
            return False
    return not pair_groups(tokens)[1]
