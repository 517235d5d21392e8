"""Recurring searches, as a query file."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from codesearch_drift import queries
from codesearch_drift.engine import ripgrep
from codesearch_drift.model import MAX_PATTERN_LENGTH, Result
from codesearch_drift.pattern.intent import intent
from codesearch_drift.pattern.repair import needs_perl
from codesearch_drift.pattern.rewrite import from_basic
from codesearch_drift.pattern.tokens import tokenize
from codesearch_drift.tools.command import Command

_MAX_DISTINCT = 100_000
_MAX_QUERIES = 200


class Habits:
    """Counts the sound searches of the tree. Filters on a pipe are no habits of that kind."""

    def __init__(self) -> None:
        self._times: Counter[str] = Counter()

    def observe(self, command: Command, result: Result) -> None:
        """Count one search."""
        sound = all(f.severity == "note" or f.rule in ("SCOPE", "VOLUME") for f in result.findings)
        simple = len(command.patterns) == 1 and not command.has(
            "--invert-match", "--multiline", "--line-regexp"
        )
        if sound and simple and command.known and command.reads_tree and (line := _line(command)):
            if line in self._times or len(self._times) < _MAX_DISTINCT:
                self._times[line] += 1

    def query_file(self) -> tuple[str, int]:
        """The text, and how many queries it holds."""
        repeated = (pair for pair in self._times.most_common() if pair[1] > 1)
        recurring = list(islice((pair for pair in repeated if _runs(pair[0])), _MAX_QUERIES))
        head = "# Searches that agents made more than once. Add a scope (f:) and expect: to each.\n"
        body = "".join(f"\n# {times} times\n{line}\n" for line, times in recurring)
        return head + body, len(recurring)


def _line(command: Command) -> str | None:
    pattern, dialect = command.patterns[0].value, command.dialect
    tokens = tokenize(pattern, dialect)
    if not pattern.isprintable() or any(map(needs_perl, tokens)):
        return None
    if all(token.kind == "char" for token in tokens):
        flag, pattern = "-F", pattern if dialect == "fixed" else "".join(t.text[-1] for t in tokens)
    elif intent(pattern, dialect) == "text" and all(t.kind in ("char", "any") for t in tokens):
        flag, pattern = "-F", "".join(token.text[-1] for token in tokens)
    else:
        flag, pattern = "-E", from_basic(pattern) if dialect == "basic" else pattern
    flags = [flag, *["-i"] * command.has("--ignore-case"), *["-w"] * command.has("--word-regexp")]
    if not 0 < len(pattern) <= MAX_PATTERN_LENGTH:
        return None
    return queries.spell(" ".join([*flags, ""]), pattern)


def _runs(line: str) -> bool:
    query = queries.from_argument(line)
    return query.declared == "fixed" or not ripgrep.rejection(query.pattern, ())
