"""A pattern that was written for another dialect than the one that reads it, and its cure."""

from __future__ import annotations

import re
from typing import NamedTuple

from codesearch_drift.model import Dialect
from codesearch_drift.pattern import foreign, sets, signs
from codesearch_drift.pattern.intent import idle_groups, is_word
from codesearch_drift.pattern.rewrite import as_text, from_basic, replace, unbalanced
from codesearch_drift.pattern.tokens import POSIX, Token, Tokens, neighbours, tokenize

_PERL_LETTERS = "dDtnrxuKhAzZpPe"
_PORTABLE = {r"\d": "[0-9]", r"\D": "[^0-9]"}


class Mismatch(NamedTuple):
    """`meant` is the pattern and dialect that would do what was meant, if there are any."""

    kind: str
    token: Token
    message: str
    meant: tuple[str, Dialect] | None


def find(
    pattern: str, dialect: Dialect, *, shows_matches: bool, ugrep: bool = False
) -> Mismatch | None:
    """The first mismatch. `shows_matches` is for -o, where greediness can be seen.

    `ugrep` lets a backslash escape punctuation inside brackets.
    """
    if not re.search(r"[\\|+?{\[]", pattern):
        return None
    tokens = tokenize(pattern, dialect)
    if dialect in POSIX and not ugrep and (misread := sets.misread(pattern)):
        return _escapes_in_sets(pattern, dialect, misread)
    if dialect == "basic" and (found := _armed_by_backslash(pattern, tokens)):
        return found
    if dialect in POSIX and (found := _needs_more(pattern, dialect, tokens, shows_matches)):
        return found
    if dialect != "basic" and (disarmed := foreign.basic_operators(pattern, dialect)):
        token = disarmed[0]
        message = f"`{token.text}` is an operator only in basic grep; here it is a plain character"
        meant = foreign.as_basic_meant(pattern, dialect) or pattern
        return Mismatch(
            "bar" if token.text == r"\|" else "repeat", token, message, (meant, dialect)
        )
    for token in tokens:
        if token.kind == "set" and re.fullmatch(r"\[:[a-z]{5,6}:\]", token.text):
            message = (
                f"`{token.text}` is a set of letters; the class needs a second pair of brackets"
            )
            return Mismatch(
                "class", token, message, (replace(pattern, [(token, f"[{token.text}]")]), dialect)
            )
        if token.kind == "set" and sets.lists_words(token.text):
            message = (
                f"`{token.text}` matches one character; a choice of words needs round brackets"
            )
            body = token.text[1:-1]
            group = "\\(" + body.replace("|", "\\|") + "\\)" if dialect == "basic" else f"({body})"
            plain = re.fullmatch(r"[\w|]+", body)
            # One of its letters often fits where the word does.
            return Mismatch(
                "slight", token, message, plain and (replace(pattern, [(token, group)]), dialect)
            )
    return None


def cured(pattern: str, dialect: Dialect) -> tuple[str, Dialect] | None:
    """The pattern without its mismatch, so that a fix does not trade one fault for another."""
    found = None if dialect == "fixed" else find(pattern, dialect, shows_matches=False)
    return found.meant if found else (pattern, dialect)


def _armed_by_backslash(pattern: str, tokens: Tokens) -> Mismatch | None:
    """Backslashes that were meant to make plain characters, and make operators in basic grep."""
    if empty := next(signs.empty_alternatives(tokens), None):
        # `^\|x` may as well have lost its group, and in `a\|b\|\|c` either bar may be text.
        among_others = r"\|\|" in pattern and pattern.count(r"\|") > 2 * pattern.count(r"\|\|")
        unclear = among_others or re.match(r"\^\\\|[^ ]", pattern)
        text, message = as_text(pattern, empty.tokens, "basic"), f"in basic grep {empty.message}"
        return Mismatch("empty", empty.tokens[0], message, None if unclear else (text, "basic"))
    called = [
        token
        for first, last in idle_groups(tokens)
        if last == first + 1
        or (first and is_word(tokens[first - 1]) and _arguments(tokens[first + 1 : last]))
        for token in (tokens[first], tokens[last])
    ]
    pluses = [
        t
        for b, t, a in neighbours(tokens)
        if t.text == r"\+" and (b.kind == "repeat" or r"\+" in (b.text, a.text))
    ]
    if not (armed := called or [token for token in pluses if token.kind == "repeat"]):
        return None
    does = "make a group" if called else "repeats the item before"
    shown = r"`\(` and `\)`" if called else r"`\+`"
    message = f"in basic grep {shown} {does}; plain ones take no backslash"
    if _reads_as_extended(pattern) and foreign.extended_operators(pattern):
        return Mismatch("armed", armed[0], message, (pattern, "extended"))
    return Mismatch(
        "armed", armed[0], message, (as_text(pattern, called + pluses, "basic"), "basic")
    )


def _arguments(tokens: Tokens) -> bool:
    """Whether a group's content reads as a call's arguments, not as something to capture."""
    return all(token.kind in ("char", "any") or token.text == "*" for token in tokens)


def _reads_as_extended(pattern: str) -> bool:
    """Whether -E would leave every other part meaning what it was meant to."""
    basic = tokenize(pattern, "basic")
    loose = [token for token in unbalanced(pattern, "extended") if token.text != "?"]
    uses_basic = any(t.kind in ("or", "backref") or t.text[:2] in (r"\{", r"\?") for t in basic)
    uses_basic |= any(
        t.text == r"\+" and b.kind in ("set", "shorthand") for b, t, _ in neighbours(basic)
    )
    working_groups = sum(t.kind == "open" for t in basic) > len(idle_groups(basic))
    return not (loose or uses_basic or working_groups or signs.plainly_text(pattern, "extended"))


