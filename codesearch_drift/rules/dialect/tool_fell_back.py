"""An agent's search tool fell back to `grep -E`, which reads the pattern otherwise.

Gemini CLI does that without a ripgrep in a system folder. It is reported when the tool found
nothing, and ripgrep finds lines.
"""

from codesearch_drift.core.text import Edit, counted
from codesearch_drift.model.fault import Fault, Repair
from codesearch_drift.regex.translate import translate
from codesearch_drift.rules.case import Faults, Pattern


def check_pattern(pattern: Pattern) -> Faults:
    portable = translate(pattern.text, pattern.dialect, "extended")
    if pattern.search.context.call.may_fall_back and portable != pattern.text:
        if (found := pattern.evidence.volume(pattern.search.reading)) and found.lines:
            message = (
                f"found nothing, but ripgrep finds {counted(found.lines, 'line')}: "
                "the tool fell back to `grep -E`, which reads this pattern otherwise"
            )
            edits = (Edit(0, len(pattern.text), portable or ""),)
            yield Fault(
                message, None, "tree", (Repair(edits=edits),) * bool(portable), garbles=True
            )
