"""Markdown: code blocks and inline code."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.script import Skipped
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.sources import prose
from codesearch_drift.sources.snippet import Nested, Snippet, mentions, runs_a_search
from codesearch_drift.text import UNKNOWN

_SHELLS = ("sh", "bash", "zsh", "shell", "shellscript", "shell-script", "ksh")
_SESSIONS = ("console", "shell-session", "shellsession", "sh-session", "terminal")
_PLAIN = ("", "text", "txt", "plaintext")
_PASTED = r"(?m)^[ \t>]*(/codesearch +\S.*)"
_PROMPTED = r"(?m)^[ \t]*[$%❯] +((?:.*[\\|]\n)*.*)"
# In a block of unknown language, a line counts only if it is plainly a command.
_PLAINLY_A_SEARCH = (
    r"(?m)^[ \t]*((?:[a-z!][^\n]*?(?:\| *|\$\(|-exec |xargs (?:-\S+ )*|&& |; )|if !? ?|! )?"
    r"(?:git )?(?:[ef]?grep|rg) +[-'\"](?:.*[\\|]\n)*.*)"
)
_INLINE = r"(?s)\\.|(`++)((?:(?!\n[ \t]*\n).)+?)(?<!`)\1(?!`)|`++"
_CELL_END = r"(?<!\\)\|"
_MAX_LABEL = 80
_MAX_PARAGRAPH = 20_000


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "html_block"])


def snippets(file: Excerpt) -> Iterator[Snippet | Skipped | Nested]:
    """The code in a document, with what its words say of it."""
    lines = [0, *(end.end() for end in re.finditer("\n", file.text)), len(file.text)]
    in_row, paragraph = False, ""
    for token in _parser().parse(file.text):
        in_row = token.type == "tr_open" or (in_row and token.type != "tr_close")
        if not token.map:
            continue
        first, last = token.map
        if token.type in ("fence", "code_block") and mentions(token.content):
            block = _block(file, lines[first + (token.type == "fence") :], token.content)
            lead = file.text[lines[max(first - 2, 0)] : lines[first]].strip().rpartition("\n")[2]
            wrong = len(lead) < _MAX_LABEL and prose.labels_a_mistake(lead)
            specimen = prose.shows_a_fault(paragraph)
            for found in _code(block, re.split(r"[\s,{]", token.info.strip().lower())[0]):
                if isinstance(found, Skipped):
                    yield found
                else:
                    yield found._replace(quoted=wrong, exhibited=found.exhibited or specimen)
        elif token.type == "tr_open" or (token.type == "inline" and not in_row):
            start, end = lines[first], lines[min(last, len(lines) - 1)]
            if mentions(file.text, start, end):
                yield from _inline(file.slice(start, end), in_table=in_row)
        if token.content:
            paragraph = token.content if token.type == "inline" else ""


def _block(file: Excerpt, lines: Sequence[int], content: str) -> Excerpt:
    """Each line of a block is the end of a line of the file, after any indent or `>`."""
    pieces: list[tuple[int, int, str | None]] = []
    for at, line in enumerate(content.removesuffix("\n").split("\n")[: len(lines) - 1]):
        start, end = lines[at], lines[at + 1]
        text_end = end - file.text.endswith("\n", start, end)
        kept = line if file.text.endswith(line, start, text_end) else line.lstrip()
        pieces.append((max(text_end - len(kept), start), end, None))
    return file.assemble(pieces)


def _code(block: Excerpt, language: str) -> Iterator[Snippet | Nested | Skipped]:
    if language not in (*_SHELLS, *_SESSIONS, *_PLAIN):
        yield Nested(language, block)
        return
    for pasted in re.finditer(_PASTED, block.text):
        yield Snippet(block.slice(*pasted.span(1)), kind="pasted")
    block = block.sub(r"\$?\{\{[^{}\n]*\}\}", UNKNOWN)
    around = Surroundings(shell="zsh" if language == "zsh" else "sh")
    prompted = list(re.finditer(_PROMPTED, block.text))
    if language in _SHELLS and not prompted:
        yield Snippet(block, around)
        return
    if re.match(r"\s*#!.*sh\b", block.text):
        yield Snippet(block, around)
        return
    for line in prompted or re.finditer(_PLAINLY_A_SEARCH, block.text):
        if runs_a_search(line[1]) and prose.commented_as_wrong(block.text, line.start(1)):
            yield Skipped(block.starts[line.start(1)], "it is shown as a mistake")
            continue
        ran = language in _PLAIN and prose.output_follows(block.text, line.end())
        yield Snippet(block.slice(*line.span(1)).sub(r"(?<=\n)> ", ""), around, exhibited=ran)


def _inline(text: Excerpt, *, in_table: bool) -> Iterator[Snippet | Skipped]:
    if len(text.text) > _MAX_PARAGRAPH and text.text.count("`") > _MAX_PARAGRAPH // 10:
        yield Skipped(text.starts[0], f"the paragraph is over {_MAX_PARAGRAPH:,} characters long")
        return
    for span in re.finditer(_INLINE, text.text):
        if span[1] and mentions(span[2]) and " " in span[2].strip():
            code = text.slice(*span.span(2)).sub(r"\n[ \t>]*", " ").sub(r"\A\s*(?:\$ )?|\s+\Z", "")
            if in_table:
                code = code.sub(r"\\\|", "|").inside(lambda new: new.replace("|", r"\|"))
            before = text.text[max(span.start() - prose.NEARBY, 0) : span.start()]
            after = text.text[span.end() : span.end() + prose.NEARBY]
            if prose.warned_against(before):
                if runs_a_search(code.text):
                    yield Skipped(code.starts[0], "it is shown as a mistake")
                continue
            pasted = code.text.startswith("/codesearch ")
            logged = in_table and prose.row_discusses(before, after)
            if in_table:
                before, after = re.split(_CELL_END, before)[-1], re.split(_CELL_END, after)[0]
            ran = prose.states_a_result(before, after)
            kind: Literal["pasted", "shell"] = "pasted" if pasted else "shell"
            quoted = logged or prose.discussed(before, after)
            yield Snippet(code, kind=kind, in_table=in_table, quoted=quoted, exhibited=ran)
