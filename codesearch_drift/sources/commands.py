"""From a snippet to the search commands in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from codesearch_drift import queries
from codesearch_drift.errors import CheckError
from codesearch_drift.excerpt import Excerpt
from codesearch_drift.model import Dialect
from codesearch_drift.shell.script import Call, Skipped, calls
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.shell.words import DOUBLE, SINGLE, Word
from codesearch_drift.sources import prose
from codesearch_drift.sources.snippet import Snippet, mentions
from codesearch_drift.text import Source
from codesearch_drift.tools.command import Command, Option, Origin
from codesearch_drift.tools.parse import parse

_ONLY_NAMES_IT = (
    r"echo|printf|log\w*|print\w*|say|warn\w*|info|die|err\w*|fail|alias|which|type|hash|man|git"
)
_PYGREP_FLAGS = {
    "-i": "--ignore-case",
    "--ignore-case": "--ignore-case",
    "--multiline": "--multiline",
}
_QUERY_FLAGS = {"-i": "--ignore-case", "-S": "--smart-case", "-w": "--word-regexp"}


def in_snippet(snippet: Snippet, origin: Origin) -> Iterator[Command | Skipped]:
    """Each search, or the reason why it cannot be judged."""
    origin = origin._replace(
        in_table=snippet.in_table, in_make=snippet.in_make, quoted=snippet.quoted
    )
    script = snippet.script
    if snippet.kind == "pygrep":
        names = [_PYGREP_FLAGS[flag] for flag in snippet.flags if flag in _PYGREP_FLAGS]
        given = [(name, None) for name in names]
        yield without_shell("pygrep", Word.given(script.text), "python", given, script, origin)
    elif snippet.kind == "pasted":
        yield _pasted(script, origin)
    else:
        own = set(re.findall(r"(?m)^[ \t]*(?:function +)?([ef]?grep|rg) *\(\)", script.text))
        for call in calls(script, snippet.around, loose=origin.kind == "document"):
            if found := call if isinstance(call, Skipped) else _from_call(call, origin, own):
                yield found


def _from_call(call: Call, origin: Origin, own: set[str]) -> Command | Skipped | None:
    words, script = call.inner.words, call.script
    text = script.text[words[0].start : words[-1].end]
    offset = script.starts[words[0].start]
    bare = (word.unquoted() for word in words[:3] if mentions(word.value) or word.value[:1] == "-")
    if odd := re.search(r"[^\S \t\n]", "".join(bare)):
        reason = f"the shell does not split words at the space U+{ord(odd[0]):04X}"
        return Skipped(offset, reason, mendable=True)
    if words[0].value in own:
        return Skipped(offset, f"`{words[0].value}` is a function of this script")
    command = parse(words, script, call.around, origin)
    if command is not None:
        reason = _not_for_running(call) if origin.kind == "document" else ""
        return Skipped(offset, reason) if reason else command
    if not re.fullmatch(_ONLY_NAMES_IT, call.inner.name) and _passes_on_a_search(words):
        return Skipped(offset, f"it runs through {call.inner.name}")
    if not words[0].known and re.match(r"\S*GREP", text):
        return Skipped(offset, "the program is named by a variable")
    return None


def _not_for_running(call: Call) -> str:
    """Why a document's command is none to judge, if so."""
    text, words = call.script.text, call.inner.words
    if prose.commented_as_wrong(text, words[0].start):
        return "it is shown as a mistake"
    if prose.is_synopsis(text, words):
        return "it is a synopsis, not a search"
    return "its pipeline is not shell" if re.match(r"\s*[A-Z]\w+: ", call.around.before) else ""


def _passes_on_a_search(words: list[Word]) -> bool:
    """As `ssh host grep -q a b` and `eval "grep -q a b"` do."""
    for word, after in pairwise([*words[1:], Word.given("")]):
        named = word.value in ("grep", "egrep", "rg") and (
            after.value[:1] == "-" or after.quoting[:1] in (SINGLE, DOUBLE)
        )
        if named or re.search(r"(?:^|[|;&(]) *(?:e?grep|rg) +[-'\"]", word.value):
            return True
    return False


def without_shell(
    tool: str,
    pattern: Word,
    dialect: Dialect,
    options: Sequence[tuple[str, str | None]],
    script: Excerpt,
    origin: Origin,
) -> Command:
    """A search that is given as a pattern and settings. Its whole script is the command."""
    whole = Word("", "", (), 0, len(script.text))
    given = tuple(
        Option(name, whole, None if value is None else Word.given(value)) for name, value in options
    )
    around = Surroundings(output="captured")
    return Command(
        tool, whole, (whole,), dialect, (pattern,), given, (), (), script, around, origin
    )


def _pasted(script: Excerpt, origin: Origin) -> Command | Skipped:
    try:
        query = queries.parse(Source("", script.text), (0, len(script.text.rstrip())))
    except CheckError as error:
        return Skipped(script.starts[0], str(error).partition(": ")[2])
    if re.fullmatch(r"<.*>|\[[a-z ]+\]|/codesearch.*", query.pattern):
        return Skipped(script.starts[0], "it is a synopsis, not a search")
    given: list[tuple[str, str | None]] = [(_QUERY_FLAGS[flag], None) for flag in query.flags]
    pattern = Word.given(query.pattern, query.pattern_start)
    # Its scopes are not ripgrep's globs, so only an unscoped one is measured.
    scoped = query.scope.include or query.scope.exclude
    origin = origin._replace(query=query, folders=() if scoped else origin.folders)
    return without_shell("rg", pattern, query.declared or "rust", given, script, origin)
