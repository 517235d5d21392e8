"""The only matches are in hidden files of the project, which ripgrep skips without `--hidden`.

    rg -n old-plugin .     # empty
    rg --hidden -n old-plugin .     # corrected

In a git repository, only tracked files count.
"""

from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search = case.search
    if search.tool.name != "rg" or search.has("--hidden", "--unrestricted"):
        return
    if not (hidden := case.evidence.hidden_files()):
        return
    # A named file is searched whatever the filters say, so these lines only prompt the real search.
    in_hidden = case.evidence.about(Repair(paths=tuple(hidden)).applied(search))
    if not in_hidden.finds_any(search.reading) or not case.finds_nothing:
        return
    repair = Repair(options=(*search.options, Option.of("--hidden")))
    without_git = Repair(options=(*(repair.options or ()), Option.of("--glob", "!.git")))
    if lines := near_miss.hits(case, without_git):
        message = f"finds nothing, because it skips hidden files: {near_miss.where(lines)}"
        yield near_miss.fault(case, message, repair)
