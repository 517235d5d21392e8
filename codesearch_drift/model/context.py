"""The facts around a search. Hosts work them out once, so that no rule reads a file's text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from codesearch_drift.core.text import Source, Span
from codesearch_drift.shell.flow import Environment

if TYPE_CHECKING:
    from codesearch_drift.shell.script import Script

_MAX_MENTIONS = 50


class Outcome(NamedTuple):
    """What a transcript recorded of a search. `never run`: the shell stopped at a glob."""

    kind: Literal[
        "",
        "found",
        "empty",
        "rejected",
        "never run",
        "no program",
        "path missing",
        "flooded",
        "unknown",
    ] = ""
    detail: str = ""


class CallFacts(NamedTuple):
    """What is known of the agent's call that makes a search."""

    # The name and the arguments of the agent's own search tool. A shell command has neither.
    tool: str = ""
    fields: Mapping[str, Any] = {}
    # That tool runs inside its `path`, so a glob with a slash starts there.
    runs_in_path: bool = False
    # When it finds nothing, it tries again as literal text, or as a regex.
    retries: bool = False
    # It may have run `grep -E` in ripgrep's place.
    may_fall_back: bool = False
    # It drops git-ignored files, even those that a glob selects.
    skips_ignored: bool = False
    # Something that we cannot repeat changes what it finds.
    has_unknown_filter: bool = False
    # The host does not say in which folder the call runs.
    folder_is_guess: bool = False
    # The host shows no more than so many characters of a result.
    cut_at: int = 0
    # The call has run, and found something.
    found_lines: bool = False
    # We ran it for the agent and it found nothing, so a likely cause is worth its cost.
    wants_hints: bool = False


class HostFile:
    """The file, or the agent's call, that holds some searches."""

    def __init__(self, source: Source, path: str = "") -> None:
        self.source = source
        # From the top of its repository.
        self.path = path
        # Filled as the file is read.
        self.search_spans: list[Span] = []

    @cached_property
    def _code(self) -> str:
        def blank(found: re.Match[str]) -> str:
            return found[0] if found[1] else " " * len(found[0])

        code = list(re.sub(r"""('[^'\n]*'|"[^"\n]*")|(?<!\S)#.*""", blank, self.source.text))
        for start, end in self.search_spans:
            code[start:end] = " " * (end - start)
        return "".join(code)

    def mentions(self, regex: str) -> Iterator[str]:
        """The lines that match, with comments and the searches themselves blanked out."""
        for found in islice(re.finditer(regex, self._code), _MAX_MENTIONS):
            yield self._code[slice(*self.source.line_span(found.start()))]


class Context(NamedTuple):
    """A script runs in this tree. A document may describe another one. An agent's call is about
    to run here, or did. A query is a line of a query file.
    """

    file: HostFile
    kind: Literal["script", "document", "agent", "query"]
    # Where its script may start, the likeliest first. With none, the tree is no evidence.
    start_folders: tuple[str, ...] = ()
    environment: Environment = Environment()
    script: Script | None = None
    # Where it must run, if its job, its image or the settings say: `gnu`, `macos`, `busybox`.
    platforms: tuple[str, ...] = ()
    # The packages that its job or image installs, which may replace the platform's programs.
    installed: frozenset[str] = frozenset()
    # A build of grep that may run it and knows more escapes than GNU's: "macOS's grep", "ugrep".
    other_grep: str = ""
    # Why a document does not mean it to be run.
    not_run_because: str = ""
    in_table: bool = False
    in_make: bool = False
    in_test: bool = False
    # A program's source starts it. `parameters` are the offsets of values that its caller gives.
    in_source: bool = False
    parameters: frozenset[int] = frozenset()
    # Its host leaves a pipe open on stdin.
    stdin_is_pipe: bool = False
    call: CallFacts = CallFacts()
    outcome: Outcome = Outcome()

    def starting(self, **changes: object) -> Context:
        """The same, with another shell, folder, flow or variables."""
        return self._replace(environment=self.environment._replace(**changes))  # type: ignore[arg-type]
