r"""A quote is part of a glob, so the glob selects no file.

    Grep {"pattern": "addItem", "glob": "\"*.ts\""}     # empty
    Grep {"pattern": "addItem", "glob": "*.ts"}     # corrected

An agent's own tool has no shell to take the quotes off.
"""

import re

from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search = case.search
    globs = [each.value.value for each in search.filters if each.value and each.name != "--type"]
    quoted = [glob for glob in globs if re.search("[\"']", glob)]
    if not quoted or near_miss.selects_files(case, Repair()):
        return
    # What follows a closing quote is the rest of a command line, or of a JSON object.
    own = globs[: globs.index(quoted[-1]) + 1] if len(quoted) > 1 else globs
    plain = [re.sub("[\"'].*", "", re.sub("^(\\*\\*/)?[\\[\"']+", r"\1", glob)) for glob in own]
    name = next(each.name for each in search.filters if each.name != "--type")
    kept = [each for each in search.options if each not in search.filters or each.name == "--type"]
    repair = Repair(options=(*(Option.of(name, g) for g in plain if re.search(r"[*./]", g)), *kept))
    message = f"no file is searched, because a quote is part of the glob `{quoted[0]}`"
    yield near_miss.fault(case, message, repair, "command")
