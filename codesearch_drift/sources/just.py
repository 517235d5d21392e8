"""justfiles: recipe bodies, and backticks in assignments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.sources.snippet import Snippet, mentions
from codesearch_drift.text import UNKNOWN

_RECIPE = r"(?m)^[@\w][^\n]*?:(?!=)[^\n]*\n((?:[ \t]+[^\n]*\n?|\n)++)"
_OTHER_LANGUAGE = r"\s*#!(?!.*\b(?:ba|z|da|k)?sh\b)"


def snippets(file: Excerpt) -> Iterator[Snippet]:
    """A body is read as one script."""
    for recipe in re.finditer(_RECIPE, file.text):
        if mentions(recipe[1]) and not re.match(_OTHER_LANGUAGE, recipe[1]):
            body = file.slice(*recipe.span(1)).sub(r"(?m)(?<!\\\n)^[ \t]+(?:[@-]+(?=[\w!]))?", "")
            body = body.sub(r"\{\{\{\{|\{\{.*?\}\}", lambda m: "{{" if m[0] == "{{{{" else UNKNOWN)
            # Without a shebang, a `cd` lasts for one line only.
            folder = None if re.search(r"\bcd\b", body.text) else "."
            script = body.inside(lambda new: new.replace("{{", "{{{{"))
            yield Snippet(script, Surroundings(folder=folder))
    for command in re.finditer(r"(?m)^[\w -]+:= *`([^`\n]+)`", file.text):
        yield Snippet(file.slice(*command.span(1)), Surroundings(output="captured"))
