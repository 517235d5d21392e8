"""A path of the search does not exist. A check that reads the error as "no match" passes for ever.

    if grep -r TODO old_src; then exit 1; fi     # bad
    if grep -r TODO src; then exit 1; fi         # good

It applies to such checks, and to agents' searches. A document may describe another project.
An agent is told the nearest path that does exist.
"""

import os
import re

from codesearch_drift.core.text import Edit
from codesearch_drift.evidence.interface import NearPath
from codesearch_drift.model.fault import Fault, Repair
from codesearch_drift.model.search import Option
from codesearch_drift.rules.case import Case, Faults
from codesearch_drift.shell.words import Word, quote

_SOURCE_FILE = r"\.(?:[ch]|cc|cpp|go|java|[jt]sx?|md|php|py|rb|rs|sh|toml|ya?ml)$"


def check(case: Case) -> Faults:
    search, context = case.search, case.search.context
    if context.outcome.kind == "path missing":
        yield Fault(f"the path `{context.outcome.detail}` did not exist", fatal=True)
    if context.outcome.kind or context.kind == "document" or search.may_have_more_options:
        return
    for path in search.paths:
        folder = _before_glob(path)
        if _should_exist(case, path) and case.evidence.path_kind(folder) == "missing":
            yield from _missing(case, path, folder)
        elif context.kind == "agent" and path.globs and _should_exist(case, path):
            yield from _glob_without_files(case, path, folder)


def _glob_without_files(case: Case, path: Word, folder: Word) -> Faults:
    """The shell passes such a glob on as it is, and no file has that name."""
    search = case.search
    if case.evidence.expansions(path) == [] and not (
        search.folder_is_guess or search.tool.takes_pathspecs
    ):
        paths = (folder.value or "." if each is path else each.value for each in search.paths)
        name = Option.of(
            "--include" if search.tool.name == "grep" else "--glob", path.value.rpartition("/")[2]
        )
        descend = [Option.of("--recursive")] * (not search.recursive)
        repair = Repair(paths=(*paths,), options=(*search.options, *descend, name))
        message = f"no file matches `{path.value}`"
        yield Fault(
            message,
            search.span_of(path),
            "tree",
            (repair,) * (len(search.paths) == 1),
            fatal=len(search.paths) == 1,
            subject=path.value,
        )


def _missing(case: Case, path: Word, folder: Word) -> Faults:
    search = case.search
    near = case.evidence.nearest_path(folder) if search.context.kind == "agent" else None
    if near and search.folder_is_guess and (near.same or ".." in path.value):
        # It is right for a call that runs in another folder.
        return
    message, repairs = f"the path `{path.value}` does not exist", []
    if near:
        message += _where_instead(near)
        # After a missing folder comes the rest of its glob, which must stay unquoted.
        rest = path.value[len(folder.value) :]
        paths = [near.spelled if each is path else each.value for each in search.paths]
        if near.name == "." and len(paths) > 1:
            paths = [each.value for each in search.paths if each is not path]
        descend = [Option.of("--recursive")] * (near.is_folder and not search.recursive)
        edit = Edit(path.start, path.end, f"{quote(near.spelled)}/{rest}")
        repairs.append(
            Repair(edits=(edit,))
            if rest
            else Repair(paths=(*paths,), options=(*search.options, *descend))
        )
    span = search.span_of(path) if search.form == "shell" else None
    fatal = not search.tool.takes_pathspecs
    yield Fault(message, span, "tree", (*repairs,), fatal=fatal, subject=folder.value)


def _where_instead(near: NearPath) -> str:
    if near.name == ".":
        return ", nor does one like it"
    if near.name == near.spelled or os.path.isabs(near.spelled):
        return f"; the nearest that does is {near.name}"
    return f" where the call runs; the nearest that does is {near.name}, from the project's top"


def _before_glob(path: Word) -> Word:
    """The folder that an unquoted glob starts in; any other path as it is."""
    wildcard = re.search(r"[*?\[]", path.unquoted()) if path.globs else None
    return path.part(0, path.value.rfind("/", 0, wildcard.start()) + 1) if wildcard else path


def _should_exist(case: Case, path: Word) -> bool:
    search, flow = case.search, case.search.flow
    if search.tool.takes_pathspecs and (
        not search.is_after_dashes(path) or re.search(r"^:|[*?\[]", path.value)
    ):
        return False
    if search.context.kind == "agent":
        return not flow.hides_errors
    # A source file that has gone from a folder which is still there has been moved.
    folder = path.part(0, path.value.rfind("/") + 1)
    if (
        flow.expects == "present"
        and folder.value
        and not search.recursive
        and not search.context.in_test
    ):
        return (
            bool(re.search(_SOURCE_FILE, path.value))
            and case.evidence.path_kind(folder) == "folder"
        )
    is_check = flow.expects == "absent" or (search.recursive and flow.status_reader)
    return bool(is_check and (search.recursive or re.search(_SOURCE_FILE, path.value)))
