"""The MCP server: three tools, each thin over the search and the notes."""

import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote, urlsplit

from anyio import to_thread
from mcp.server.mcpserver import Context, ListRoots, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult, Tool, ToolAnnotations
from pydantic import Field, PlainValidator, TypeAdapter

from codesearch_drift import __version__
from codesearch_drift.agents.instructions import INSTRUCTIONS
from codesearch_drift.core import process
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import repository_top
from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import clip, printable
from codesearch_drift.hosts.agent_tools import split_globs
from codesearch_drift.notes import book, listing
from codesearch_drift.search import answers, reply
from codesearch_drift.search.request import (
    DEFAULT_RESULTS,
    MAX_PATTERNS,
    OutputMode,
    Request,
    query,
)

T = TypeVar("T")

_SEARCH = """Search the text of this project's files. Patterns are literal unless regex is true.

Send all the patterns that you need in ONE call, as a list of up to {limit}: together they cost
about as much as one. Each gets its true total and its lines as path:line:text. If not all fit,
definitions and source come first, and the other files are listed with their counts. If there are
none, you are told the likely cause and the call to make. Hidden files and ignored folders, such as
node_modules, are searched if path names them."""
_REMEMBER = """Keep a finding about this project, with the evidence that proves it.

It is handed back by recall only while that evidence still holds. A claim without evidence is
refused."""
_RECALL = """Look up what earlier searches established, before searching anew.

Each note's evidence is checked first, and its present places are given, so start there."""
_QUERIES = "Queries, such as `-F 'def load(' f:src`; expect:0 proves absence"
_MAX_ERROR = 2000
_NOTES_PER_CALL = 20
# What the hosts' own search tools call some of our arguments.
_OUR_NAME = {"-i": "case_sensitive", "type": "file_type", "head_limit": "max_results"}
_OUR_NAME |= dict.fromkeys(["-A", "-B", "-C", "context"], "context_lines") | {"query": "pattern"}


# One string or several. Declared as `str`, or the SDK would parse a pattern like `[0]` as JSON.
_Texts = Annotated[
    str,
    PlainValidator(
        TypeAdapter(str | list[str]).validate_python, json_schema_input_type=str | list[str]
    ),
]


