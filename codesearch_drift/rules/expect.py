"""The count is far from what `expect:` says.

Applies to queries. The count of the reading in force is over `expect-factor` times N, or under
N divided by it. `expect:0` forbids the pattern, which makes a query a guard.

    -F console.log( f:src expect:0     # fails as soon as one line matches
    -F @deprecated expect:40           # fails under 4 lines, or over 400

There is no fix: either the tree or the number has to change.
"""

from __future__ import annotations

from collections.abc import Iterator

from codesearch_drift.config import Settings
from codesearch_drift.model import Evidence, Finding, Query
from codesearch_drift.text import counted


def check_query(query: Query, evidence: Evidence, settings: Settings) -> Iterator[Finding]:
    if query.expect is None or not evidence.files_in_scope:
        return
    factor, found = settings.expect_factor, counted(evidence.lines, "line")
    if evidence.lines > query.expect * factor or evidence.lines < query.expect / factor:
        wanted = f"about {query.expect:,}" if query.expect else "none"
        yield Finding("EXPECT", f"finds {found}, but expects {wanted}")
