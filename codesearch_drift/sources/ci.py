"""YAML that runs commands: GitHub Actions, GitLab CI and pre-commit."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import Any

import yaml

from codesearch_drift.excerpt import Excerpt
from codesearch_drift.shell.script import Skipped
from codesearch_drift.shell.surroundings import Surroundings
from codesearch_drift.shell.words import Unreadable
from codesearch_drift.shell.wrappers import SHELLS
from codesearch_drift.sources import yaml_tree
from codesearch_drift.sources.snippet import Snippet, mentions, runs_a_search
from codesearch_drift.sources.yaml_tree import string
from codesearch_drift.text import UNKNOWN

_SCRIPTS = ("run", "script", "before_script", "after_script")
_OTHER_SHELLS = r"pwsh|powershell|cmd|python|node|ruby|perl"
_TEMPLATE = r"(?s)\$\{\{.*?\}\}|\$\[\[.*?\]\]|\{\{ .*? \}\}|<< .*? >>"


def snippets(file: Excerpt) -> Iterator[Snippet | Skipped]:
    """Each scalar is read once, however many aliases point at it."""
    waiting: list[tuple[Any, str, dict[str, Any]]]
    try:
        waiting = [(node, "", {}) for node in yaml_tree.load(file.text)]
    except (yaml.YAMLError, Unreadable, UnicodeError) as error:
        if runs_a_search(file.text) or "pygrep" in file.text:
            mark = getattr(error, "problem_mark", None)
            at = min(mark.index if mark else 0, len(file.text) - 1)
            problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
            yield Skipped(
                file.starts[at], f"not readable as YAML: {problem}", "{{" not in file.text
            )
        return
    seen: set[tuple[int, bool]] = set()
    while waiting:
        node, key, step = waiting.pop()
        runs = key in (*_SCRIPTS, "entry")
        if (id(node), runs) in seen:
            continue
        seen.add((id(node), runs))
        if isinstance(node, dict):
            step = _step(node, step, key)
            waiting += [(value, name, step) for name, value in node.items()]
        elif isinstance(node, list):
            # GitLab runs the lines of a list in one shell, so a `cd` lasts.
            moves = any(re.search(r"\bcd\b", string(item)) for item in node)
            waiting += [(item, key, step | {"lost": True} if moves else step) for item in node]
        elif runs and (mentions(string(node)) or step.get("language") == "pygrep"):
            try:
                yield from _scalar(file, node, key, step) if string(node) else ()
            except Unreadable as error:
                yield Skipped(file.starts[node.start_mark.index], str(error))


def _step(node: dict[str, Any], outer: dict[str, Any], key: str) -> dict[str, Any]:
    """What holds for the scripts in a mapping, from it and from those around it."""
    defaults = node.get("defaults")
    run = defaults.get("run") if isinstance(defaults, dict) else None
    step = outer | {"args": node.get("args"), "input": key == "with"}
    for source in (run if isinstance(run, dict) else {}, node):
        for name in ("shell", "working-directory", "language", "pass_filenames"):
            if string(source.get(name)):
                step[name] = string(source[name])
    return step


def _scalar(file: Excerpt, node: Any, key: str, step: dict[str, Any]) -> Iterator[Snippet]:
    script = yaml_tree.excerpt(file, node)
    if key == "entry":
        arguments = step["args"] if isinstance(step["args"], list) else []
        if step.get("language") == "pygrep":
            yield Snippet(script, kind="pygrep", flags=tuple(map(string, arguments)))
        elif step.get("language") != "fail":
            words = [*_shlex(script), *(yaml_tree.excerpt(file, a) for a in arguments if string(a))]
            if (
                len(words) > 2
                and words[0].text.endswith(SHELLS)
                and re.fullmatch(r"-\w*c", words[1].text)
            ):
                yield Snippet(words[2].inside(partial(_requoted, file, words[2])))
                return
            fed = step.get("pass_filenames", "").lower() != "false"
            yield Snippet(Excerpt.as_words(words), Surroundings(fed=fed))
    elif re.match(_OTHER_SHELLS, shell := step.get("shell", "bash")):
        if runs_a_search(script.text):
            raise Unreadable(f"it runs in {shell.split()[0]}")
    elif not (step["input"] and re.search(r"\b(?:const|await) ", script.text)):
        folder = step.get("working-directory", ".")
        around = Surroundings(folder=None if "$" in folder or step.get("lost") else folder)
        yield Snippet(script.sub(_TEMPLATE, UNKNOWN), around)


def _requoted(file: Excerpt, word: Excerpt, new: str) -> str:
    """New text for inside an entry's word. A wrong guess at its quotes only costs the fix."""
    before = bisect_left(file.starts, word.starts[0])
    if file.text[before - 1 : before] == '"':
        return re.sub(r'["\\]', r"\\\g<0>", new)
    return new.replace("'", "'\\''")


def _shlex(entry: Excerpt) -> Iterator[Excerpt]:
    """pre-commit splits an entry into words itself; no shell reads it."""
    quoted = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
    for found in re.finditer(rf"(?s)(?:{quoted}|\S)+", entry.text):
        word = entry.slice(*found.span())
        pieces: list[tuple[int, int, str | None]] = []
        for part in re.finditer(rf"(?s){quoted}|.", word.text):
            start, end = part.span()
            if len(part[0]) > 1 and part[0][0] == '"':
                inner = re.finditer(r'(?s)\\["\\]|.', part[0][1:-1])
                pieces += [(start + 1 + c.start(), start + 1 + c.end(), c[0][-1]) for c in inner]
            elif len(part[0]) > 1:
                pieces.append((start + 1, end - (part[0][0] == "'"), None))
            else:
                pieces.append((start, end, None))
        yield word.assemble(pieces)
