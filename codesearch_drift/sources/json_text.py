"""JSON strings with their places, and the scripts of package.json."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.script import Skipped
from codesearch_drift.sources.snippet import Snippet, mentions

STRING = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9A-Fa-f]{4})*+"'
_ESCAPE = r"\\u[Dd][89ABab]..\\u[Dd][C-Fc-f]..|\\u....|\\."


def json_string(text: Excerpt, start: int, end: int) -> Excerpt:
    """The value of the string whose quotes are at the ends of a span."""
    value = text.slice(start + 1, end - 1).sub(_ESCAPE, lambda m: json.loads(f'"{m[0]}"'))
    return value.inside(lambda new: json.dumps(new, ensure_ascii=False)[1:-1])


def snippets(file: Excerpt) -> Iterator[Snippet | Skipped]:
    """The values of the top-level `scripts` object."""
    try:
        json.loads(file.text)
    except (ValueError, RecursionError) as error:
        at = min(getattr(error, "pos", 0), len(file.text) - 1)
        yield Skipped(file.starts[at], f"not valid JSON: {getattr(error, 'msg', 'too deep')}")
        return
    depth, section = 0, ""
    for token in re.finditer(rf"({STRING})(\s*:)?|[\[\]{{}}]", file.text):
        if not token[1]:
            depth += 1 if token[0] in "[{" else -1
        elif token[2] and depth == 1:
            section = json.loads(token[1])
        elif not token[2] and depth == 2 and section == "scripts":
            script = json_string(file, *token.span(1))
            if mentions(script.text):
                yield Snippet(script)
