"""What the rules for commands share."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Dialect, Finding, Severity
from codesearch_drift.pattern import signs
from codesearch_drift.pattern.intent import deliberate
from codesearch_drift.pattern.rewrite import as_text
from codesearch_drift.pattern.tokens import Token, Tokens, tokenize
from codesearch_drift.rules import harm
from codesearch_drift.shell.words import Word
from codesearch_drift.text import UNKNOWN, Span
from codesearch_drift.tools import correct
from codesearch_drift.tools.command import Command, Reading

# With these an empty alternative does not match every line, or is meant to.
ALLOWS_EMPTY = ("--color", "--passthru", "--only-matching", "--line-regexp", "--word-regexp")


class Pattern(NamedTuple):
    """One of a command's patterns."""

    command: Command
    word: Word

    @property
    def text(self) -> str:
        """What the program receives."""
        return self.word.value

    @property
    def tokens(self) -> Tokens:
        """As its dialect reads it."""
        return tokenize(self.text, self.command.dialect)

    def span(self, start: int, end: int) -> Span:
        """Where some of its characters lie in the file."""
        return self.command.script.span(self.word.spans[start][0], self.word.spans[end - 1][1])

    def instead(self, text: str, dialect: Dialect | None = None, *flags: str) -> Reading:
        """The command with this pattern respelled, or read in another dialect."""
        patterns = (text if word is self.word else word.value for word in self.command.patterns)
        return Reading(tuple(patterns), dialect or self.command.dialect, flags)

    def literally(self, tokens: Tokens) -> Reading:
        """These operators as text: by -F if all of it is text, so that no anchor is lost."""
        command = self.command
        others = [token for token in self.tokens if token not in tokens]
        meant = [token for token in deliberate(self.tokens) if token in others]
        all_text = not meant and all(
            t.kind in ("char", "any") or t.text in ("(", ")") for t in others
        )
        if all_text and len(command.patterns) == 1 and "\\" not in self.text:
            return self.instead(self.text, "fixed")
        return self.instead(as_text(self.text, tokens, command.dialect))

    def finding(
        self,
        probe: Probe,
        rule: str,
        message: str,
        token: Token | None,
        meant: Reading | None,
        severity: Severity = "error",
    ) -> Finding:
        """A finding at a token, with the fix that selects `meant` and what that would change."""
        found = Finding(rule, message, severity)
        if token is not None:
            found = found._replace(span=self.span(token.start, token.end), label=token.meaning)
        if meant is None:
            return found
        # A value that is out of sight is taken for a plain word.
        filled = tuple(text.replace(UNKNOWN, "x") for text in meant.patterns)
        if probe.rejection(meant._replace(patterns=filled)):
            return found
        effect = probe.effect(meant)
        fix = correct.to_reading(self.command, meant, safe=bool(effect and effect.same))
        return found._replace(
            fixes=(fix,), effect=effect, examples=effect.examples if effect else ()
        )


def patterns(command: Command) -> Iterator[Pattern]:
    """Each pattern that has any text."""
    return (Pattern(command, word) for word in command.patterns if word.value)


def word_span(command: Command, word: Word) -> Span:
    """Where a word lies in the file."""
    return command.script.span(word.start, word.end)


def sure_signs(pattern: Pattern) -> list[signs.Sign]:
    """The signs of literal text that no idiom explains in this command."""
    command = pattern.command
    idioms = {
        # `ps | grep nam[e]` keeps grep from finding itself.
        "index": "ps " in command.around.before,
        "bar": command.has(*ALLOWS_EMPTY),
        "call": command.has("--replace"),
        "anchor": command.has("--multiline", "--null-data") or "\n" in pattern.text,
        # In a document, `[name]` stands for a name.
        "word": command.origin.kind == "document" and not _has_known_label(pattern),
    }
    found = signs.plainly_text(pattern.text, command.dialect)
    return [sign for sign in found if not idioms.get(sign.kind)]


def _has_known_label(pattern: Pattern) -> bool:
    labels = (
        "[error]",
        "[warn]",
        "[warning]",
        "[info]",
        "[debug]",
        "[fatal]",
        "[todo]",
        "[x]",
        "- [ ]",
    )
    return any(label in pattern.text.lower() for label in labels)


def made_here(command: Command, path: Word) -> bool:
    """Whether a script may make a missing path as it runs, or look for it in another folder."""
    text = command.origin.source.text
    name = path.value.removeprefix("./").split("/")[0]
    elsewhere = re.sub(r"(?m)^.*\b(?:[ef]?grep|rg)\b[^>\n]*$", "", text)
    return name in elsewhere or bool(re.search(r"\b(?:cd|pushd)\b", text))


def recorded(command: Command, kind: str) -> bool:
    """Whether a transcript shows that the search ended this way."""
    return command.origin.outcome is not None and command.origin.outcome.kind == kind


def in_context(finding: Finding, command: Command) -> Finding:
    """A mere note, where the file does not mean the command to work as it was read."""
    if command.origin.quoted or (finding.fatal and harm.meant_to_fail(command)):
        return finding._replace(severity="note", fixes=())
    at_fault = command.origin.source.text[slice(*(finding.span or (0, 0)))]
    if not command.origin.in_table or not re.fullmatch(r"\\+\|", at_fault):
        return finding
    # In basic grep, a bar inside bare brackets is wrong in the source too.
    grouped = re.search(r"(?<!\\)\([^()]*\|[^()]*\)", command.pattern)
    if finding.severity == "note" or (command.dialect == "basic" and grouped):
        return finding
    message = "right if copied from the source, but the rendered table loses a backslash"
    return finding._replace(severity="note", message=message, fixes=())
