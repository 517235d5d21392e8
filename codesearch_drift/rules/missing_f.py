"""Text that holds regex operators is searched without `-F`.

A query gets this finding when it holds an operator and has no `-F`, no `-E` and no backslash,
whatever the counts are today. With `--strict`, every undeclared query does.

    argv[0]                        # bad: matches argv0
    -F argv[0]                     # good
    -E TODO|FIXME                  # good: a regex, and it says so

A command's author signed no such contract. A command gets it only where an operator can serve
no purpose: `f(x)`, `argv[0]`, `[ERROR]`, `$name`, `c++`, `a || b`, `/*`, `*.css`. A bare dot
that matches no wrong line today is a note, shown with `--strict`.

    rg 'weigh(box)' src            # bad: matches weighbox
    rg -F 'weigh(box)' src         # good

The fix is `-F` for plain text, `-E` for a query that is plainly a regex, and an escape where
`-F` would disable an anchor. It is safe if it changes no result today. Where only the author
knows, as with `ja|en`, both are offered and neither is applied.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.engine.probe import Probe
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.pattern import signs
from codesearch_drift.pattern.intent import operators
from codesearch_drift.pattern.repair import from_glob
from codesearch_drift.pattern.rewrite import replace
from codesearch_drift.rules import harm, own_text
from codesearch_drift.rules.for_commands import patterns, sure_signs
from codesearch_drift.rules.for_queries import undeclared
from codesearch_drift.tools.command import Command


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if not query.undeclared:
        return
    if found := operators(query.pattern, "rust"):
        message = f"`{found[0].text}` is a regex operator, and neither -F nor -E says it is meant"
        yield undeclared("MISSING_F", message, query, evidence)
    elif settings.strict:
        yield undeclared("MISSING_F", "neither -F nor -E says how to read it", query, evidence)


def check_command(command: Command, probe: Probe, settings: Settings) -> Iterator[Finding]:
    for pattern in patterns(command) if command.dialect != "fixed" else ():
        stars = signs.glob_stars(pattern.text, command.dialect)
        if stars and not own_text.glob_is_text(pattern):
            message = "this is a file glob; in a regex `*` repeats the item before it"
            plain = [(token, r"\.") for token in pattern.tokens if token.text == "."]
            regex = from_glob(pattern.text) or replace(
                pattern.text, [*plain, *((s, ".*") for s in stars)]
            )
            finding = pattern.finding(probe, "MISSING_F", message, stars[0], pattern.instead(regex))
            yield harm.unless_tested(finding, command)
        elif found := sure_signs(pattern):
            meant = pattern.literally([token for sign in found for token in sign.tokens])
            # A `^` that ends an alternative or follows a stray quote is a slip, not text.
            slip = found[0].kind == "anchor" and re.search(r'\w\^(?:\||$)|^"\^.*"$', pattern.text)
            token = found[0].tokens[0]
            finding = pattern.finding(
                probe, "MISSING_F", found[0].message, token, None if slip else meant
            )
            # In a document, `$USER|admin` may ask for the reader's name.
            stands_in = re.search(r"(?:^|[|/])\$[A-Z_]+\b", pattern.text) and "|" in pattern.text
            quiet_here = (
                stands_in and found[0].kind == "anchor" and command.origin.kind == "document"
            )
            if quiet_here:
                yield finding._replace(severity="note")
            elif harm.finds_a_definition(command, pattern.text):
                yield harm.if_it_shows(finding)
            else:
                yield harm.unless_tested(finding, command) if found[0].kind == "anchor" else finding
        elif dots := signs.bare_dots(pattern.text, command.dialect):
            message, meant = "`.` matches any character", pattern.literally(dots)
            # Measuring a note that nobody will see would double the time of a scan.
            quiet = probe if settings.strict else probe.without_tree()
            yield pattern.finding(quiet, "MISSING_F", message, dots[0], meant, "note")
