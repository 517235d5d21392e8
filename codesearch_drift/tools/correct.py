"""From a better reading back to a command, changing as little of its text as possible."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from codesearch_drift import queries
from codesearch_drift.model import Dialect, Edit, Fix
from codesearch_drift.pattern.rewrite import escape
from codesearch_drift.shell.words import (
    BARE,
    BARE_VARIABLE,
    DOUBLE,
    DOUBLE_ESCAPED,
    SINGLE,
    VARIABLE,
    Word,
    in_double_quotes,
    quote,
)
from codesearch_drift.text import edited
from codesearch_drift.tools import options
from codesearch_drift.tools.command import Command, Option, Reading

_LETTERS: dict[Dialect, str] = {"fixed": "F", "extended": "E", "perl": "P"}


def to_reading(command: Command, reading: Reading, *, safe: bool) -> Fix:
    """The fix that makes the command search this way."""
    if query := command.origin.query:
        fix = queries.rewrite(
            query, "-F" if reading.dialect == "fixed" else "", reading.patterns[0], safe=safe
        )
        respelled = reading.dialect in ("fixed", "rust") and not reading.flags
        return (
            from_edits(command, fix.edits, safe=safe)
            if respelled
            else Fix(f"rg {'-U' if reading.flags else '-P'} -e {quote(reading.patterns[0])}")
        )
    if command.origin.native or command.tool == "pygrep":
        return _field(command, reading, safe)
    edits = [*_dialect_edits(command, reading.dialect)]
    edits += [add_flag(command, flag[1:]) for flag in reading.flags]
    for word, pattern in zip(command.patterns, reading.patterns, strict=True):
        if pattern == word.value:
            continue
        edit = (
            _within(word, pattern)
            if from_variable(command, word)
            else respell(command, word, pattern)
        )
        if edit is None or from_variable(
            command, word.part(0, 0)._replace(start=edit.start, end=edit.end)
        ):
            # The text to change is a variable's value, which is set somewhere else.
            return Fix(f"use the pattern {quote(pattern)}")
        edits.append(edit)
    return from_edits(command, edits, safe=safe)


def _within(word: Word, value: str) -> Edit | None:
    """Change only the part of a word that differs, if that lies within one pair of quotes."""
    old = word.value
    head = min(len(os.path.commonprefix([old, value])), len(old) - 1)
    room = min(len(old) - head - 1, len(value) - head)
    tail = min(len(os.path.commonprefix([old[::-1], value[::-1]])), room)
    part, new = word.part(head, len(old) - tail), value[head : len(value) - tail]
    start, end = part.spans[0][0], part.spans[-1][1]
    if set(part.quoting) == {SINGLE} and "'" not in new and end - start == len(part.value):
        return Edit(start, end, new)
    if set(part.quoting) <= {DOUBLE, DOUBLE_ESCAPED} and old[head - 1 : head] not in ("\\", "$"):
        return Edit(start, end, in_double_quotes(new, whole=False))
    return None


def from_edits(command: Command, edits: Iterable[Edit], *, safe: bool) -> Fix:
    """The fix that makes these edits to the command's script."""
    edits, start = sorted(edits), command.words[0].start
    text = edited(command.text, (Edit(a - start, b - start, new) for a, b, new in edits))
    return Fix(text, tuple(map(command.script.edit, edits)), safe)


def from_variable(command: Command, word: Word) -> bool:
    """Whether writing the word anew would lose a variable of the shell's or of the host file's."""
    start, end = command.script.span(word.start, word.end)
    expanded = end - start > 2 * (word.end - word.start) or not word.known
    raw, decoded = command.origin.source.text[start:end], command.script.text[word.start : word.end]
    host_variable = re.search(r"\$[({]", raw) and not re.search(r"\$[({]", decoded)
    return expanded or bool(host_variable) or bool({VARIABLE, BARE_VARIABLE} & {*word.quoting})


def respell(command: Command, word: Word, value: str) -> Edit:
    """Give a word, or the value attached to an option, another value in the same quotes."""
    text = command.script.text
    start = word.spans[0][0] if word.spans else word.start
    while start > word.start and text[start - 1] in "'\"$":
        start -= 1
    if re.search("['\"]", text[word.start : start]):
        # The quotes enclose the option's name too.
        start, value = word.start, re.sub("['\"]", "", text[word.start : start]) + value
    return Edit(start, word.end, quote(value, double=text[start : start + 1] == '"'))


def add_flag(command: Command, letter: str) -> Edit:
    """Add a letter to a bunch such as `-rn`, else as a word of its own."""
    after = command.words[command.words.index(command.program) + 1 :]
    if after and re.fullmatch(r"-[A-Za-z]+", after[0].unquoted()):
        specs = [options.find(command.tool, "-" + each) for each in after[0].value[1:]]
        if all(spec and not spec.takes for spec in specs):
            return Edit(after[0].end, after[0].end, letter)
    return Edit(command.program.end, command.program.end, f" -{letter}")


def drop_option(command: Command, option: Option) -> Edit:
    """Remove an option's name or letter, and its word if nothing else is in it."""
    word = option.spelled
    whole = command.whole(word)
    if len(whole.value) > 2 and not whole.value.startswith("--"):
        return Edit(*word.spans[0], "")
    blank = re.search(r"[ \t]*\Z", command.script.text[max(word.start - 20, 0) : word.start])
    return Edit(word.start - len(blank[0] if blank else ""), word.end, "")


def _dialect_edits(command: Command, dialect: Dialect) -> Iterator[Edit]:
    if dialect == command.dialect:
        return
    letter = _LETTERS.get(dialect, "")
    if (name := command.program).value.endswith(("egrep", "fgrep")):
        yield Edit(name.spans[-5][0], name.end, f"grep -{letter}" if letter else "grep")
        letter = ""
    for option in command.named(*options.DIALECTS):
        if letter and len(option.spelled.value) == 1 and option.spelled.quoting == BARE:
            yield Edit(*option.spelled.spans[0], letter)
            letter = ""
        else:
            yield drop_option(command, option)
    if letter:
        yield add_flag(command, letter)


def _field(command: Command, reading: Reading, safe: bool) -> Fix:
    """A host's own tool, or a pygrep hook, has no flags: the pattern itself must change."""
    pattern = reading.patterns[0]
    if reading.dialect == "fixed":
        pattern = escape(pattern, "rust")
    if command.tool == "pygrep":
        word = command.patterns[0]
        return from_edits(command, [Edit(word.start, word.end, pattern)], safe=safe)
    if reading.dialect == "perl":
        return Fix(f"rg -P -e {quote(pattern)}")
    fields = {"pattern": pattern, **({"multiline": True} if "-U" in reading.flags else {})}
    if command.dialect == "fixed":
        fields["fixed_strings"] = False
    import json

    return Fix(f"{command.origin.native} {json.dumps(fields, ensure_ascii=False)}")
