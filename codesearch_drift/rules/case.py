"""What a rule is given: a search with its evidence, or one of its patterns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import UNKNOWN, Edit, Span
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.model.fault import Fault, Repair
from codesearch_drift.model.finding import Comparison, Witness
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.regex.intent import deliberate
from codesearch_drift.regex.tokens import OPERATORS, Dialect, Token, Tokens, tokenize
from codesearch_drift.regex.translate import as_text, escape, translate
from codesearch_drift.shell.words import BARE, DOUBLE_ESCAPED, ESCAPED, Word

Faults = Iterator[Fault]


def traits(search: Search) -> frozenset[str]:
    """The coarse facts by which the registry picks a search's rules."""
    if search.is_query:
        query = search.query
        said = {
            "guard": query.is_guard,
            "ratchet": query.most,
            "example": query.examples,
            "doubt": query.doubt,
        }
        return frozenset(["query", *filter(said.get, said)])
    flow, context, text = search.flow, search.context, search.pattern
    quoting = "".join(word.quoting for word in search.patterns)
    facts = {
        **(_traits_of_a_call(search) if context.kind == "agent" else {}),
        "recorded": context.outcome.kind,
        "platform": context.platforms,
        "in-source": context.in_source,
        "embedded": search.tool.embeds,
        "errexit": flow.errexit or flow.capture,
        "captured": flow.capture,
        "piped": flow.downstream,
        "negated": flow.statement and flow.statement.own.negated,
        "inside-test": flow.inside_test,
        "script": context.kind == "script",
        "misuse": search.misuses,
        "value": search.values,
        "path": search.paths,
        "no-recursion": search.paths and not search.recursive,
        "reads-pipe": flow.input == "pipe",
        "shown": flow.output == "shown",
        "fallback": flow.fallback,
        "fixed": search.dialect == "fixed",
        "unknown": UNKNOWN in text,
        "odd-quotes": "\n" in text or "\\'" in search.written,
        "unquoted": BARE in quoting and search.paths,
        "shell-escape": ESCAPED in quoting or DOUBLE_ESCAPED in quoting,
        "glob": any(word.globs for word in (*search.patterns, *search.values)),
    }
    names = [
        "command",
        search.tool.name.replace(" ", "-"),
        *(option.name for option in search.options),
    ]
    marks = (
        mark for mark in re.findall(r"\\.|\W", text) if search.dialect != "fixed" or mark in "\"'$"
    )
    for mark in marks:
        names.append(mark)
        if len(mark) == 2 and mark[1] not in OPERATORS:
            names += [r"\letter" if mark[1].isalpha() else r"\other", mark[1]]
    return frozenset([*names, *filter(facts.get, facts)])


def _traits_of_a_call(search: Search) -> dict[str, object]:
    call, text = search.context.call, search.pattern
    return {
        "agent": True,
        "own-tool": call.tool,
        "cut": call.cut_at and search.flow.output == "shown",
        "hints": call.wants_hints,
        "filter": search.filters,
        "remnant": call.tool and re.search(r"[\"'],? | -", text),
        "words": re.search(r"[a-z)](?: |\\s|\.\*)", text),
        "skips-hidden": search.tool.name == "rg" and not search.has("--hidden"),
    }


class Case(NamedTuple):
    """One search to judge."""

    search: Search
    evidence: Evidence
    settings: Settings

    @property
    def patterns(self) -> list[Pattern]:
        """Each pattern that has any text."""
        words = (word for word in self.search.patterns if word.value)
        return [Pattern(*self, word, word.value, self.search.dialect) for word in words]

    @property
    def finds_nothing(self) -> bool:
        """Whether the search matches no line of the tree; without a tree, whether it found none."""
        found = self.evidence.finds_any(self.search.reading)
        return self.search.context.outcome.kind == "empty" if found is None else not found

    def fault(
        self, message: str, word: Word, edits: Iterable[Edit] = (), safe: bool = False, **more: Any
    ) -> Fault:
        """A fault at a word, repaired by edits of the search's text."""
        edits = tuple(edits) if self.search.form == "shell" else ()
        repairs = (Repair(edits=edits, safe=safe),) if edits else ()
        # Of an agent's own tool, only the pattern is in the search's text.
        span = None if self.search.form == "fields" else self.search.span_of(word)
        return Fault(message, span, repairs=repairs, subject=word.value, **more)


