"""The program takes its arguments otherwise than they were meant.

Applies to commands. It finds a pattern that is read as an option, an option that the program
does not have or that means something else there, and a search that has nothing to search.

    grep -F '--force' log             # bad: read as an option
    grep -F -e '--force' log          # good
    rg -rn Ledger src                 # bad: -r replaces each match with "n"
    rg -n Ledger src                  # good
    grep --include='*.py' TODO        # bad: waits for input
    grep -r --include='*.py' TODO     # good

Others: `rg -E`, which names an encoding; `xargs rg -L`; an unknown `--type`; a folder without
`-r`; `-r` on a pipe, which is then ignored; an `--include` that no file name can match; `-q`
before a pipe; `|| true` before a pipe, which then reads `true`; an anchor on lines that an
earlier `grep -n` has numbered. `grep -c … || echo 0` is a note, as it is wrong only when no line
matches.

A fix is safe where the command cannot run today.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Edit, Finding, Severity
from codesearch_drift.rules import pipelines
from codesearch_drift.rules.for_commands import word_span
from codesearch_drift.shell.words import BARE, Word, quote
from codesearch_drift.text import UNKNOWN
from codesearch_drift.tools import correct, options
from codesearch_drift.tools.command import Command, Misuse

_TYPE_NAMES = {"tsx": "ts", "jsx": "js", "rs": "rust", "yml": "yaml", "rb": "ruby", "kt": "kotlin"}
_TYPE_NAMES |= {"javascript": "js", "golang": "go", "shell": "sh", "bash": "sh", "mjs": "js"}
_TYPE_OPTIONS = ("--type", "--type-not")
_GLOB_OPTIONS = ("--include", "--exclude", "--exclude-dir")


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    """Only the first fault: after it, the other arguments no longer mean what they seem to."""
    outcome = command.origin.outcome
    if outcome and outcome.kind == "no program":
        yield Finding("ARGS", f"never ran: {outcome.detail}", fatal=True)
    checks = (
        _ripgrep_flags,
        _follows_links,
        _misuses,
        _pattern_as_option,
        _values,
        _inputs,
        _globs,
    )
    for check in checks:
        for finding in check(command, probe):
            yield finding
            return
    yield from islice(pipelines.faults(command), 1)


def _finding(
    command: Command,
    word: Word,
    message: str,
    edits: Iterable[Edit] = (),
    *,
    fatal: bool = True,
    severity: Severity = "error",
) -> Finding:
    edits = [] if command.origin.native else list(edits)
    fixes = (correct.from_edits(command, edits, safe=fatal),) if edits else ()
    return Finding("ARGS", message, severity, word_span(command, word), fixes=fixes, fatal=fatal)


def _as_pattern(command: Command, word: Word, *, fatal: bool = True) -> Finding:
    message = f"the pattern `{word.value}` starts with a dash, so it is read as an option"
    return _finding(command, word, message, [Edit(word.start, word.start, "-e ")], fatal=fatal)


def _misuses(command: Command, probe: Probe) -> Iterator[Finding]:
    for misuse in command.misuses:
        if not misuse.word.known and UNKNOWN in misuse.spelling:
            probe.trouble = "an option is out of sight"
        elif probe.newer_option(misuse.spelling):
            probe.trouble = f"the option {misuse.spelling} is not known to this release"
        else:
            yield _misuse(command, misuse)


def _misuse(command: Command, misuse: Misuse) -> Finding:
    word, spelling = command.whole(misuse.word), misuse.spelling
    if command.could_be_the_pattern(word):
        return _as_pattern(command, word)
    if misuse.kind == "no value":
        return _finding(command, word, f"`{spelling}` needs a value")
    if misuse.kind == "conflict":
        return _finding(command, word, "grep refuses more than one of -E, -F, -G and -P")
    edits = []
    if command.tool == "rg" and spelling == "--include":
        words = [command.whole(each.word) for each in command.misuses if each.spelling == spelling]
        starts = {each.start for each in words if each.quoting.startswith(BARE * 9)}
        edits = [Edit(start, start + len(spelling), "--glob") for start in starts]
    return _finding(command, word, f"{command.tool} has no option `{spelling}`", edits)


def _pattern_as_option(command: Command, probe: Probe) -> Iterator[Finding]:
    """A quoted word that happens to spell real options, as in `grep "-v" file`."""
    for word in command.words[command.words.index(command.program) + 1 :]:
        is_option = any(option.spelled.start == word.start for option in command.options)
        if is_option and word.quoting[0] != BARE and command.could_be_the_pattern(word):
            no_files = not command.paths and not command.around.input and not command.around.fed
            if not command.patterns or (no_files and not command.recursive):
                # These two print a text and succeed.
                yield _as_pattern(command, word, fatal=word.value not in ("--help", "--version"))


def _ripgrep_flags(command: Command, probe: Probe) -> Iterator[Finding]:
    """grep's -r and -E, which take a value in ripgrep."""
    for option in command.named("--replace", "--encoding") if command.tool == "rg" else ():
        letter, value = option.spelled.value, option.value
        if len(letter) > 1 or value is None or value.value.startswith(UNKNOWN):
            continue
        attached = value.start == option.spelled.start
        edits = [correct.drop_option(command, option)]
        if letter == "E" and (not value.known or probe.refusal(f"--encoding={value.value}", "-ea")):
            message = f"in ripgrep -E names an encoding, and takes `{value.value}` for one"
            yield _finding(command, option.spelled, message, edits)
        elif letter == "r" and _meant_recursive(command, value, attached):
            message = f"in ripgrep -r means --replace, so each match is printed as `{value.value}`"
            if command.has(*options.BRIEF) or not attached:
                message = f"in ripgrep -r means --replace, and takes `{value.value}` as its value"
            yield _finding(command, option.spelled, message, edits, fatal=False)


