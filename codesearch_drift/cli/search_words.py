"""Sorting the words after `search` into queries, paths and ripgrep's short options.

click cannot: it would take the letters of a query such as `-E a|b f:src` for options.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from codesearch_drift.core.errors import CheckError
from codesearch_drift.hosts.query_line import quote
from codesearch_drift.model.search import Option
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import options, rg

# These go with the query that follows them; after the last query, with every one.
_OF_A_QUERY = {
    "--fixed-strings": "-F",
    "--ignore-case": "-i",
    "--word-regexp": "-w",
    "--line-regexp": "-x",
    "--smart-case": "-S",
    "--multiline": "-U",
}
_DECLARATIONS = ("-E", "--regex", "--literal")
_MODES = {"--files-with-matches": "files_with_matches", "--count": "count"}
# What these ask for is always so.
_NEEDLESS = ("--line-number", "--with-filename", "--no-heading", "--case-sensitive")


class SearchWords:
    """`queries` are query-file lines, and `fields` those of a `Request`."""

    def __init__(self, words: Sequence[str], root: str) -> None:
        self.queries: list[str] = []
        self.fields: dict[str, Any] = {"path": (), "glob": ()}
        self._flags: list[str] = []
        rest = iter(words)
        for word in rest:
            if word in _DECLARATIONS:
                self._flags.append(word)
            elif given := _options(word, rest):
                for option in given:
                    self._take(option, word)
            elif (
                self.queries
                and not {*self._flags} & {"-F", *_DECLARATIONS}
                and _is_path(word, root)
            ):
                self.fields["path"] += (word,)
            else:
                self._add(word)
        self.queries = [" ".join([*self._flags, query]) for query in self.queries]

    def _add(self, query: str) -> None:
        self.queries.append(" ".join([*self._flags, query]))
        self._flags = []

    def _take(self, option: Option, word: str) -> None:
        name, value = option.name, option.value.value if option.value else ""
        if name in _OF_A_QUERY:
            self._flags.append(_OF_A_QUERY[name])
        elif name == "--regexp":
            self._add(f"-e {quote(value)}")
        elif name in _MODES:
            self.fields["output_mode"] = _MODES[name]
        elif name == "--glob":
            self.fields["glob"] += (value,)
        elif name == "--type":
            if "file_type" in self.fields:
                raise CheckError("only one file type can be given; for more, use -g '*.{ts,py}'")
            self.fields["file_type"] = value
        elif name == "--context" and re.fullmatch("[0-9]{1,9}", value):
            self.fields["context_lines"] = int(value)
        elif name not in _NEEDLESS:
            raise CheckError(
                f"`{word}` is an option of ripgrep that cannot be used so here (see --help); "
                f"to search for that text, write -e {word}"
            )


def _options(word: str, rest: Iterator[str]) -> list[Option]:
    """A word as ripgrep's options, with the value that follows it. None for a query."""
    if not re.fullmatch(r"-[A-Za-z]\S*|--[a-z-]+(?:=.*)?", word):
        return []
    found = options.Arguments(rg.TOOL, [Word.given(word)])
    if [misuse.kind for misuse in found.misuses] == ["no value"]:
        if (value := next(rest, None)) is None:
            raise CheckError(f"`{word}` needs a value")
        found = options.Arguments(rg.TOOL, [Word.given(word), Word.given(value)])
    return [] if found.misuses else found.options


def _is_path(word: str, root: str) -> bool:
    looks_so = re.fullmatch(r"\./\S+|[\w.-][\w./-]*/", word) or (
        re.fullmatch(r"[\w./-]+/[\w.-]+", word)
        and os.path.isdir(os.path.join(root, os.path.dirname(word)))
    )
    return bool(word) and (os.path.exists(os.path.join(root, word)) or bool(looks_so))
