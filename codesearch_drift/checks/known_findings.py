"""A scan's report, less the findings that the project's baseline knows."""

from __future__ import annotations

import os

from codesearch_drift.checks.scan import Scan
from codesearch_drift.core.files import confined, read_bytes
from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import counted
from codesearch_drift.model.report import Report

DEFAULT_BASELINE = "codesearch-drift-baseline.json"


def baseline_path(root: str, settings: Settings) -> str:
    """The one that the settings name, else the default one in the root."""
    return settings.baseline or confined(
        os.path.relpath(os.path.join(root, DEFAULT_BASELINE)), root
    )


def report_on(scan: Scan, root: str) -> Report:
    """Entries whose findings are gone are reported too."""
    path = baseline_path(root, scan.settings)
    if not (scan.settings.baseline or os.path.exists(path)):
        return scan.report()
    from codesearch_drift.policy.baseline import Baseline

    # A baseline that is named must be there.
    read_bytes(path, head=1)
    baseline = Baseline(path, scan.settings, scan.covers)
    results, hidden = baseline.subtract(scan.results)
    report = scan.report([*results, *baseline.stale(scan.results)])
    report.figures["baseline"] = hidden
    report.remarks.append(f"{counted(hidden, 'known finding')} in the baseline")
    return report
