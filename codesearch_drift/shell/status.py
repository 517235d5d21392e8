"""Working out a command's flow from the parse tree."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tree_sitter import Node

from codesearch_drift.shell.flow import Expectation, Flow
from codesearch_drift.shell.pipelines import Pipeline, Statement, stages_in, statement_of
from codesearch_drift.shell.script import Script, Stage
from codesearch_drift.shell.syntax import branches_of

# A command or an assignment that reports a failure.
_ALARM = (
    r"(?:exit|return) +[1-9]|(?:false|(?:\w+_)?(?:die|fail\w*|abort|fatal))(?![\w=-])"
    r"|echo .{0,4}::error|(?i:\w*(?:fail\w*|err\w*|status)=[1t])"
)
_STATUS = r'"?\$(?:\?|\{?(?:status|rc|ret\w*|st)\}?)"?'
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_TESTS = ("[", "[[", "test")


def flow_of(script: Script, nodes: list[Node], outer: Flow) -> Flow:
    """The flow of the command that is the first of these nested nodes, innermost first."""
    statement, start = statement_of(script, nodes), nodes[0].start_byte
    if not statement.own.stages:
        return outer
    enclosing = nodes[nodes.index(statement.node) + 1 :]
    kinds = {node.type for node in enclosing}
    flow = outer._replace(
        statement=statement,
        errexit=script.option("errexit", start),
        pipefail=script.option("pipefail", start),
    )
    if kinds & {"function_definition", "pipeline", "redirected_statement"}:
        flow = flow._replace(input=flow.input or "inherited", output="captured")
    if flow.upstream:
        flow = flow._replace(input="pipe")
    if flow.downstream or kinds.intersection(_SUBSTITUTIONS):
        flow = flow._replace(output="piped" if flow.downstream else "captured")
    if enclosing and enclosing[0].type == "command_substitution":
        flow = flow._replace(capture=(script, enclosing))
    elif statement.node.prev_named_sibling or statement.node.next_named_sibling:
        flow = flow._replace(capture=None)
    reader, expects = _status(script, statement, enclosing)
    if not reader and flow.downstream and not flow.pipefail:
        reader = "the pipe"
    return flow._replace(
        status_reader=reader or outer.status_reader, expects=expects or outer.expects
    )


def _status(script: Script, statement: Statement, enclosing: list[Node]) -> tuple[str, Expectation]:
    """What reads the status of a statement's own pipeline, and which answer it wants."""
    parent = enclosing[0] if enclosing else statement.node
    condition = branches_of(parent, statement.node.start_byte)
    on_success, on_failure = (statement.runs_next(each) for each in ("&&", "||"))
    bad_success, bad_failure = (_raises_alarm(_stages(each)) for each in (on_success, on_failure))
    reader = ""
    if condition:
        reader = f"`{parent.children[0].type}`"
        bad_success, bad_failure = (_raises_alarm(stages_in(script, each)) for each in condition)
    elif statement.own.negated:
        # With nothing after it, the negation itself is the check.
        reader, bad_failure = "`!`", bad_failure or not (on_success or on_failure)
    elif on_success and statement.pipelines[statement.pipeline + 1].operator == "&&":
        reader = "`&&`"
    elif on_failure and (stage := next(iter(on_failure[0].stages), None)):
        if word := re.match(r"true\b|:|echo\b|exit 0", script.source(stage.node)):
            reader = f"`|| {word[0]}`"
    if bad_success != bad_failure:
        return reader, "absent" if bad_success != statement.own.negated else "present"
    if parent.type == "command_substitution" and not condition:
        outer_reader, expects = _status_of_holder(script, enclosing)
        return reader or outer_reader, expects
    return reader, "" if reader else _asserted_status(script, statement.node)


def _status_of_holder(script: Script, enclosing: list[Node]) -> tuple[str, Expectation]:
    """For `x=$(…)`, which passes the status on, and `[ -n "$(…)" ]`, which tests the output."""
    holders = ("variable_assignment", "test_command", "command")
    at = next((at for at, node in enumerate(enclosing) if node.type in holders), None)
    if at is None:
        return "", ""
    holder, statement = Stage(script, enclosing[at]), statement_of(script, enclosing[at:])
    reader, expects = _status(script, statement, enclosing[enclosing.index(statement.node) + 1 :])
    if holder.node.type == "variable_assignment":
        return reader, expects
    true_if_found = is_true_if_found(holder)
    if true_if_found is None:
        return reader if reader in ("`if`", "`elif`") else "", ""
    wants_true = expects != "absent"
    if not expects and reader:
        return reader, ""
    return reader, "present" if wants_true == true_if_found else "absent"


def is_true_if_found(test: Stage) -> bool | None:
    """For a test of one value: whether text, or a count above 0, makes it true."""
    words = [word for word in test.arguments if word not in ("]", "]]")]
    if test.name not in _TESTS or not words:
        return None
    negated, words = (True, words[1:]) if words[0] == "!" else (False, words)
    shape = " ".join(word if word.isprintable() else "VALUE" for word in words)
    if re.fullmatch(r"(?:-n )?VALUE|VALUE (?:(?:-gt|-ne|!=) 0|-ge 1|!= )", shape):
        return not negated
    if re.fullmatch(r"-z VALUE|VALUE (?:(?:-eq|-le|==?) 0|-lt 1|==? )", shape):
        return negated
    return None


def _asserted_status(script: Script, statement: Node) -> Expectation:
    """What the next statement asserts, as `[ "$status" -eq 1 ]` does after bats' `run`."""
    following = script.after(statement)
    if following is None or following.type not in ("test_command", "command"):
        return ""
    text = script.source(following)
    if re.search(rf"{_STATUS} +(?:-eq|==?) +\"?2\b", text):
        return "error"
    no_match = rf"{_STATUS} +(?:(?:-eq|==?) +\"?1|(?:-ne|!=) +\"?0)\b|\Aassert_failure\b"
    return "absent" if re.search(no_match, text) else ""


def _stages(pipelines: list[Pipeline]) -> Iterable[Stage]:
    stages = (stage for pipeline in pipelines for stage in pipeline.stages)
    return (each for stage in stages for each in stages_in(stage.script, [stage.node]))


def _raises_alarm(stages: Iterable[Stage]) -> bool:
    return any(re.match(_ALARM, stage.script.source(stage.node)) for stage in stages)