class Pattern(NamedTuple):
    """One pattern of a search. `text` is what the program receives."""

    search: Search
    evidence: Evidence
    settings: Settings
    word: Word
    text: str
    dialect: Dialect

    @property
    def tokens(self) -> Tokens:
        """As its dialect reads it."""
        return tokenize(self.text, self.dialect)

    @property
    def basic_name(self) -> str:
        """What to call the basic syntax of its program."""
        names = {
            "sed": "sed without -E",
            "expr": "expr",
            "find": "find's default syntax",
            "git log": "git log without -E",
        }
        return names.get(self.search.tool.name, "basic grep")

    def span(self, start: int, end: int) -> Span:
        """Where some of its characters lie in the file."""
        return self.search.text.span(self.word.spans[start][0], self.word.spans[end - 1][1])

    def written(self, at: int) -> str:
        """How a character is written in the shell: for an unknown one, its expansion."""
        return self.search.text.text[slice(*self.word.spans[at])]

    def respelled(self, text: str, dialect: Dialect | None = None) -> Reading:
        """The search with other text for this pattern."""
        patterns = (text if word is self.word else word.value for word in self.search.patterns)
        return Reading(tuple(patterns), dialect or self.dialect)

    def changed(self, changes: Sequence[Edit], flags: tuple[str, ...] = ()) -> Reading | None:
        """The search with some spans meaning what they were meant to, in Perl's syntax.

        All else keeps its meaning, in the other patterns too. It stays in its dialect, unless -F
        or -E alone says it better. -P is the last resort, as macOS and BusyBox lack it.
        """
        search, written = self.search, self.search.reading.patterns

        def spelled(target: Dialect) -> Reading | None:
            # Patterns from a file, or of unknown text, would change meaning with the dialect.
            may_switch = (
                target in search.tool.dialects and search.known and not search.has("--file")
            )
            if target != self.dialect and not may_switch:
                return None
            texts = [
                translate(word.value, self.dialect, target, changes if word is self.word else ())
                for word in search.patterns
            ]
            known = tuple(text for text in texts if text is not None)
            return Reading(known, target, flags) if len(known) == len(texts) else None

        own, fixed = spelled(self.dialect), spelled("fixed")
        if fixed and fixed.patterns == written:
            return fixed
        if own and self.dialect == "basic" and (extended := spelled("extended")):
            was, basic, other = (
                "".join(each).count("\\") for each in (written, own.patterns, extended.patterns)
            )
            if was < basic > other and not any(token.text == r"\|" for token in self.tokens):
                return extended
        return own or (None if search.form == "query" or search.lacks("-P") else spelled("perl"))

    def as_text(self, tokens: Tokens) -> list[Edit]:
        """The changes that make these operators text; all of it, if nothing else is a regex."""
        others = [token for token in self.tokens if token not in tokens]
        plain = all(t.kind in ("char", "any") or t.text in ("(", ")") for t in others)
        if plain and "\\" not in self.text and not {*deliberate(self.tokens)} & {*others}:
            return self.all_as_text
        return [as_text(token, self.dialect) for token in tokens]

    @property
    def all_as_text(self) -> list[Edit]:
        """The change that makes the pattern match its own text."""
        return [Edit(0, len(self.text), escape(self.text, "perl"))]

    def fault(
        self,
        message: str,
        at: Token | Edit | None,
        meant: Reading | Sequence[Edit] | None = None,
        **more: Any,
    ) -> Fault:
        """A fault at a token or a span. `meant` is the repair, as a reading or as changes."""
        reading = meant if isinstance(meant, Reading) or meant is None else self.changed(meant)
        more = {"repairs": (Repair(reading),) if reading else (), "subject": self.text} | more
        label = at.meaning if isinstance(at, Token) and at.kind != "unknown" else ""
        return Fault(message, at and self.span(at.start, at.end), label=label)._replace(**more)

    def compare(self, fault: Fault) -> Comparison | None:
        """How a fault's repair would change the lines that the search finds on this tree."""
        reading = fault.meant
        return reading and self.evidence.compare(reading)

    def also_matches(self, line: str, value: str = "") -> Witness | None:
        """A line as a witness, if the real program matches it when `value` is what is unknown."""
        reading = Reading((re.sub(f"{UNKNOWN}+", value or "x", self.text),), self.dialect)
        return Witness(line, matches=True) if self.evidence.matching(reading, [line]) else None

    @property
    def finds_nothing(self) -> bool:
        """Whether the search was run on the tree, and matched no line."""
        found = self.evidence.volume(self.search.reading)
        return found is not None and not found.lines
