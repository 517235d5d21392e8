"""What the rules for queries share."""

from __future__ import annotations

from codesearch_drift.model import Evidence, Finding, Fix, Query
from codesearch_drift.pattern.intent import intent, operators
from codesearch_drift.pattern.tokens import Token
from codesearch_drift.queries import rewrite


def at_token(finding: Finding, query: Query, token: Token | None) -> Finding:
    """The finding, pointing at a token of the query and saying what it means there."""
    if token is None:
        return finding
    span = (query.pattern_start + token.start, query.pattern_start + token.end)
    return finding._replace(span=span, label=token.meaning)


def undeclared(rule: str, message: str, query: Query, evidence: Evidence) -> Finding:
    """A finding whose cure is to say which reading is meant."""
    same = not evidence.counts.stray_lines and not evidence.counts.missed_lines
    literal, regex = rewrite(query, "-F", safe=same), rewrite(query, "-E", safe=True)
    choices: dict[str, tuple[Fix, ...]] = {"text": (literal,), "regex": (regex,)}
    meant = intent(query.pattern, "rust")
    if meant == "regex" and evidence.counts.literal_lines and not evidence.counts.regex_lines:
        meant = "text" if "\\" in query.pattern else "either"
    finding = Finding(rule, message, fixes=choices.get(meant, (literal, regex)))
    return at_token(finding, query, next(iter(operators(query.pattern, "rust")), None))
