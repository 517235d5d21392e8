"""Why a search found nothing, or could not run: the hook's own rules, with their hints."""

from __future__ import annotations

import os
from itertools import islice

from codesearch_drift.core.globs import has_wildcard
from codesearch_drift.core.settings import Settings
from codesearch_drift.evidence.direct import DirectEvidence
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.hosts import agent_call
from codesearch_drift.lint import Session, lint
from codesearch_drift.model.context import CallFacts
from codesearch_drift.model.finding import Finding
from codesearch_drift.model.search import Search
from codesearch_drift.render import wording
from codesearch_drift.search.request import Request

_SECONDS = 3
# The answer itself gives the count of the other reading.
_SAID_ALREADY = ("text-not-found", "regex-under-fixed")


def explain(
    request: Request, query: Search, settings: Settings, repository: Repository, *, ran: bool
) -> str:
    """The likeliest cause with the corrected call, or "". Only a search that `ran` gets hints."""
    if (
        query.has("--line-regexp", "--smart-case")
        or len(query.query.scope.types) + bool(request.file_type) > 1
    ):
        # No call of `search_text` says this, so the rules would judge another search.
        return ""
    context = agent_call.context_for("<call>", (repository.root,))
    context = context._replace(call=CallFacts(wants_hints=ran))
    searches, _ = agent_call.read(request.tool, _fields(request, query), context)

    def evidence_for(search: Search) -> DirectEvidence:
        evidence = DirectEvidence(search, _SECONDS, repository)
        # Without a scope, ripgrep would only repeat our own walk.
        is_same_walk = ran and not (search.paths or search.named("--glob", "--type"))
        return evidence.found_nothing() if is_same_walk else evidence

    session = Session(settings._replace(strict=True), evidence_for, shows_lines=False)
    remarks = (
        wording.remark(result._replace(findings=(finding,)))
        for result in lint(searches, session)
        for finding in result.findings
        if _is_a_cause(finding)
    )
    return " Also, ".join(islice(remarks, 2))


def _is_a_cause(finding: Finding) -> bool:
    is_likely = (
        finding.severity != "note" or finding.rule == "EMPTY" or finding.code == "stray-quote"
    )
    return (
        is_likely
        and finding.changes_the_result
        and not finding.hidden
        and finding.code not in _SAID_ALREADY
    )


def _fields(request: Request, query: Search) -> dict[str, object]:
    """The call of `search_text` that asks for just this query, less what is left at its default."""
    scope = query.query.scope
    paths = [
        each
        for each in request.path
        if os.path.exists(os.path.join(request.root, each)) or not has_wildcard(each)
    ]
    globs = [
        *(each for each in request.path if each not in paths),
        *request.glob,
        *scope.include,
        *(f"!{glob}" for glob in scope.exclude),
    ]
    fields = {
        name: value
        for name, value in request._asdict().items()
        if value != Request._field_defaults.get(name, value)
    }
    fields |= {"path": paths[0] if len(paths) == 1 else paths}
    fields |= {"glob": " ".join(globs), "file_type": request.file_type or "".join(scope.types[:1])}
    fields |= {"regex": query.dialect != "fixed", "multiline": query.has("--multiline")}
    fields |= {"word_regexp": query.has("--word-regexp")}
    case = {"case_sensitive": False} if query.has("--ignore-case") else {}
    return {"pattern": query.pattern, **{name: v for name, v in fields.items() if v}, **case}