def _listed(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


def _given(texts: str | list[str]) -> list[str]:
    return [text for text in _listed(texts) if text]


def _globs(texts: str | list[str], top: str) -> list[str]:
    """One text may hold several, unless it starts with a real name that has a space."""
    found = []
    for text in _given(texts):
        start = re.split(r"/[^/]*[*?{]", text.lstrip("!"))[0]
        found += (
            [text]
            if os.path.exists(os.path.join(top, start)) and " " in start
            else split_globs(text)
        )
    return found


class _Server(MCPServer):
    """The SDK drops an unknown argument in silence, which would answer another question."""

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema["additionalProperties"] = False
        return tools

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = [*tool.input_schema["properties"]]
            for unknown in (each for each in arguments if tool.name == name and each not in known):
                near = get_close_matches(_OUR_NAME.get(unknown, unknown), known, 1)
                hint = f" (did you mean `{near[0]}`?)" if near else ""
                shown = clip(printable(unknown), 100)
                raise ToolError(f"unknown argument `{shown}`{hint}; there are {', '.join(known)}")
        return await super().call_tool(name, arguments, context)


async def _in_thread(work: Callable[[], T]) -> T:
    """If the call is cancelled, the programs that it started are stopped."""
    process.group.set(programs := process.Group())
    try:
        return await to_thread.run_sync(work, abandon_on_cancel=True)
    except (CheckError, OSError) as error:
        # The SDK hides the message of any other exception.
        raise ToolError(clip(printable(str(error)), _MAX_ERROR)) from error
    finally:
        programs.stop()


def build(root: str | None, settings_for: Callable[[str], Settings]) -> MCPServer:
    """A server for one root. Without one, the client is asked; else it is the working directory."""
    server = _Server(
        "codesearch-drift", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    adds = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
    limit = min(settings_for(root or ".").max_patterns, MAX_PATTERNS)

    def ask_for_roots(context: Context) -> ListRootsResult | ListRoots:
        can_tell = context.client_capabilities and context.client_capabilities.roots is not None
        return ListRoots() if can_tell and not root else ListRootsResult(roots=[])

    def project(told: Annotated[ListRootsResult, Resolve(ask_for_roots)]) -> str:
        folders = (unquote(urlsplit(str(each.uri)).path) for each in told.roots)
        folder = next(filter(os.path.isdir, folders), os.getcwd())
        return root or repository_top(folder) or folder

    @server.tool(
        description=_SEARCH.format(limit=limit), annotations=reads, structured_output=False
    )
    async def search_text(
        top: Annotated[str, Resolve(project)],
        pattern: Annotated[_Texts, Field(description="One pattern, or a list of them")],
        path: Annotated[_Texts, Field(description="Folders or files under the root")] = "",
        glob: Annotated[_Texts, Field(description="Only these files, as in *.{ts,tsx}")] = "",
        exclude: Annotated[_Texts, Field(description="Globs or folders to leave out")] = "",
        file_type: Annotated[str, Field(description="A ripgrep type, such as py or ts")] = "",
        regex: Annotated[bool, Field(description="Read the patterns as ripgrep regexes")] = False,
        case_sensitive: bool = True,
        multiline: Annotated[bool, Field(description="A match, and `.`, may span lines")] = False,
        hidden: Annotated[bool, Field(description="Search hidden files too")] = False,
        output_mode: OutputMode = "content",
        context_lines: int = 0,
        max_results: Annotated[
            int, Field(description="Lines, or files, for each pattern")
        ] = DEFAULT_RESULTS,
        offset: Annotated[int, Field(description="Results to skip, for the next page")] = 0,
        expect: Annotated[
            int | None, Field(description="About how many lines, if you know", ge=0)
        ] = None,
    ) -> str:
        globs = [*_globs(glob, top), *(f"!{each.lstrip('!')}" for each in _globs(exclude, top))]
        request = Request(
            "search_text",
            top,
            path=(*_given(path),),
            glob=(*globs,),
            file_type=file_type,
            hidden=hidden,
            output_mode=output_mode,
            context_lines=context_lines,
            max_results=max_results,
            offset=offset,
        )
        queries = [
            query(
                each, regex=regex, case_sensitive=case_sensitive, multiline=multiline, expect=expect
            )
            for each in _listed(pattern)
        ]
        found = await _in_thread(lambda: answers.answer(request, queries, settings_for(top)))
        if all(answer.error for answer in found):
            raise ToolError(reply.text(found, request))
        return reply.text(found, request)

    @server.tool(description=_REMEMBER, annotations=adds, structured_output=False)
    async def remember(
        top: Annotated[str, Resolve(project)],
        claim: str,
        search: Annotated[_Texts, Field(description=_QUERIES)] = "",
        lines: Annotated[_Texts, Field(description="Places, as PATH:A-B")] = "",
        confidence: Annotated[float, Field(ge=0, le=1)] = book.DEFAULT_CONFIDENCE,
    ) -> str:
        evidence = _given(search), _given(lines)
        number = await _in_thread(
            lambda: book.add(top, claim, *evidence, confidence, settings_for(top), by="agent")
        )
        return f"Kept as note {number}."

    @server.tool(description=_RECALL, annotations=reads, structured_output=False)
    async def recall(
        top: Annotated[str, Resolve(project)],
        words: Annotated[str, Field(description="Words of the claim; none for the newest")] = "",
        stale: Annotated[bool, Field(description="List the withheld notes instead")] = False,
    ) -> str:
        found = await _in_thread(
            lambda: book.find(top, words, settings_for(top), limit=_NOTES_PER_CALL, stale=stale)
        )
        return listing.text(found, stale=stale, bounded=True)

    return server
