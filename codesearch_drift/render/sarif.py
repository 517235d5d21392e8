"""SARIF 2.1.0, as GitHub code scanning reads it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from codesearch_drift import __version__, rules
from codesearch_drift.model import Finding, Report, Result
from codesearch_drift.render import wording
from codesearch_drift.text import printable

_MAX_DESCRIPTION = 1024


def render(report: Report) -> Iterator[str]:
    """One run, with a result for each finding."""
    results = [_result(result, finding) for result in report for finding in result.findings]
    skipped = [
        {
            "level": "note",
            "message": _message(f"Not checked: {reason}"),
            "locations": [_location(path, {"startLine": max(line, 1)})],
        }
        for path, line, reason, _ in report.not_checked
    ]
    driver = {
        "name": "codesearch-drift",
        "version": __version__,
        "rules": [_rule(name) for name in rules.NAMES],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": skipped}],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(name: str) -> dict[str, Any]:
    page = rules.page(name)
    return {
        "id": name,
        "shortDescription": {"text": rules.summary(name)},
        "fullDescription": {"text": " ".join(page.split("\n\n")[:2])[:_MAX_DESCRIPTION]},
        "help": {"text": page, "markdown": page},
    }


def _result(result: Result, finding: Finding) -> dict[str, Any]:
    start, end = map(result.source.locate, finding.span or result.span)
    region = {"startLine": start[0], "startColumn": start[1], "endLine": end[0]}
    if end >= start:
        region["endColumn"] = end[1]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.NAMES.index(finding.rule),
        "level": finding.severity,
        "message": _message(wording.sentence(result, finding)),
        "locations": [_location(result.source.path, region)],
    }


def _message(text: str) -> dict[str, str]:
    """SARIF reads `[a](b)` as a link and `{0}` as a placeholder."""
    text = re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", printable(text))
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text)}


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    uri = quote(os.fsencode(os.path.relpath(os.path.realpath(path))))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
