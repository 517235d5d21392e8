"""Searches that Python, JavaScript, TypeScript and Go start. The source is parsed, never run."""

from __future__ import annotations

import re

from tree_sitter import Node

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.text import UNKNOWN, Unread
from codesearch_drift.hosts.snippet import Snippet, Snippets
from codesearch_drift.hosts.source import arguments
from codesearch_drift.hosts.source.program import CALLS, LISTS, STRINGS, Program
from codesearch_drift.model.context import Context
from codesearch_drift.shell.flow import Flow
from codesearch_drift.shell.words import Unreadable
from codesearch_drift.shell.wrappers import SHELLS

_IN_A_STRING = (
    r"""(?:["'`|;&(\n][ \t]*|\\n|/bin/|\bgit |xargs )(?:[ef]?grep|rg)(?:["'`]| +\S)"""
    r"|\b(?:rg|grep|ripgrep)_?(?i:path|bin|cmd|exe)"
)
_PROGRAM = r"(?:.*/)?(?:[ef]?grep|rg|git)"
# A variable or a call that holds where the program is, as `rgPath` and `which("rg")` do.
_LOCATION = (
    r"(?i)(?:.*[._])?(rg|grep|ripgrep)_?(?:path|bin|binary|cmd|exe)\w*(?:\(\))?"
    r"""|.*(?:which|lookpath)\(["'](rg|grep)["']\)"""
)
_STARTS_PROGRAMS = r"(?i)run|exec|spawn|popen|call\b|check_|command|system|output|shell|\bsh\b|cmd"
_ALWAYS_A_SHELL = (
    r"(?:\bos\.(?:system|popen)|get(?:status)?output|create_subprocess_shell"
    r"|\bexec(?:Sync|Async|Promise)?)\Z"
)
_TEST_NAME = r"(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$|__tests__/"
_MAX_LINE = 20_000


def read(file: MappedText, context: Context) -> Snippets:
    """Only text that reaches a call which starts a program counts as a command."""
    yield Unread(0, "", end=len(context.file.source.text))
    offsets = [found.end() - 1 for found in re.finditer(_IN_A_STRING, file.text)]
    # A bundle is generated from sources that are read by themselves.
    if not offsets or max(map(len, file.text.split("\n"))) > _MAX_LINE:
        return
    program = Program(file, context.file.path)
    in_test = context.in_test or bool(re.search(_TEST_NAME, context.file.path))
    context = context._replace(start_folders=(), in_source=True, in_test=in_test)
    context = context.starting(folder=None, flow=Flow("inherited", output="captured"))
    scopes = {scope.id: scope for scope in (program.scope(program.node_at(at)) for at in offsets)}
    # As in `from subprocess import run as r`.
    aliases = {new: old for old, new in re.findall(r"\b(\w+) as (\w+)", file.text)}
    calls = {call.id: call for scope in scopes.values() for call in program.within(scope, CALLS)}
    for call in calls.values():
        callee = program.callee(call)[-40:]
        if not (callee == "$" or re.search(_STARTS_PROGRAMS, aliases.get(callee, callee))):
            continue
        try:
            yield from _started_by(program, call, context)
        except Unreadable as error:
            yield Unread(program.start(call), str(error))


def _started_by(program: Program, call: Node, context: Context) -> Snippets:
    given, template = program.arguments(call), call.child_by_field_name("arguments")
    if template and template.type == "template_string":
        # As zx, execa and Bun run it.
        yield from _as_script(program, template, context)
        return
    if program.callee(call).endswith("Context"):
        given = given[1:]
    if not given:
        return
    first = program.resolved(given[0])
    by_shell = re.search(_ALWAYS_A_SHELL, program.callee(call)) or re.search(
        r"\bshell\s*[=:]\s*[Tt]rue", program.source(call)
    )
    if first.type in STRINGS and by_shell and " " in program.source(first):
        yield from _as_script(program, first, context)
        return
    items = arguments.flattened(program, given[0])
    if first.type not in LISTS and len(items) == 1:
        rest = given[1:]
        # Node's functions take the arguments as one list.
        takes_a_list = re.search(r"(?:spawn|execFile|execa)(?:Sync|Async)?\Z", program.callee(call))
        if takes_a_list and rest and program.language not in ("python", "go"):
            yield from _as_words(
                program, [*items, *arguments.flattened(program, rest[0], many=True)], context
            )
            return
        # `spawn(program, list, options)`, or the arguments one by one.
        is_list = rest and program.language != "go" and arguments.is_list(program, rest[0])
        rest = (
            rest[:1]
            if is_list
            else [each for each in rest if each.type not in ("object", "keyword_argument")]
        )
        items += [item for each in rest for item in arguments.flattened(program, each)]
    yield from _as_words(program, items, context)


def _as_script(program: Program, string: Node, context: Context) -> Snippets:
    text, unknown = program.decoded(string)
    if re.search(r"\b(?:[ef]?grep|rg) ", text.text):
        given = frozenset(
            program.start(each.parent or each) for each in unknown if program.is_parameter(each)
        )
        yield Snippet(
            text, context._replace(parameters=given).starting(flow=Flow(output="captured"))
        )


def _as_words(program: Program, items: list[arguments.Item], context: Context) -> Snippets:
    if len(items) < 2:
        return
    name = program.constant(items[0].node) or _located(program, items[0].node)
    if (
        name.rpartition("/")[2] in SHELLS
        and len(items) > 2
        and program.constant(items[1].node) == "-c"
    ):
        if (script := program.resolved(items[2].node)).type in STRINGS:
            yield from _as_script(program, script, context)
        return
    if not re.fullmatch(_PROGRAM, name) or (
        name.endswith("git") and not any(program.constant(each.node) == "grep" for each in items)
    ):
        return
    if (
        re.search(r"\.Args\b", program.source(program.scope(items[0].node)))
        and program.language == "go"
    ):
        raise Unreadable("its arguments are changed in a way that is not followed")
    pieces: list[MappedText] = [_standing_for(program, items[0].node, name)]
    values: dict[str, str] = {}
    parameters = set()
    for node, many in items[1:]:
        if node.type in STRINGS:
            text, unknown = program.decoded(node)
            parameters |= {
                program.start(each.parent or each) for each in unknown if program.is_parameter(each)
            }
            if text.text:
                pieces.append(MappedText.as_words([text]))
            continue
        variable = re.sub(r"\W+", "_", program.source(node)).strip("_0123456789")[-30:] or "value"
        values |= (
            {variable: value} if (value := program.constant(node)) and UNKNOWN not in value else {}
        )
        parameters |= {program.start(node)} if program.is_parameter(node) and not many else set()
        pieces.append(_standing_for(program, node, f"${variable}" if many else f'"${variable}"'))
    context = context._replace(parameters=frozenset(parameters)).starting(lookup=values.get)
    yield Snippet(MappedText.joined(pieces), context)


def _located(program: Program, node: Node) -> str:
    texts = (program.source(node), program.source(program.resolved(node)))
    found = next(filter(None, (re.fullmatch(_LOCATION, text) for text in texts)), None)
    return (found[1] or found[2]).lower().replace("ripgrep", "rg") if found else ""


def _standing_for(program: Program, node: Node, text: str) -> MappedText:
    return program.file.assemble([(node.start_byte, node.end_byte, f"{text} ")])
