"""What a search asks for, beside its patterns, and the limits on it."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.text import Source
from codesearch_drift.hosts.query import check_pattern
from codesearch_drift.hosts.snippet import without_shell
from codesearch_drift.model.context import Context, HostFile
from codesearch_drift.model.search import Query, Search
from codesearch_drift.regex.translate import escape
from codesearch_drift.tools import rg

# Whatever the setting, the totals of this many patterns still fit a reply.
MAX_PATTERNS = 20
MAX_RESULTS = 2000
MAX_CONTEXT = 20
DEFAULT_RESULTS = 100
OutputMode = Literal["content", "files_with_matches", "count"]


class Request(NamedTuple):
    """The fields have the names of the arguments of `search_text`. `tool` names the caller."""

    tool: str
    root: str
    path: tuple[str, ...] = ()
    # One that starts with `!` leaves files out.
    glob: tuple[str, ...] = ()
    file_type: str = ""
    hidden: bool = False
    output_mode: OutputMode = "content"
    context_lines: int = 0
    max_results: int = DEFAULT_RESULTS
    offset: int = 0

    def check(self, patterns: int, limit: int) -> None:
        """Refuse what is past a limit."""
        if not patterns:
            raise CheckError("no pattern was given")
        if patterns > (limit := min(limit, MAX_PATTERNS)):
            raise CheckError(
                f"{patterns} patterns is over the limit of {limit}; split them into several calls"
            )
        if not 1 <= self.max_results <= MAX_RESULTS:
            raise CheckError(f"the number of results must be from 1 to {MAX_RESULTS:,}")
        if not 0 <= self.context_lines <= MAX_CONTEXT:
            raise CheckError(f"the lines of context must be from 0 to {MAX_CONTEXT}")
        if self.offset < 0:
            raise CheckError("the offset must not be negative")
        if re.search(
            "[\0\ud800-\udc7f\udd00-\udfff]", "".join([*self.path, *self.glob, self.file_type])
        ):
            raise CheckError("a path, glob or type holds a NUL or half of a character")


class Refused(NamedTuple):
    """A pattern that cannot be searched for, and why."""

    pattern: str
    regex: bool
    reason: str


def query(
    pattern: str, *, regex: bool, case_sensitive: bool, multiline: bool, expect: int | None
) -> Search | Refused:
    """A pattern as it stands, with no query-file syntax."""
    if multiline and "\n" in pattern:
        lines = pattern.split("\n")
        pattern, regex = r"\r?\n".join(x if regex else escape(x, "rust") for x in lines), True
    try:
        check_pattern(pattern)
    except CheckError as error:
        advice = "; a line break needs multiline" * ("\n" in pattern)
        return Refused(pattern, regex, f"{error}{advice}")
    context = Context(HostFile(Source("<pattern>", pattern, editable=False)), "query")
    flags = ["--ignore-case"] * (not case_sensitive)
    flags += ["--multiline", "--multiline-dotall"] * multiline
    search = without_shell(rg.TOOL, MappedText.whole(pattern), context, [(f, None) for f in flags])
    return search._replace(query=Query("rust" if regex else "fixed", expect=expect))
