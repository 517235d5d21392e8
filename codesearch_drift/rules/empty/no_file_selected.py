"""The glob or the type selects no file, so nothing is searched, and that reads as "absent".

    Grep {"pattern": "addItem", "glob": "**/*.svelte"}

The fix mends a glob that starts in the wrong folder, and else drops the filter.
"""

import re
from collections.abc import Iterator

from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults


def check(case: Case) -> Faults:
    search = case.search
    if not search.filters or near_miss.selects_files(case, Repair()) is not False:
        return
    repair = near_miss.without_filters(case)
    if not near_miss.selects_files(case, repair):
        return
    place = "".join(f" in {path.value}" for path in search.paths[:1] if len(search.paths) == 1)
    message = f"nothing is searched, because {near_miss.filter_names(case)} selects no file{place}"
    for options in _mended(case):
        if near_miss.selects_files(case, Repair(options=options)):
            repair = Repair(options=options)
            break
    if lines := near_miss.hits(case, repair):
        message += f"; the corrected call finds {near_miss.where(lines)}"
    yield near_miss.fault(message, repair)


def _mended(case: Case) -> Iterator[tuple[Option, ...]]:
    """The options with each glob free to start anywhere, then with less of its start."""
    search = case.search
    globs = [each for each in search.filters if each.name == "--glob"]
    for change in (r"^(?:\./)?", r"^(?:[^*?{/]*/)+"):
        new = {o: re.sub(change, "**/", o.value.value, count=1) for o in globs if o.value}
        new = {o: re.sub(r"^(?:\*\*/)+", "**/", glob).rstrip("/") for o, glob in new.items()}
        # A folder's name selects no file.
        new = {o: glob + "/**" * (not re.search(r"[*.}]", glob[3:])) for o, glob in new.items()}
        if any(option.value and option.value.value != glob for option, glob in new.items()):
            yield tuple(Option.of(o.name, new[o]) if o in new else o for o in search.options)
