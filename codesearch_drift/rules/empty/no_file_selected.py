"""The glob or the type selects no file, so nothing is searched, and that reads as "absent".

    Grep {"pattern": "addItem", "glob": "**/*.svelte"}     # empty

The fix mends a glob that starts in the wrong folder, and else drops the filter.
"""

import re
from collections.abc import Iterator

from codesearch_drift.core.globs import fixed_folder
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules import near_miss
from codesearch_drift.rules.case import Case, Faults
from codesearch_drift.shell.words import Word


def check(case: Case) -> Faults:
    search = case.search
    if not search.filters or near_miss.selects_files(case, Repair()) is not False:
        return
    repair = near_miss.without_filters(case)
    if not near_miss.selects_files(case, repair):
        return
    place = "".join(f" in {path.value}" for path in search.paths[:1] if len(search.paths) == 1)
    message = f"nothing is searched, because {near_miss.filter_names(case)} selects no file{place}"
    repair = next((each for each in _mended(case) if near_miss.selects_files(case, each)), repair)
    if lines := near_miss.hits(case, repair):
        message += f"; the corrected call finds {near_miss.where(lines)}"
    yield near_miss.fault(case, message, repair)


def _mended(case: Case) -> Iterator[Repair]:
    """Other ways to take the globs, the least changed first."""
    search = case.search
    globs = {
        each: each.value.value for each in search.filters if each.value and each.name == "--glob"
    }
    for glob in globs.values() if len(globs) == 1 and not search.paths else ():
        # ripgrep does not enter an ignored folder for a glob, but does for a path.
        folder = Word.given(fixed_folder(glob))
        if (
            folder.value
            and case.evidence.path_kind(folder) == "folder"
            and case.evidence.is_ignored(folder)
        ):
            yield near_miss.without_filters(case)._replace(paths=(folder.value,))
    for mend in (_as_one_glob, _from_anywhere, _without_its_folders):
        new = {option: mend(glob) for option, glob in globs.items()}
        # One of only wildcards would bring every ignored file back.
        if new != globs and all(re.search(r"\w", glob) for glob in new.values()):
            options = (Option.of(o.name, new[o]) if o in new else o for o in search.options)
            yield Repair(options=(*options,))


def _as_one_glob(glob: str) -> str:
    """Some tools take no list of globs."""
    return (
        glob if "{" in glob or not re.search("[ ,]", glob) else f"{{{re.sub('[ ,]+', ',', glob)}}}"
    )


def _from_anywhere(glob: str) -> str:
    name = re.sub(r"^(?:\.?/|\*\*/)+", "", glob).rstrip("/")
    # A folder's name selects no file.
    return f"**/{name}" + "/**" * (not re.search(r"[*.}]", name))


def _without_its_folders(glob: str) -> str:
    return _from_anywhere(re.sub(r"^(?:[^*?{/]*/)+", "", glob))
