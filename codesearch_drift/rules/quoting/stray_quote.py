"""A quote at the end of the pattern keeps it from matching.

    rg 'build"' HISTORY.md     # bad
    rg 'build' HISTORY.md      # good

It is reported only if the search finds lines without the quote, or if an agent's found nothing.
A quote that may open a string in the code, as in `log("`, or close one, is no more than a hint.
"""

import re

from codesearch_drift.core import declarations
from codesearch_drift.regex.tokens import Tokens, branches, tokenize
from codesearch_drift.rules.case import Faults, Pattern


def check_pattern(pattern: Pattern) -> Faults:
    search, context, text = pattern.search, pattern.search.context, pattern.text
    mark, is_own_tool = text[-1], search.form == "fields"
    wrapped = is_own_tool and len(text) > 2 and text[0] == mark and text.count(mark) == 2
    is_unpaired = text.count(mark) == 1 or (is_own_tool and text.count(mark) % 2)
    if mark not in "\"'" or not (wrapped or is_unpaired) or not pattern.word.known:
        return
    ending = r"[^\s\\,\[]" if is_own_tool else r"[\w)(*$\]:]|\*="
    if not re.search(rf"(?:{ending})\Z", text[:-1]):
        return
    # The quote spoils only the last alternative.
    tokens = branches(pattern.tokens)[-1]
    last = "".join(token.text for token in tokens)
    if (found := pattern.evidence.volume(pattern.respelled(last))) and found.lines:
        return
    message = f"the stray `{mark}` at the end of the pattern keeps it from matching"
    if wrapped:
        message = "the quotes are part of the pattern, and keep it from matching"
    token = tokenize(text, "fixed")[-1]
    fault = pattern.fault(message, token, pattern.respelled(text[wrapped:-1]), basis="tree")
    may_open = not wrapped and _may_open_a_string(tokens[:-1])
    if context.outcome.kind == "empty" and is_own_tool and not (wrapped or may_open):
        message = f"found nothing, and the pattern ends in a stray `{mark}`"
        yield fault._replace(message=message, basis="command")
        return
    # A guard is meant to find nothing, and a writer who escapes the quote means it.
    is_guard = context.kind != "agent" and search.flow.status_reader
    is_escaped = context.kind == "document" and pattern.written(len(text) - 1) != mark
    if not (is_guard or is_escaped) and (both := pattern.compare(fault)) and both.missed:
        is_meant = may_open or _may_close_a_string(pattern, tokens[wrapped:-1], mark)
        yield fault._replace(basis="hint") if is_meant else fault


def _text(tokens: Tokens) -> str:
    return "".join(token.text[-1] if token.kind == "char" else "\0" for token in tokens)


def _may_open_a_string(tokens: Tokens) -> bool:
    """Whether a value may come next. None does in a declaration's list of parameters."""
    text = _text(tokens).rstrip("\0")
    is_declaration = re.search(rf"\b(?:{declarations.KEYWORDS})\b.*\($", text)
    return text.endswith(("(", "=", ": ", "= ")) and not is_declaration


def _may_close_a_string(pattern: Pattern, tokens: Tokens, mark: str) -> bool:
    """Whether the text before the quote is found only inside strings."""
    end = _text(tokens).rpartition("\0")[2]
    lines = pattern.evidence.hits(pattern.respelled("".join(token.text for token in tokens)))
    before = [line.text[: line.text.find(end) + len(end)] for line in lines if end in line.text]
    return bool(end and before) and all(each.count(mark) % 2 for each in before)
