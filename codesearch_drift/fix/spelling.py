"""Writing a repair in the search's own form, changing as little of its text as possible."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from codesearch_drift.core.text import UNKNOWN, Edit, edited
from codesearch_drift.hosts import query
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.finding import Fix
from codesearch_drift.model.search import Reading, Search
from codesearch_drift.regex.tokens import Dialect, tokenize
from codesearch_drift.shell import words
from codesearch_drift.shell.words import Word, in_double_quotes, quote
from codesearch_drift.tools import options
from codesearch_drift.tools.edits import add_flag, drop_option, drop_with_value, respell


def fix_for(search: Search, repair: Repair) -> Fix:
    """The corrected search. It has no edits where the text to change is somewhere else."""
    reading = repair.reading
    if search.form == "fields":
        from codesearch_drift.fix import agent_call

        return Fix(agent_call.spelled(search, repair))
    if reading is None:
        edits: Iterable[Edit | None] = [*repair.edits, *_argument_edits(search, repair)]
    elif search.context.environment.one_of_several:
        # The change would also apply to the other values.
        edits = [None]
    elif search.form == "pattern":
        edits = [Edit(search.patterns[0].start, search.patterns[0].end, reading.patterns[0])]
    elif (
        search.form == "query"
        and reading.dialect != "perl"
        and (search.is_query or not reading.flags)
    ):
        edits = [query.rewrite(search, reading)]
    elif search.form == "query":
        return Fix(f"rg {' '.join(reading.flags) or '-P'} -e {quote(reading.patterns[0])}")
    else:
        edits = [*_shell_edits(search, reading), *_argument_edits(search, repair)]
    made = (
        sorted(edit for edit in edits if edit is not None)
        if None not in (edits := [*edits])
        else []
    )
    if not made or any(_is_hosts_variable(search, edit) for edit in made):
        return Fix(_as_advice(search, reading))
    # An edit may lie beyond the search, in the rest of its statement.
    start, end = min(search.words[0].start, made[0].start), max(search.words[-1].end, made[-1].end)
    text = edited(
        search.text.text[start:end], (Edit(a - start, b - start, new) for a, b, new in made)
    )
    # An argument list in a program, or a regex that was read without its comments, is not edited.
    if search.context.in_source or search.tool.name == "pre-commit":
        return Fix(text.replace(UNKNOWN, "…"))
    return Fix(text, tuple(map(search.text.edit, made)), repair.safe)


def _as_advice(search: Search, reading: Reading | None) -> str:
    if reading is None:
        return "make the change where the variable is set"
    if search.tool.name == "find":
        return "add -regextype posix-extended, and write the pattern in that syntax"
    if search.tool.name == "=~":
        shown = reading.patterns[0].replace(UNKNOWN, "…")
        return f"put the pattern {quote(shown)} in a variable, and use that without quotes"
    flag = search.tool.dialects[reading.dialect] if reading.dialect != search.dialect else ""
    flags = "".join(f" with {each}" for each in (flag, *reading.flags) if each)
    changed = [
        new
        for new, old in zip(reading.patterns, search.reading.patterns, strict=False)
        if new != old
    ]
    shown = " ".join(quote(each.replace(UNKNOWN, "…")) for each in changed or reading.patterns)
    return f"use the pattern {shown}{flags}"


def _argument_edits(search: Search, repair: Repair) -> Iterator[Edit]:
    """The edits that give a command the options and the paths of a repair."""
    if repair.options is not None:
        yield from (drop_with_value(search, o) for o in search.options if o not in repair.options)
        new = (
            option.name + (f"={quote(option.value.value)}" if option.value else "")
            for option in repair.options
            if option not in search.options
        )
        yield Edit(search.program.end, search.program.end, "".join(f" {each}" for each in new))
    new_paths, old_paths = repair.paths or (), [word.value for word in search.paths]
    if new_paths and {*new_paths} < {*old_paths}:
        yield from (Edit(w.start, w.end, "") for w in search.paths if w.value not in new_paths)
        return
    for word, path in zip_longest(search.paths, new_paths) if new_paths else ():
        if word is None:
            yield Edit(search.words[-1].end, search.words[-1].end, f" {quote(path)}")
        elif path is None:
            yield Edit(word.start, word.end, "")
        elif path != word.value:
            yield respell(search, word, path)


def _shell_edits(search: Search, reading: Reading) -> Iterator[Edit | None]:
    yield from _dialect_edits(search, reading.dialect)
    yield from (add_flag(search, flag[1:]) for flag in reading.flags)
    for word, pattern in zip(search.patterns, reading.patterns, strict=True):
        if pattern != word.value:
            if search.tool.embeds:
                yield (
                    _within(word, pattern, search.tool.name == "=~")
                    if _fits_in(search, word, pattern)
                    else None
                )
                continue
            whole = respell(search, word, pattern)
            has_variable = {words.VARIABLE, words.BARE_VARIABLE} & {*word.quoting} or not word.known
            yield (
                _within(word, pattern)
                if has_variable or _is_hosts_variable(search, whole)
                else whole
            )


def _fits_in(search: Search, word: Word, pattern: str) -> bool:
    """Whether a regex that is part of a script brings no new character that could end it."""
    around = search.text.text[word.spans[0][0] - 1 : word.spans[0][0]]
    # A new group would renumber those that the script refers to.
    groups = {
        sum(t.kind == "open" for t in tokenize(text, search.dialect))
        for text in (word.value, pattern)
    }
    if search.has("--replace") and len(groups) > 1:
        return False
    if search.tool.name == "=~" and set(word.quoting) - {words.BARE, words.ESCAPED}:
        return False
    return search.tool.name != "find" and pattern.count(around) <= word.value.count(around)


def _is_hosts_variable(search: Search, edit: Edit) -> bool:
    """Whether an edit would overwrite a variable that the file has, and its shell never sees."""
    written = search.context.file.source.text[slice(*search.text.span(edit.start, edit.end))]
    decoded = search.text.text[edit.start : edit.end]
    return len(re.findall(r"\$[({]|\{\{", written)) > len(re.findall(r"\$[({]|\{\{", decoded))


def _within(word: Word, value: str, is_regex_test: bool = False) -> Edit | None:
    """Change only the part of a word that differs, if that lies within one pair of quotes."""
    old = word.value
    head = min(len(os.path.commonprefix([old, value])), len(old) - 1)
    room = min(len(old) - head - 1, len(value) - head)
    tail = min(len(os.path.commonprefix([old[::-1], value[::-1]])), room)
    part, new = word.part(head, len(old) - tail), value[head : len(value) - tail]
    start, end = part.spans[0][0], part.spans[-1][1]
    if set(part.quoting) == {words.SINGLE} and end - start == len(part.value):
        return Edit(start, end, new) if "'" not in new and new.isprintable() else None
    if (
        set(part.quoting) == {words.BARE}
        and word.start == word.spans[0][0]
        and end - start == len(part.value)
    ):
        # Only the regex after `=~` has operators outside quotes.
        return (
            Edit(start, end, new)
            if re.fullmatch(r"(?:[\w()|*+?^$\[\]:.{},-]|\\\W)*", new) and is_regex_test
            else None
        )
    in_one_pair = all(a[1] == b[0] for a, b in zip(part.spans, part.spans[1:], strict=False))
    if set(part.quoting) <= {words.DOUBLE, words.DOUBLE_ESCAPED} and in_one_pair:
        if old[head - 1 : head] not in ("\\", "$"):
            return Edit(start, end, in_double_quotes(new, whole=False))
    return None


def _dialect_edits(search: Search, dialect: Dialect) -> Iterator[Edit | None]:
    if dialect == search.dialect:
        return
    letter, name, chosen = (
        search.tool.dialects[dialect][1:],
        search.program,
        search.named(*options.DIALECTS),
    )
    if any(
        words.BARE_VARIABLE in word.quoting or words.VARIABLE in word.quoting
        for word in (name, *(o.spelled for o in chosen))
    ):
        yield None
    if letter == "G" and chosen:
        letter = ""
    if name.value.endswith(("egrep", "fgrep")):
        yield Edit(name.spans[-5][0], name.end, f"grep -{letter}" if letter else "grep")
        letter = ""
    for option in chosen:
        if letter and len(option.spelled.value) == 1 and option.spelled.quoting == words.BARE:
            yield Edit(*option.spelled.spans[0], letter)
            letter = ""
        else:
            yield drop_option(search, option)
    if letter:
        yield add_flag(search, letter)
