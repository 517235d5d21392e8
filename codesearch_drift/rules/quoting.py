r"""The shell changes the pattern before the program sees it.

Applies to commands. It finds backslashes that are lost or doubled, `"\$("`, backticks and unset
variables in double quotes, set ones in single quotes, a `$` that Make takes for itself, unquoted
spaces, globs and braces, a stray quote, and quotes that end too early or too late.

    grep \bmain\b src/*.c          # bad: searches for bmainb
    grep '\bmain\b' src/*.c        # good
    rg "\$\(shell "                # bad: the shell leaves a bare $, the end of a line
    rg '\$\(shell '                # good
    grep '\\[.*\\]' notes.md       # bad: searches for backslashes
    grep '\[.*\]' notes.md         # good

What only the tree can show, such as a stray quote, is a warning. A fix is safe if it changes no
result today.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Edit, Finding, Severity
from codesearch_drift.pattern import mismatch, signs
from codesearch_drift.pattern.intent import is_word
from codesearch_drift.pattern.rewrite import as_text, escape, replace
from codesearch_drift.pattern.tokens import Token, branches, tokenize
from codesearch_drift.rules import harm, own_text
from codesearch_drift.rules.for_commands import Pattern, made_here, patterns, recorded, word_span
from codesearch_drift.shell.words import BARE, DOUBLE_ESCAPED, ESCAPED, SINGLE, Word, quote
from codesearch_drift.text import UNKNOWN
from codesearch_drift.tools import correct
from codesearch_drift.tools.command import Command

_DOUBLED = (
    r"\\\\[sdw][+*{]|(?<!\w\()\\\\\.[A-Za-z(/]|\\\\\[(?!\^).*\\\\\]|\w\\\\\(|\\\\\(.*\\\\\)|\w\\\\\|\w"
    r"|^\\\\b\w.*\\\\[bsdw]\b|\w\\\\b$"
)
_NO_COMMAND = r"`(?:|(?:[.\[(*^-]|\\[sdw]\W)[^`]*|\w*[A-Z_]\w*|\w+[.(][^`\s]*)`"
_SCRIPTS = (".sh", ".bash", ".zsh", ".md", ".yml", ".yaml")


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    """One finding for each pattern at most, and one for an unquoted glob."""
    checks = (
        _make,
        _misquoted,
        _lost,
        _anchor,
        _unexpanded,
        _doubled,
        _backticks,
        _unset,
        _braces,
        _split,
        _stray_quote,
    )
    for pattern in patterns(command):
        found = next((finding for check in checks for finding in check(pattern, probe)), None)
        if found:
            yield found
    yield from _globs(command, probe)


def _raw(pattern: Pattern, at: int) -> str:
    return pattern.command.script.text[slice(*pattern.word.spans[at])]


def _make(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    command = pattern.command
    if not command.origin.in_make:
        return
    dollars = [found.start() for found in re.finditer(r"\$", pattern.text)]
    places = [pattern.word.spans[at][1] - 1 for at in dollars]
    source = command.origin.source.text
    eaten = [at for at in places if source[slice(*command.script.span(at, at + 1))] == "$"]
    if eaten:
        start, end = command.script.span(eaten[0], eaten[0] + 1)
        message = f"Make reads `{source[start : end + 1]}` as a variable and drops it; write `$$`"
        fix = correct.from_edits(command, [Edit(at, at + 1, "$") for at in eaten], safe=False)
        yield Finding("QUOTING", message, span=(start, end), fixes=(fix,))


def _misquoted(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """Quotes that end elsewhere than was meant, and leave a pattern that is no regex."""
    command, word = pattern.command, pattern.word
    script = command.script.text
    for found in re.finditer(r"[\\\n]", pattern.text) if command.known else ():
        at = found.start()
        start, end = word.spans[at]
        if script[start:end] == "\n":
            message = "a quote is still open at the end of this line, so the pattern runs on"
        elif word.quoting[at] == SINGLE and script[start : end + 1] == "\\'" and end + 1 < word.end:
            message = "within single quotes a backslash escapes nothing, so the quotes end here"
        else:
            continue
        if probe.rejection(command.reading):
            yield Finding("QUOTING", message, span=pattern.span(at, at + 1), fatal=True)
        return


def _lost(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """Outside quotes the shell removes a backslash, whatever follows it."""
    if pattern.command.dialect == "fixed" or ESCAPED not in pattern.word.quoting:
        return
    quoting = pattern.word.quoting
    lost = [t for t in pattern.tokens if len(t.text) == 1 and quoting[t.start] == ESCAPED]
    lost = [token for token in lost if token.text in ".bBsSwWd"]
    if not lost:
        return
    meant = pattern.instead(replace(pattern.text, ((t, "\\" + t.text) for t in lost)))
    letter = next(filter(is_word, lost), None)
    token = letter or lost[0]
    message = f"outside quotes the shell turns `\\{token.text}` into plain `{token.text}`"
    found = pattern.finding(probe, "QUOTING", message, token, meant)
    if letter is None:
        found = found._replace(
            severity="warning" if found.effect and found.effect.stray else "note"
        )
    yield found


def _anchor(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    if "$" not in pattern.text or pattern.command.has("--multiline", "--null-data"):
        return
    dead = [sign.tokens[0] for sign in signs.dead_anchors(pattern.tokens)]
    dead = [
        token for token in dead if pattern.word.quoting[token.start] in DOUBLE_ESCAPED + ESCAPED
    ]
    if dead:
        message = "the shell turns `\\$` into `$`, the end of a line, so this can never match"
        meant = pattern.instead(as_text(pattern.text, dead, pattern.command.dialect))
        # A variable of the script may have been meant to expand.
        variable = pattern.text[1:].isidentifier() and _own_variable(pattern, dead[0])
        found = pattern.finding(probe, "QUOTING", message, dead[0], None if variable else meant)
        yield harm.unless_tested(found, pattern.command)


def _own_variable(pattern: Pattern, dollar: Token) -> str | None:
    """The variable after a `$`, if it is an argument or one that the script sets."""
    script, word = pattern.command.script.text, pattern.word
    if not (name := re.match(r"\$\{?(\w+)", pattern.text[dollar.start :])):
        return None
    places = re.finditer(rf"(?<![\w$'\"]){name[1]}=|\bfor {name[1]} in", script)
    found = name[1].isdigit() or any(not word.start <= at.start() < word.end for at in places)
    return name[1] if found else None


def _unexpanded(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """`'^job-$1$'`: a variable that the script has, in quotes that keep it from expanding."""
    for sign in signs.dead_anchors(pattern.tokens) if "$" in pattern.text else ():
        token = sign.tokens[0]
        quoted = pattern.word.quoting[token.start] == SINGLE
        if quoted and (name := _own_variable(pattern, token)):
            message = f"single quotes keep `${name}` from expanding, so this can never match"
            yield pattern.finding(probe, "QUOTING", message, token, None)


def _doubled(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    text = pattern.text
    if pattern.command.dialect == "fixed" or "\\" in text.replace("\\\\", ""):
        return
    if (found := re.search(_DOUBLED, text)) and "\\\\\\\\" not in text and ":\\\\" not in text:
        token = next(t for t in pattern.tokens if t.text == "\\\\" and t.start >= found.start())
        halved = text.replace("\\\\", "\\")
        cured = mismatch.cured(halved, pattern.command.dialect)
        alone = len(pattern.command.patterns) == 1
        meant = pattern.instead(*cured) if cured and alone else pattern.instead(halved)
        message = "nothing halves the doubled backslashes, so they search for a backslash"
        finding = pattern.finding(probe, "QUOTING", message, token, meant)
        yield from own_text.weigh(finding, pattern, probe)


def _backticks(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    for at in (found.start() for found in re.finditer(UNKNOWN, pattern.text)):
        raw = _raw(pattern, at)
        defined = f"{raw.strip('`')}()" in pattern.command.origin.source.text
        if re.fullmatch(_NO_COMMAND, raw) and (raw == "``" or not defined) and raw[:3] != "`./":
            message = f"the shell runs {raw} as a command, and searches for its output"
            text = _restored(pattern, "`", escaped=False)
            edits = [correct.respell(pattern.command, pattern.word, text)]
            known = UNKNOWN not in text and "\n" not in raw
            fixes = (correct.from_edits(pattern.command, edits, safe=False),) if known else ()
            yield Finding("QUOTING", message, span=pattern.span(at, at + 1), fixes=fixes)


def _restored(pattern: Pattern, start: str, *, escaped: bool) -> str:
    """The pattern with the text of some expansions in place of their unknown values."""
    dialect = pattern.command.dialect if escaped else "fixed"
    return "".join(
        escape(raw, dialect)
        if char == UNKNOWN and (raw := _raw(pattern, at))[:1] == start
        else char
        for at, char in enumerate(pattern.text)
    )


def _unset(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """`"$tally"`, where nothing sets it and the searched files hold just that text."""
    command, host = pattern.command, pattern.command.origin.source.text
    unknown = [found.start() for found in re.finditer(UNKNOWN, pattern.text)]
    raws = [_raw(pattern, at) for at in unknown]
    if (
        not raws
        or not probe.measurable
        or not all(re.fullmatch(r"\$\w*[a-z]\w*", raw) for raw in raws)
    ):
        return
    if re.search(r"(?m)^[ \t]*(?:source|\.)\s", host) or command.around.open_input:
        return
    if any(re.search(rf"(?<![\w$]){raw[1:]}\b", command.script.text) for raw in raws):
        return
    text = _restored(pattern, "$", escaped=True)
    found = probe.found(pattern.instead(text))
    code = [
        name
        for name, _ in (found.telling if found else ())
        if not name.decode("latin-1").endswith(_SCRIPTS)
    ]
    if code and (command.origin.kind != "document" or "->" in text):
        message = (
            f"the shell replaces `{raws[0]}`, which nothing here sets; the files hold that text"
        )
        edit = Edit(pattern.word.start, pattern.word.end, quote(text))
        fixes = (correct.from_edits(command, [edit], safe=False),)
        span = pattern.span(unknown[0], unknown[0] + 1)
        yield Finding("QUOTING", message, "warning", span, fixes=fixes)


def _braces(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    command, word = pattern.command, pattern.word
    raw = command.script.text[word.start : word.end]
    if any(path.start == word.start for path in command.paths) and re.search(r"\{\d+,\d*\}", raw):
        message = "the shell expands the unquoted braces into several words"
        edits = [Edit(word.start, word.end, quote(raw))] * (not re.search(r"['\"\\$]", raw))
        fixes = (correct.from_edits(command, edits, safe=False),) if edits else ()
        yield Finding("QUOTING", message, span=word_span(command, word), fixes=fixes)


def _split(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    """`grep hello world notes.txt`, where `world` is no file and the phrase is in the files."""
    command, words = pattern.command, [pattern.word]
    for path in command.paths:
        bare = all(set(word.quoting) == {BARE} for word in (pattern.word, path))
        if not bare or path.start != words[-1].end + 1 or probe.kind(path) != "missing":
            break
        if command.origin.kind == "script" and made_here(command, path):
            break
        words.append(path)
    if len(words) > 1 and not command.has("--regexp"):
        phrase = " ".join(word.value for word in words)
        found = probe.with_paths(command.paths[len(words) - 1 :]).found(pattern.instead(phrase))
        if (
            found
            and found.telling
            and (command.origin.kind != "document" or command.paths[len(words) - 1 :])
        ):
            edit = Edit(words[0].start, words[-1].end, quote(phrase))
            message = f"the unquoted space makes `{words[1].value}` a path, which does not exist"
            fixes = (correct.from_edits(command, [edit], safe=False),)
            span = command.script.span(edit.start, edit.end)
            yield Finding("QUOTING", message, "warning", span, fixes=fixes, fatal=True)


def _stray_quote(pattern: Pattern, probe: Probe) -> Iterator[Finding]:
    command, text = pattern.command, pattern.text
    mark = text[-1]
    wrapped = bool(command.origin.native) and len(text) > 2 and text[0] == mark
    if mark not in "\"'" or text.count(mark) != 1 + wrapped or not pattern.word.known:
        return
    if not re.search(r"(?:[\w)(*$\]:]|\*=)\Z", text[:-1]):
        return
    message = f"the stray `{mark}` at the end of the pattern keeps it from matching"
    if wrapped:
        message = "the quotes are part of the pattern, and keep it from matching"
    token = tokenize(text, "fixed")[-1]
    # The quote spoils only the last alternative.
    last = "".join(each.text for each in branches(pattern.tokens)[-1])
    spoiled = probe.found(pattern.instead(last))
    if spoiled and spoiled.lines:
        return
    found = pattern.finding(probe, "QUOTING", message, token, pattern.instead(text[wrapped:-1]))
    if recorded(command, "empty") and command.origin.native and not wrapped and text[-2] != "(":
        yield found._replace(message=f"found nothing, and the pattern ends in a stray `{mark}`")
    # A guard is meant to find nothing.
    elif (
        found.effect
        and found.effect.missed
        and (command.origin.kind == "agent" or not command.around.swallowed_by)
        # A writer who escapes the quote means it.
        and (command.origin.kind != "document" or _raw(pattern, len(text) - 1) == mark)
    ):
        yield found._replace(severity="warning")


def _unquoted_globs(command: Command) -> list[Word]:
    parts = (*command.patterns, *command.values)
    return list(dict.fromkeys(part for part in parts if part.known and part.globs))


def _globs(command: Command, probe: Probe) -> Iterator[Finding]:
    """An unquoted glob that is meant for the program, which the shell may expand first."""
    outcome = command.origin.outcome
    if outcome and outcome.kind == "never run":
        word = next((w for w in command.words if w.value == outcome.detail), None)
        yield _glob(
            command, word, f"never ran: the shell found no file for `{outcome.detail}`", "error"
        )
        return
    for part in _unquoted_globs(command):
        word = command.whole(part)
        names = probe.expansions(word)
        if names and names != [word.value]:
            message = f"the shell replaces the unquoted `{word.value}` with the names of files"
            yield _glob(command, word, message, "warning", fatal=False)
        elif command.around.shell == "zsh" and (word.value.startswith("-") or names == []):
            message = f"zsh stops at the unquoted `{word.value}`, so the search never runs"
            yield _glob(
                command, word, message, "error" if word.value.startswith("-") else "warning"
            )
        elif not word.value.startswith("-"):
            message = f"the shell would replace the unquoted `{word.value}` with any file that fits"
            yield _glob(command, word, message, "note", fatal=False)
        else:
            continue
        return


def _glob(
    command: Command, word: Word | None, message: str, severity: Severity, *, fatal: bool = True
) -> Finding:
    if word is None or word in command.paths:
        return Finding("QUOTING", message, severity, fatal=fatal)
    starts = [each.start for each in command.words]
    loose = {w.start: w for w in _unquoted_globs(command) if starts.count(w.start) == 1}
    edits = [correct.respell(command, each, each.value) for each in loose.values()]
    safe = fatal or severity == "note"
    fixes = (correct.from_edits(command, edits, safe=safe),) if word.start in loose else ()
    return Finding("QUOTING", message, severity, word_span(command, word), fixes=fixes, fatal=fatal)
