"""Makefiles: recipes, `$(shell ...)` and `!=`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.script import Skipped
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.sources.snippet import Snippet, closing, mentions, runs_a_search
from codesearch_drift.text import UNKNOWN

_LOGICAL_LINE = r"(?:[^\n\\]|\\.|\\\Z)++"
_ASSIGNMENT = r"(?m)^(?!\t)(?:[^\n#=]*?[\s:])?([\w.-]+)[ \t]*([:?+!]*=)[ \t]*(.*)"
_RECIPE_START = r"\t[ \t@+-]*|(?![ \t])[^\n#=;:]+::?[^\n#=;]*;[ \t@+-]*"
# After a single `$`, Make takes one of these for a variable's name and drops both.
EATEN = "'\"|) \\"


def snippets(file: Excerpt) -> Iterator[Snippet | Skipped]:
    """Each recipe line runs in a shell of its own."""
    values = _constants(file.text)
    one_shell, evals = ".ONESHELL" in file.text, "$(eval" in file.text
    defining = False
    for line in re.finditer(_LOGICAL_LINE, file.text, re.S):
        text = line[0]
        if keyword := re.match(r" *(?:override +|export +)?(define|endef)\b", text):
            defining = keyword[1] == "define"
        search = mentions(text)
        if not search or text.lstrip().startswith("#"):
            continue
        whole = file.slice(*line.span())
        if defining and (evals or "$$$$" in text):
            yield Skipped(whole.starts[search.start()], "Make may expand it more than once")
            continue
        calls = list(_shell_calls(whole, in_recipe=text[0] == "\t"))
        for call in calls:
            yield _snippet(call, values, Surroundings(output="captured"))
        if start := re.match(_RECIPE_START if not defining else r"[ \t@+-]*", text):
            recipe = whole.slice(start.end(), len(text)).sub(r"(?<=\\\n)\t", "")
            yield _snippet(recipe, values, Surroundings(folder=None if one_shell else "."))
        elif not calls and runs_a_search(text.partition("#")[0]):
            yield Skipped(whole.starts[search.start()], "it is kept in a Make variable")


def _constants(text: str) -> dict[str, str]:
    """Variables that are set once, to plain text."""
    found = re.findall(_ASSIGNMENT, text)
    times = Counter(name for name, _, _ in found)
    return {
        name: value.replace("$$", "$")
        for name, operator, value in found
        if times[name] == 1
        and operator not in ("+=", "!=")
        and value
        and not re.search(r"[$#]|\\$", value.replace("$$", ""))
    }


def _shell_calls(line: Excerpt, *, in_recipe: bool) -> Iterator[Excerpt]:
    if not in_recipe:
        line = line.sub(r"[ \t]*\\\n\s*|\\#", lambda m: "#" if m[0] == "\\#" else " ")
        if assignment := re.match(r"[\w.-]+[ \t]*!=", line.text):
            yield line.slice(assignment.end(), len(line.text))
    end = 0
    for call in re.finditer(r"(?<!\$)\$[({]shell\s", line.text):
        if call.start() >= end:
            end = closing(line.text, call.start() + 1)
            yield line.slice(call.end(), end - 1)


def _snippet(script: Excerpt, values: dict[str, str], around: Surroundings) -> Snippet:
    text, at = script.text, 0
    pieces: list[tuple[int, int, str | None]] = []
    while 0 <= (dollar := text.find("$", at)) < len(text) - 1:
        following, end = text[dollar + 1], dollar + 2
        value: str | None = "$" if following == "$" else UNKNOWN
        if following in "({":
            end = closing(text, dollar + 1)
            value = values.get(text[dollar + 2 : end - 1], UNKNOWN)
        elif following in EATEN:
            # Kept as its author meant it, for QUOTING to report.
            value, end = None, dollar + 1
        pieces += ((at, dollar, None), (dollar, end, value))
        at = end
    script = script.assemble([*pieces, (at, len(text), None)])
    return Snippet(script.inside(lambda new: new.replace("$", "$$")), around, in_make=True)
