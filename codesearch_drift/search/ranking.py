"""The order of a result that may not fit a reply: definitions first, then source, then the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codesearch_drift.core import declarations
from codesearch_drift.evidence.passages import Passage
from codesearch_drift.model.search import Search

# A method with hundreds of definitions must leave room for its uses.
MAX_DEFINITIONS = 20


def definitions(search: Search, lines: Sequence[Passage], kinds: dict[int, int]) -> list[Passage]:
    """The lines that declare a name in the pattern, the likeliest first."""
    text = search.pattern if search.dialect == "fixed" else re.sub(r"\\.", " ", search.pattern)
    fold = str.lower if search.has("--ignore-case", "--smart-case") else str
    names = {*map(fold, re.findall(r"[^\W\d][\w$]+", text))}
    # A line on which no name stands whole is passed over without the cost of reading it.
    whole = rf"\b(?:{'|'.join(map(re.escape, names))})\b".encode()
    mentions = re.compile(whole, re.I if fold is not str else 0).search
    ranked = []
    for at, line in enumerate(lines if names else ()):
        if mentions(line.text):
            found = declarations.declared(line.text[:1000].decode(errors="replace"))
            if found and fold(found.name) in names and not found.local:
                is_indented = line.text[:1].isspace()
                ranked.append((kinds[line.file], is_indented, at))
    return [lines[at] for *_, at in sorted(ranked)[:MAX_DEFINITIONS]]
