"""An ignore comment silences nothing.

Applies to `scan`. The command was mended or moved, or the comment names no rule or an unknown
one. Left in place, it would hide the next real finding. It is a warning.

Remove the comment, or put it on the line before its command.
"""

from __future__ import annotations

from collections.abc import Sequence

from codesearch_drift import rules
from codesearch_drift.model import Finding
from codesearch_drift.text import Span


def unused(names: Sequence[str], span: Span) -> Finding:
    """The finding for a comment whose rules `names` had nothing to silence."""
    if not any(names):
        message = "this comment names no rule; write ignore[RULE]"
    elif unknown := [name for name in names if name not in rules.NAMES]:
        message = f"there is no rule {unknown[0]}"
    else:
        message = f"nothing here needs ignore[{', '.join(names)}]"
    return Finding("UNUSED_IGNORE", message, "warning", span)
