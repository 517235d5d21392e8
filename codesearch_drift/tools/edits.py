"""Small edits of a command that keep the rest of its text."""

from __future__ import annotations

import re

from codesearch_drift.core.text import Edit
from codesearch_drift.model.search import Option, Search
from codesearch_drift.shell.words import Word, quote
from codesearch_drift.tools import options


def respell(search: Search, word: Word, value: str) -> Edit:
    """Give a word, or the value attached to an option, another value in the same quotes."""
    text = search.text.text
    start = word.spans[0][0] if word.spans else word.start
    while start > word.start and text[start - 1] in "'\"$":
        start -= 1
    if re.search("['\"]", text[word.start : start]):
        # The quotes enclose the option's name too.
        start, value = word.start, re.sub("['\"]", "", text[word.start : start]) + value
    return Edit(start, word.end, quote(value, double=text[start : start + 1] == '"'))


def add_flag(search: Search, letter: str) -> Edit:
    """Add a letter to a bunch such as `-rn`, else as a word of its own."""
    after = search.words[search.words.index(search.program) + 1 :]
    if after and re.fullmatch(r"-[A-Za-z]+", after[0].unquoted()):
        specs = [options.find(search.tool, "-" + each) for each in after[0].value[1:]]
        if all(spec and not spec.takes for spec in specs):
            return Edit(after[0].end, after[0].end, letter)
    return Edit(search.program.end, search.program.end, f" -{letter}")


def drop_option(search: Search, option: Option) -> Edit:
    """Remove an option's name or letter, and its word if nothing else is in it."""
    word, whole = option.spelled, search.whole(option.spelled)
    if len(whole.value) > 2 and not whole.value.startswith("--"):
        return Edit(*word.spans[0], "")
    return _drop_words(search, word.start, word.end)


def drop_with_value(search: Search, option: Option) -> Edit:
    """Remove an option together with its value."""
    if not option.value:
        return drop_option(search, option)
    word = option.spelled
    # Other letters stand before it, as in `-nt py`.
    if search.whole(word).value[1] not in ("-", word.value):
        return Edit(word.spans[0][0], option.value.end, "")
    return _drop_words(search, word.start, option.value.end)


def _drop_words(search: Search, start: int, end: int) -> Edit:
    blank = re.search(r"[ \t]*\Z", search.text.text[max(start - 20, 0) : start])
    return Edit(start - len(blank[0] if blank else ""), end, "")
