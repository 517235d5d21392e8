"""What the hook says of a call: the findings of `scan`, less what would not change its result."""

from __future__ import annotations

import os

from codesearch_drift import rules
from codesearch_drift.agents.protocols.common import ToolCall
from codesearch_drift.core.files import inside, repository_top
from codesearch_drift.core.settings import load_settings
from codesearch_drift.evidence.direct import DirectEvidence
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.hosts import agent_call
from codesearch_drift.lint import Session, lint
from codesearch_drift.model.context import Outcome
from codesearch_drift.model.search import Search
from codesearch_drift.policy import selection
from codesearch_drift.render import wording

_SEARCH_SECONDS = 0.6
_MAX_SEARCHES = 20
_MAX_REMARKS = 3
_RG_SETTINGS = "RIPGREP_CONFIG_PATH"


def advise(call: ToolCall) -> tuple[str, bool]:
    """The message, or "", and whether the call should be denied."""
    if call.tool.endswith("search_text") or not (searches := _searches(call)):
        return "", False
    repository = Repository(_root(call))
    settings = load_settings([repository.root], rules.NAMES)._replace(strict=False)
    session = Session(
        settings, lambda each: DirectEvidence(each, _SEARCH_SECONDS, repository), shows_lines=False
    )
    shown = (selection.shown(result, settings) for result in lint(searches, session))
    results = [
        r._replace(findings=found)
        for r in shown
        if (found := tuple(each for each in r.findings if each.changes_the_result))
    ]
    floods = [result for result in results if result.findings[0].code == "too-much-output"]
    remarks = [wording.remark(result, several=len(searches) > 1) for result in floods or results]
    message = " ".join(dict.fromkeys(remarks[:_MAX_REMARKS]))
    is_sure = not any(search.folder_is_guess for search in searches)
    return message and f"codesearch-drift: {message}", bool(floods) and is_sure


def _searches(call: ToolCall) -> list[Search]:
    context = agent_call.context_for("<call>", (call.folder,), call.other_grep)
    login_shell = "zsh" if os.path.basename(os.environ.get("SHELL", "")) == "zsh" else "sh"
    context = context.starting(shell=call.shell or login_shell)._replace(call=call.facts)
    if call.was_empty:
        context = context._replace(outcome=Outcome("empty"))
    searches = agent_call.read(call.tool, call.fields, context)[0][:_MAX_SEARCHES]
    if _RG_SETTINGS in os.environ or _RG_SETTINGS in str(call.fields):
        from codesearch_drift.hosts import rg_settings

        # If the call itself sets the variable, its value is not known.
        path = None if _RG_SETTINGS in str(call.fields) else os.environ[_RG_SETTINGS]
        return rg_settings.applied(searches, path)
    return searches


def _root(call: ToolCall) -> str:
    """The project's folder that holds the call, or the worktree of it in which the call runs."""
    top = repository_top(call.folder)
    roots = [os.path.realpath(root) for root in call.roots] or [top or call.folder]
    holding = [root for root in roots if inside(root, call.folder)]
    if top and os.path.isfile(os.path.join(top, ".git")) and not holding:
        from codesearch_drift.core import git

        ask = ("rev-parse", "--path-format=absolute", "--git-common-dir")
        if (own := git.ask(top, *ask)) and any(git.ask(root, *ask) == own for root in roots):
            return top
    return (holding or roots)[0]