def _follows_links(command: Command, probe: Probe) -> Iterator[Finding]:
    """ripgrep follows a link that it is given by name anyway."""
    for option in command.named("--follow") if command.tool == "rg" and command.around.fed else ():
        if option.spelled.value == "L":
            message = "in ripgrep -L follows links; for grep's -L, write --files-without-match"
            yield _finding(command, option.spelled, message, fatal=False)


def _meant_recursive(command: Command, value: Word, attached: bool) -> bool:
    if attached:
        return bool(re.fullmatch("[nliowcFPHhIvqs]+", value.unquoted()))
    if (
        "$" in value.value
        or not value.value
        or command.has("--regexp", "--only-matching", "--passthru")
    ):
        return False
    if value.value.startswith("-") or not command.patterns:
        return True
    after = (
        command.patterns[0].start > value.start and not command.paths and not command.around.input
    )
    return after and bool(
        re.fullmatch(r"\.|[\w./-]*/[\w./-]*|src|lib|tests?", command.patterns[0].value)
    )


def _values(command: Command, probe: Probe) -> Iterator[Finding]:
    for option in command.options:
        value = option.value
        if value is None or not value.known:
            continue
        if option.name in options.NUMERIC and not re.fullmatch(r"\s*[-+]?\d+", value.value):
            # In `-BE` the letter was meant as another option.
            bunched = value.start == option.spelled.start and value.value in ("E", "F", "P")
            stands_in = not bunched and re.fullmatch(r"[A-Z]+|[nx]|\{.*\}", value.value)
            if command.origin.kind != "document" or not stands_in:
                yield _finding(
                    command, value, f"`{option.name}` needs a number, not `{value.value}`"
                )
        elif option.name in _TYPE_OPTIONS and not command.has("--type-add"):
            placeholder = re.fullmatch(r"[A-Z_]+|[{<\[].*|type|lang(?:uage)?|ext", value.value)
            if placeholder and command.origin.kind == "document":
                probe.trouble = "the file type is a placeholder"
            elif probe.refusal(f"--type={value.value}", "-ea"):
                better = _TYPE_NAMES.get(value.value)
                message = f"ripgrep has no file type `{value.value}`"
                edits = list(_retyped(command)) if better else []
                hint = f"; `{better}` covers it" if better else ""
                yield _finding(command, value, message + hint, edits)


def _retyped(command: Command) -> Iterator[Edit]:
    """Name the better of each type, or drop the option if the command has that type already."""
    typed = [(option, option.value) for option in command.named(*_TYPE_OPTIONS) if option.value]
    given = {(option.name, value.value) for option, value in typed}
    for option, value in typed:
        if not (better := _TYPE_NAMES.get(value.value)):
            continue
        word = command.whole(option.spelled)
        before = command.words[command.words.index(word) - 1]
        alone = word.value.startswith(("--", "-t", "-T"))
        spaced = command.script.text[before.end : word.start].isspace()
        if (option.name, better) in given and alone and spaced:
            yield Edit(before.end, value.end, "")
        else:
            yield Edit(value.spans[0][0], value.spans[-1][1], better)


def _inputs(command: Command, probe: Probe) -> Iterator[Finding]:
    around = command.around
    hidden = any(
        not word.known and (word.quoting == "w" or "$@" in command.text) for word in command.words
    )
    if command.tool != "grep" or around.fed or not command.patterns or command.misuses:
        return
    if command.recursive:
        option = next(iter(command.named(*options.RECURSIVE)), None)
        if option and around.input == "pipe" and not command.paths:
            message = (
                "with -r and no path, grep searches the working directory and ignores the pipe"
            )
            edits = [correct.drop_option(command, option)]
            yield _finding(command, option.spelled, message, edits, fatal=False)
        return
    recurse = [correct.add_flag(command, "r")]
    if command.named(*_GLOB_OPTIONS) and not (command.paths or around.input or hidden):
        option = command.named(*_GLOB_OPTIONS)[0]
        message = (
            f"`{option.name}` has nothing to choose from: without -r or a path, grep reads stdin"
        )
        # It does not fail, but it cannot work either, so the fix is safe.
        yield _finding(command, option.spelled, message, recurse)._replace(fatal=False)
    for path in () if command.has("--directories") or hidden else command.paths:
        message = f"`{path.value}` is a folder, which grep refuses without -r"
        if path.value in (".", "..") or path.value.endswith("/"):
            yield _finding(command, path, message, recurse)
        elif path.value and command.origin.kind != "document" and probe.kind(path) == "folder":
            # A script that writes a file of that name runs in another folder.
            written = rf"> *{re.escape(path.value)}(?![\w./-])"
            if not re.search(written, command.origin.source.text):
                yield _finding(command, path, message, recurse, severity="warning")


def _globs(command: Command, probe: Probe) -> Iterator[Finding]:
    """grep matches these globs against base names, and knows no braces."""
    for option in command.named(*_GLOB_OPTIONS) if command.tool == "grep" else ():
        value = option.value
        if value is None:
            continue
        severity: Severity = "error" if option.name == "--include" else "note"
        if braces := re.fullmatch(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)", value.value):
            globs = (braces[1] + item + braces[3] for item in braces[2].split(","))
            text = " ".join(f"{option.name}={quote(glob, double=True)}" for glob in globs)
            edits = [Edit(option.spelled.start, value.end, text)] * value.known
            message = f"grep does not expand braces, so `{value.value}` matches no file"
            yield _finding(command, value, message, edits, fatal=False, severity=severity)
        elif "/" in value.value.rstrip("/") and command.recursive:
            message = f"`{option.name}` sees only base names, so `{value.value}` matches none"
            yield _finding(command, value, message, fatal=False, severity=severity)
