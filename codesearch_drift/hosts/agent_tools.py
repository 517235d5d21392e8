"""The agents' own search tools: their arguments as ripgrep's options, and back again.

Two options here are not ripgrep's: `--limit` and `--offset` count the entries of a result.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.hosts.snippet import without_shell
from codesearch_drift.model.context import Context
from codesearch_drift.model.search import Option, Search
from codesearch_drift.regex.tokens import Dialect
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import rg

Fields = Mapping[str, Any]


class Switch(NamedTuple):
    """The argument that sets an option: its value for on, for off, and when it is left out."""

    field: str
    on: object = True
    off: object = False
    default: object = False

    def is_on(self, fields: Fields) -> bool:
        """Whether a call sets the option."""
        value = fields.get(self.field)
        return (self.default if value is None else value) == self.on


class AgentTool(NamedTuple):
    """The names of a tool's arguments, and what it always passes to ripgrep."""

    pattern: str
    paths: tuple[str, ...]
    values: Mapping[str, str]
    switches: Mapping[str, Switch]
    always: str = ""
    # Several globs in one string are parted by spaces, and by commas outside braces.
    splits_globs: bool = False
    lists_globs: bool = False
    # It takes Perl's engine for a pattern that needs it.
    knows_perl: bool = False
    default_limit: int = 0
    # What the rules must know of it: the fields of `CallFacts` that hold.
    facts: tuple[str, ...] = ()
    # How it takes the value of an option, where ripgrep is given another.
    passes_on: Mapping[str, Callable[[str], str]] = {}


def _vs_code_glob(glob: str) -> str:
    """It may start anywhere, and a folder's name selects its files."""
    name = glob.removeprefix("**/").rstrip("/")
    return f"**/{name}" if re.search(r"[*.][^/]*$", name) else f"**/{name}/**"


def _modes(default: str) -> dict[str, Switch]:
    return {
        "--files-with-matches": Switch("output_mode", "files_with_matches", "content", default),
        "--count": Switch("output_mode", "count", "content", default),
        "--multiline": Switch("multiline"),
    }


_CLAUDE = AgentTool(
    "pattern",
    # Cursor's tool of the same name has the second.
    ("path", "file_path"),
    {"--glob": "glob", "--type": "type", "--offset": "offset", "--limit": "head_limit"},
    {"--ignore-case": Switch("-i"), **_modes("files_with_matches")},
    "--hidden --glob=!.{git,svn,hg,bzr,jj,sl} --max-columns=500 --multiline-dotall --no-config",
    splits_globs=True,
    default_limit=250,
    facts=("runs_in_path",),
)
_COPILOT = AgentTool(
    "pattern",
    ("paths", "path"),
    {"--glob": "glob", "--type": "type", "--max-count": "head_limit"},
    {"--ignore-case": Switch("-i"), **_modes("files_with_matches")},
    "--hidden --glob=!.git",
    # It sums up a longer result.
    default_limit=1,
    passes_on={"--type": lambda name: {"tsx": "ts", "jsx": "js"}.get(name, name)},
)
_GEMINI = AgentTool(
    "pattern",
    ("dir_path", "path"),
    {"--glob": "include_pattern", "--limit": "total_max_matches"}
    | {"--max-count": "max_matches_per_file"},
    {
        "--ignore-case": Switch("case_sensitive", on=False, off=True),
        "--fixed-strings": Switch("fixed_strings"),
        "--no-ignore": Switch("no_ignore"),
        "--files-with-matches": Switch("names_only"),
    },
    "--glob=!*.{log,tmp} --glob=!{node_modules,bower_components,dist,build,coverage,__pycache__}/"
    " --no-config",
    default_limit=100,
    facts=("skips_ignored",),
)
_VS_CODE = AgentTool(
    "query",
    (),
    {"--glob": "includePattern"},
    {
        "--fixed-strings": Switch("isRegexp", on=False, off=True, default=True),
        "--no-ignore": Switch("includeIgnoredFiles"),
    },
    "--hidden --glob=!.git --ignore-case --crlf --no-config",
    knows_perl=True,
    default_limit=20,
    facts=("retries",),
    passes_on={"--glob": _vs_code_glob},
)
_ANTIGRAVITY = AgentTool(
    "Query",
    ("SearchPath",),
    {"--glob": "Includes"},
    {
        "--fixed-strings": Switch("IsRegex", on=False, off=True),
        "--ignore-case": Switch("CaseInsensitive"),
    },
    # Whether it reads hidden files is not known. Assuming so blames nothing on them.
    "--hidden --glob=!.git --no-config",
    lists_globs=True,
    default_limit=50,
)
_SEARCH_TEXT = AgentTool(
    "pattern",
    ("path",),
    {"--glob": "glob", "--type": "file_type", "--offset": "offset", "--limit": "max_results"},
    {
        "--ignore-case": Switch("case_sensitive", on=False, off=True, default=True),
        "--fixed-strings": Switch("regex", on=False, off=True),
        "--hidden": Switch("hidden"),
        # Only the `search` command has this one.
        "--word-regexp": Switch("word_regexp"),
        **_modes("content"),
    },
    "--multiline-dotall --no-config",
    splits_globs=True,
    default_limit=100,
    facts=("skips_ignored",),
)
_BY_NAME = {
    "Grep": [_CLAUDE],
    "grep": [_COPILOT],
    "rg": [_COPILOT],
    "grep_search": [_GEMINI, _VS_CODE, _ANTIGRAVITY],
    "search_file_content": [_GEMINI._replace(values={"--glob": "include"})],
    "search": [_SEARCH_TEXT],
}


