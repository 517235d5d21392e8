"""Dockerfiles: RUN, CMD and HEALTHCHECK. They search the image, never this tree."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.sources.json_text import STRING, json_string
from codesearch_drift.sources.snippet import Snippet, mentions

_INSTRUCTION = (
    r"(?im)^[ \t]*(?:ONBUILD +)?(?:RUN|CMD|ENTRYPOINT|HEALTHCHECK\b(?:.|\\\n)*?\bCMD)[ \t]+"
    r"(?:--\S+[ \t]+|\\\n[ \t]*)*+"
    r"(?:<<-?[\"']?(?P<mark>\w+)[\"']?[ \t]*(?:(?:ba)?sh\b.*)?\n(?P<body>(?s:.*?))^\t*(?P=mark)$"
    r"|(?P<line>(?:\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*|.)*+))"
)
_IN_IMAGE = Surroundings(folder=None)


def snippets(file: Excerpt) -> Iterator[Snippet]:
    """Docker joins continued lines itself, and drops the comments between them."""
    for found in re.finditer(_INSTRUCTION, file.text):
        if not mentions(found[0]):
            continue
        if found["mark"]:
            yield Snippet(file.slice(*found.span("body")), _IN_IMAGE)
            continue
        line = file.slice(*found.span("line")).sub(r"\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*", "")
        if re.fullmatch(rf"\[\s*{STRING}(?:\s*,\s*{STRING})*\s*\]\s*", line.text):
            items = [json_string(line, *item.span()) for item in re.finditer(STRING, line.text)]
            line = Excerpt.as_words(items)
        yield Snippet(line, _IN_IMAGE)