def _escapes_in_sets(pattern: str, dialect: Dialect, misread: Tokens) -> Mismatch:
    r"""`[^\]]` and `[a-z\-_]`. The rest of the pattern is mended too, if it needs that."""
    token = misread[0]
    message = r"inside brackets a backslash is plain, so `\-` makes a range and no hyphen matches"
    if r"\]" in token.text:
        message = r"inside brackets a backslash is plain, so `\]` ends the set"
    mended = replace(pattern, ((each, sets.portable(each.text)) for each in misread))
    return Mismatch("set", token, message, None if sets.misread(mended) else cured(mended, dialect))


def _needs_more(
    pattern: str, dialect: Dialect, tokens: Tokens, shows_matches: bool
) -> Mismatch | None:
    """Operators of -E in basic grep, and those of -P in either."""
    bare = foreign.extended_operators(pattern) if dialect == "basic" else []
    escapes = [t for t in tokens if t.escaped and t.text[1] in _PERL_LETTERS]
    lettered = [t for t in tokens if t.kind == "set" and re.search(sets.ESCAPED_LETTER, t.text)]
    groups = [t for _, t, after in neighbours(tokens) if t.text == "(" and after.text == "?"]
    # An optional `(?:…)*` does no harm: it just matches nothing.
    groups = [
        t for t in groups if re.match(r"\(\?(?::(?![^()]*\)[*?])|[=!<i])", pattern[t.start :])
    ]
    lazy = [
        t
        for b, t, _ in neighbours(tokens)
        if t.text == "?" and b.text in ("*", "+") and b.kind == "repeat"
    ]
    lazy = lazy if shows_matches or (dialect == "basic" and bare) else []
    if not (bare or escapes or lettered or groups or lazy):
        return None

    changes = [(token, _PORTABLE[token.text]) for token in escapes if token.text in _PORTABLE]
    changes += [(t, sets.portable(t.text)) for t in lettered]
    portable = replace(pattern, changes)
    perl = (
        groups
        or lazy
        or len(changes) < len(escapes) + len(lettered)
        or re.search(sets.ESCAPED_LETTER, portable)
    )
    extended = dialect == "extended" or (bare and _reads_as_extended(pattern))
    meant: tuple[str, Dialect] | None
    # In `\Drupal`, `\rtf` and `\x00` the backslash itself is as likely to be wanted.
    if any(re.match(r"\\(?:[nx]|[^t][a-z]{2})", pattern[token.start :]) for token in escapes):
        meant = None
    elif extended:
        meant = (pattern, "perl") if perl else (portable, "extended")
    else:
        armed = [(token, "\\" + token.text) for token in bare]
        if any(token.text in "{(" for token in bare) or re.search(r"\([^()]+\|", pattern):
            meant = None
        elif perl:
            meant = from_basic(replace(pattern, armed)), "perl"
        else:
            meant = replace(pattern, [*changes, *armed]), "basic"

    if meant and meant[1] == "perl":
        edges = (t for t in tokenize(meant[0], "extended") if t.text in (r"\<", r"\>"))
        meant = replace(meant[0], ((token, r"\b") for token in edges)), "perl"

    if groups:
        kind = "perl" if re.search(r"\(\?[^:]", pattern) else "escape"
        return Mismatch(kind, groups[0], "`(?` needs -P; without it the group is misread", meant)
    if bare:
        token = bare[0]
        message = f"`{token.text}` is a plain character in basic grep"
        return Mismatch("bar" if token.text == "|" else "repeat", token, message, meant)
    if lazy:
        # It matters only where what ends it comes twice on a line, as a quote or bracket does.
        delimited = re.search(r"\.[*+]\?\)?\\?[^\w\s(\[$]\)?\Z", pattern)
        message = "only -P knows lazy repeats; this one takes all it can"
        return Mismatch("escape" if delimited else "lazy", lazy[0], message, meant)
    if escapes:
        token = escapes[0]
        why = "a line break needs -Pz" if token.text == r"\n" else "plain grep has no such escape"
        message = f"`{token.text}` searches for the letter {token.text[1]}; {why}"
        slight = all(_slight_escape(pattern, each) for each in escapes)
        slight = slight and not (lettered or shows_matches)
        return Mismatch("slight" if slight else "escape", token, message, meant)
    letter = re.findall(sets.ESCAPED_LETTER, lettered[0].text)[0]
    message = f"inside brackets, `{letter}` is a backslash and the letter {letter[1]} without -P"
    # After a version's number, the dot and the end of the line do the work.
    ends_a_version = [t for t in lettered if pattern[t.start - 1 :] == r"([\.\s]|$)"]
    slight = all(sets.slight(token.text) or token in ends_a_version for token in lettered)
    return Mismatch("slight" if slight else "set", lettered[0], message, meant)


def _slight_escape(pattern: str, token: Token) -> bool:
    r"""Whether every line that is meant still matches: `\r?`, `(^|\n)`, or `\Name` at the start."""
    rest = pattern[token.start :]
    starts = token.start == 0 or pattern[token.start - 1] in "(|"
    # What is optional at an open end cannot change which lines match.
    open_end = (starts and "(" not in pattern[: token.start]) or re.fullmatch(r"\\.\\?[*?]", rest)
    if re.match(r"\\.\\?[*?]", rest) and (open_end or rest[1] in "nr"):
        return True
    return starts and bool(
        re.match(r"\\[^dnrtx][A-Za-z]{2}", rest) or (rest[1] == "n" and "|" in pattern)
    )