def find(name: str, fields: Fields) -> AgentTool | None:
    """The search tool that a call is for. Three hosts use one name."""
    named = _BY_NAME.get("search" if name.endswith("search_text") else name, [])
    return next((tool for tool in named if tool.pattern in fields), None)


def read(tool: AgentTool, name: str, fields: Fields, pattern: str, context: Context) -> Search:
    """The search for one of a call's patterns."""
    call = context.call._replace(
        tool=name,
        fields=fields,
        runs_in_path="runs_in_path" in tool.facts,
        retries="retries" in tool.facts,
        skips_ignored="skips_ignored" in tool.facts and not fields.get("no_ignore"),
        has_unknown_filter=context.call.has_unknown_filter or bool(fields.get("exclude_pattern")),
    )
    given = [*_options(tool, fields)]
    # Gemini CLI's `no_ignore` lifts its own exclusions too.
    always = "--no-config" if fields.get("no_ignore") else tool.always
    if tool.default_limit and not any(option.name == "--limit" for option in given):
        always += f" --limit={tool.default_limit}"
    implied = [(*each.split("=", 1), None)[:2] for each in always.split()]
    context = context._replace(call=call).starting(shell="sh")
    search = without_shell(rg.TOOL, MappedText.whole(pattern), context, implied)  # type: ignore[arg-type]
    paths = next((_texts(fields[each]) for each in tool.paths if fields.get(each)), [])
    return search._replace(
        form="fields",
        dialect=_dialect(tool, fields, pattern),
        options=(*(o for o in given if o.name != "--fixed-strings"), *search.options),
        paths=tuple(Word.given(path)._replace(start=0, end=0) for path in paths),
    )


def _texts(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(each) for each in values if type(each) in (str, int) and each != ""]


def split_globs(text: str) -> list[str]:
    """The globs in a string such as `*.py,*.{ts,tsx} !dist`."""
    return re.findall(r"(?:\{[^{}]*\}|[^\s,])+", text)


def _options(tool: AgentTool, fields: Fields) -> Iterator[Option]:
    for option, field in tool.values.items():
        values = _texts(fields.get(field))
        if option == "--glob" and tool.splits_globs:
            values = [glob for each in values for glob in split_globs(each)]
        yield from (Option.of(option, tool.passes_on.get(option, str)(each)) for each in values)
    yield from (Option.of(name) for name, switch in tool.switches.items() if switch.is_on(fields))


def _dialect(tool: AgentTool, fields: Fields, pattern: str) -> Dialect:
    if (switch := tool.switches.get("--fixed-strings")) and switch.is_on(fields):
        return "fixed"
    return "perl" if tool.knows_perl and re.search(r"\(\?<?[=!]|\\[1-9]", pattern) else "rust"
