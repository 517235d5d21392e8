"""Ruling jobs out on a few small files, which is quicker than starting ripgrep for each."""

from __future__ import annotations

from collections.abc import Callable

from codesearch_drift.core.files import UTF_16_MARKS, read_bytes
from codesearch_drift.evidence.job import Job
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.regex.literals import may_fold, required_text

_MAX_FILES = 200
_MAX_BYTES = 2_000_000
# With fewer jobs, ripgrep is as quick.
_MIN_JOBS = 4


def quick_check(tree: Tree, jobs: int) -> Callable[[Job], bool]:
    """A test that says yes only of a job that finds nothing in either reading."""
    if (jobs < _MIN_JOBS and tree.files) or len(tree.files) > _MAX_FILES or tree.size > _MAX_BYTES:
        return lambda _: False
    files = [
        read_bytes(path.decode(errors="surrogateescape"))
        for path in tree.sizes(range(len(tree.files)))
    ]
    # ripgrep reports a file that has gone, and decodes UTF-16.
    if len(files) < len(tree.files) or any(data[:2] in UTF_16_MARKS for data in files):
        return lambda _: False
    text = b"\n".join(files).decode(errors="replace")
    folded = text.casefold()

    def is_absent(job: Job) -> bool:
        needed = required_text(job.pattern, lambda each: 1 / len(each)) if job.two_readings else ()
        if needed is None or job.spans_lines:
            return not files
        texts = {job.pattern, *needed}
        if {"--ignore-case", "--smart-case"} & {*job.flags} or may_fold(job.pattern):
            return all(each.isascii() and each.lower() not in folded for each in texts)
        return all(each not in text for each in texts)

    return is_absent
