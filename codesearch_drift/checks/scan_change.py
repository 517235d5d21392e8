"""`scan --since` and `scan --staged`: the findings that a change brought."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from codesearch_drift.checks import discover
from codesearch_drift.checks.scan import Scan
from codesearch_drift.core.files import MAX_FILE_BYTES, is_plain_file, read_bytes
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import Settings
from codesearch_drift.evidence.change import Change
from codesearch_drift.model.finding import Result


def scan_change(
    change: Change, paths: Sequence[str], settings: Settings, progress: Progress
) -> Scan:
    """A scan of the changed files, less the findings that their unchanged lines had before."""
    files = {
        os.path.relpath(os.path.join(change.top, os.fsdecode(f.path))): f
        for f in change.files.values()
    }
    if change.staged:
        texts: Iterable[bytes] = change.texts([file.blob for file in files.values()])
    else:
        files = {path: file for path, file in files.items() if is_plain_file(path)}
        texts = (read_bytes(path, head=MAX_FILE_BYTES + 1) for path in files)
    wanted = re.compile(discover.WORTH_READING.encode())
    now = {path: text for path, text in zip(files, texts, strict=True) if wanted.search(text)}
    scan = Scan(paths, settings, progress, now)
    flagged = [
        path for path in {r.source.path for r in scan.results if r.findings} if files[path].old_path
    ]
    then = dict(zip(flagged, change.texts([files[path].old_blob for path in flagged]), strict=True))
    before = Scan(paths, settings, progress, then).results
    known = {
        (r.source.path, r.line, r.pattern, f.code, f.severity) for r in before for f in r.findings
    }

    def new_part(result: Result) -> Result:
        if not result.findings:
            return result
        path = result.source.path
        old = (path, change.old_line(files[path], result.line), result.pattern)
        new = (f for f in result.findings if (*old, f.code, f.severity) not in known)
        return result._replace(findings=tuple(new))

    scan.results = list(map(new_part, scan.results))
    return scan
