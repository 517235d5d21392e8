"""What a script does with a command's output and status, beyond its own statement."""

from __future__ import annotations

import re

from tree_sitter import Node

from codesearch_drift.shell.flow import Flow
from codesearch_drift.shell.pipelines import Statement, statement_of
from codesearch_drift.shell.script import Script
from codesearch_drift.shell.syntax import branches_of

_REACH = 1500
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")
_CLAUSES = ("elif_clause", "else_clause", "case_item")


def holder(flow: Flow) -> Node | None:
    """The assignment, test or command that the output is substituted into."""
    kinds = ("variable_assignment", "test_command", "command", "arithmetic_expansion")
    return (
        next((node for node in flow.capture[1] if node.type in kinds), None)
        if flow.capture
        else None
    )


def is_tested(flow: Flow) -> bool:
    """Whether the output is an operand of `[`, `[[` or `test`."""
    node = holder(flow)
    return bool(flow.capture and node and re.match(r"\[\[? |test ", flow.capture[0].source(node)))


def variable(flow: Flow) -> str:
    """The variable that gets the output and nothing else, or ""."""
    node = holder(flow)
    if not (flow.capture and node and node.type == "variable_assignment"):
        return ""
    script, (substitution, *_) = flow.capture
    name, _, value = script.source(node).partition("=")
    return name if value.strip('"') == script.source(substitution).strip() else ""


def afterwards(flow: Flow) -> str:
    """The text after the assignment of the output, up to the next one or the function's end."""
    if not (flow.capture and (name := variable(flow))):
        return ""
    script, nodes = flow.capture
    start = nodes[0].end_byte
    ends = [node.end_byte for node in nodes if node.type == "function_definition"]
    later = (at for at in script.variables.places(name) if at > start)
    return script.text[start : min([start + _REACH, *ends, next(later, len(script.text))])]


def mention(name: str) -> str:
    """A regex for the plain expansion of a variable, perhaps in quotes."""
    return rf'"?\$(?:{re.escape(name)}\b|\{{{re.escape(name)}(?::-0?)?\}})"?'


def is_tested_for_text(flow: Flow) -> bool:
    """Whether `-z` or `-n` later tests the variable that gets the output."""
    tested = re.findall(r'-[zn] +"?\$(?:(\w+)|\{(\w+)(?::-0?)?\})', afterwards(flow))
    return any(variable(flow) in names for names in tested)


def is_used_as_number(flow: Flow) -> bool:
    """Whether the output is compared or computed with."""
    node, name = holder(flow), variable(flow)
    if not name:
        return is_tested(flow) or (node is not None and node.type == "arithmetic_expansion")
    value, compare = mention(name), r" +(?:-(?:eq|ne|[lg][te])|[=!]?=) +"
    uses = rf"{value}{compare}|{compare}{value}|\(\([^()\n]*\b{name}\b|%d.*{value}"
    return bool(re.search(uses, afterwards(flow)))


def following(script: Script, statement: Node) -> str:
    """The text of the statement after one, or ""."""
    node = script.after(statement)
    return script.source(node) if node is not None and node.type not in _CLAUSES else ""


def branches(flow: Flow) -> tuple[str, str]:
    """The text that runs if the command finds a line, and if it does not."""
    if not (flow.statement and flow.stage):
        return "", ""
    script, statement = flow.stage.script, flow.statement
    parent = statement.node.parent
    nodes = parent and branches_of(parent, statement.node.start_byte)
    sides = nodes or tuple(
        [stage.node for each in statement.runs_next(operator) for stage in each.stages]
        for operator in ("&&", "||")
    )
    first, second = ("\n".join(map(script.source, side)) for side in sides)
    return (second, first) if statement.own.negated else (first, second)


def is_last(script: Script, statement: Node) -> bool:
    """Whether a statement's status is that of its function, subshell or script."""
    nodes = script.syntax.around(statement.start_byte)
    for node in nodes[nodes.index(statement) :]:
        if node.type in ("function_definition", "subshell", "command_substitution", "ERROR"):
            return True
        if node.type in _LOOPS:
            return False
        # bats' `@test "name" {` parses as a command, and its `}` as another.
        if (after := following(script, node)) and node.type not in _CLAUSES:
            return after.startswith("}") or bool(
                re.search(r"\$\?|\A(?:return|exit)\s*\Z", after[:80])
            )
    return True


def failure_ends_script(script: Script, nodes: list[Node]) -> Statement | None:
    """The statement around some nodes, if `set -e` is sure to end the script when it fails."""
    statement = statement_of(script, nodes)
    around = nodes[nodes.index(statement.node) :]
    alone = statement.pipeline == len(statement.pipelines) - 1 and not statement.own.negated
    if not (alone and script.option("errexit", nodes[0].start_byte)):
        return None
    for node in around[1:]:
        if node.type == "function_definition":
            name = script.source(node.child_by_field_name("name") or node)
            calls = [script.syntax.around(each.node.start_byte) for each in script.callers(name)]
            # `set -e` is off in a function whose own status is tested, and in `$(…)`.
            return statement if any(map(_is_plain_call, calls)) else None
        if _suspends(node, nodes[0].start_byte):
            return None
    return statement


def _is_plain_call(nodes: list[Node]) -> bool:
    return not any(_suspends(node, nodes[0].start_byte) for node in nodes)


def _suspends(node: Node, offset: int) -> bool:
    tested = node.type in ("list", "negated_command", "command_substitution", "ERROR", "pipeline")
    return tested or node.type == "declaration_command" or bool(branches_of(node, offset))
