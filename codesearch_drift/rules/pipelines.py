"""The part of ARGS that looks at a search's neighbours: what they give it, and take from it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.model import Finding
from codesearch_drift.rules.for_commands import word_span
from codesearch_drift.shell.words import without_quoted
from codesearch_drift.tools.command import Command

_READERS = "wc|grep|head|tail|cut|awk|sed|sort|xargs"


def faults(command: Command) -> Iterator[Finding]:
    """Ways in which a sound search does not fit into its pipeline."""
    for check in (_quiet_pipe, _pipe_after_fallback, _numbered_input, _counted_twice):
        yield from check(command)


def _quiet_pipe(command: Command) -> Iterator[Finding]:
    around, quiet = command.around, command.named("--quiet")
    reader = re.match(rf"\|\s*({_READERS})\b", around.after) if quiet else None
    if reader is None or around.output != "piped":
        return
    # After `find -exec`, the pipe takes what find prints.
    if re.match(r" +(?:\\;|['\"];|\+)", command.trailing):
        return
    # `head -n0` is there to drop everything.
    if re.match(r"\| *head -n? ?0\b", around.after):
        return
    # With pipefail, a condition still sees grep's exit code through a reader that succeeds.
    tested = around.swallowed_by in ("`if`", "`elif`") and reader[1] in ("head", "tail")
    if not (tested and "pipefail" in command.script.text):
        message = f"-q prints nothing, so `{reader[1]}` gets no input"
        yield Finding("ARGS", message, "error", word_span(command, quiet[0].spelled))


def _pipe_after_fallback(command: Command) -> Iterator[Finding]:
    """A pipe binds tighter than `||`. Nothing is lost if the search's output was not wanted."""
    reader = re.match(rf"\|\| *(true|:) *\| *({_READERS})\b", command.around.after)
    if reader and not command.has("--quiet"):
        message = f"the pipe takes the output of `{reader[1]}`, so `{reader[2]}` gets no line"
        yield Finding("ARGS", message, "error", word_span(command, command.program))


def _numbered_input(command: Command) -> Iterator[Finding]:
    """After `grep -n`, a line starts with a number or a path, so `^#` can never hold."""
    before = without_quoted(command.around.before, "''")
    numbering = r"\b(?:grep|rg)(?: +-\w+)*? +-[A-Za-z]*n[A-Za-z]* [^|;&()]*\|"
    whole_lines = r"(?: *grep(?: +-[vEFiwe]+)* +'' *\|)*"
    numbered = re.search(rf"{numbering}{whole_lines}\Z", before)
    if numbered and len(command.patterns) == 1 and command.dialect != "fixed" and not command.paths:
        word = command.patterns[0]
        dead = re.fullmatch(
            r"\^(?:(?: |\\s|\[\[:space:\]\])\*)?(\\?[+#<]|//|\$\Z)[^|]*", word.value
        )
        if dead and not _also_dropped(command, dead[1]):
            message = "the search before the pipe numbers each line, so this `^` can never hold"
            yield Finding("ARGS", message, "error", word_span(command, word))


def _also_dropped(command: Command, mark: str) -> bool:
    """Whether another filter of the pipeline drops the lines with this mark, wherever it stands."""
    pipeline = f"{command.around.before} {command.around.after}"
    filters = re.findall(r"""grep +-\w*v\w* +(?:'([^']*)'|"([^"]*)")""", pipeline)
    branches = (branch for pair in filters for branch in re.split(r"\\?\|", "".join(pair)))
    anywhere = rf"(?:[^a-z]*:(?:\\s| |\[\[:space:\]\])\*)?{re.escape(mark)}(?:\.\*.*)?"
    return any(re.fullmatch(anywhere, branch) for branch in branches)


def _counted_twice(command: Command) -> Iterator[Finding]:
    doubled = command.tool == "grep" and re.match(r"\|\| *echo ['\"]?0\b", command.around.after)
    for option in command.named("--count") if doubled else ():
        message = "with no match, -c prints 0 and fails, so `echo 0` adds a second line"
        yield Finding("ARGS", message, "note", word_span(command, option.spelled))
