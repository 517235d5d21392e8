"""`scan`."""

from __future__ import annotations

import os
from typing import Any

import click

from codesearch_drift.checks import known_findings, scan
from codesearch_drift.checks.discover import root_of
from codesearch_drift.cli import output, reporting
from codesearch_drift.core.errors import CLEAN, CheckError
from codesearch_drift.core.files import read_bytes, write_text
from codesearch_drift.core.text import counted, printable
from codesearch_drift.model.report import Report


@click.command("scan")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@reporting.report_options
@reporting.fix_options
@reporting.change_options
@click.option(
    "--baseline",
    metavar="FILE",
    help=f"Known findings. Default: {known_findings.DEFAULT_BASELINE}.",
)
@click.option("--write-baseline", is_flag=True, help="Record today's findings as known.")
@click.option("--no-baseline", is_flag=True, help="Show the known findings too.")
@click.option("--show-not-checked", is_flag=True, help="List what could not be judged, and why.")
@click.option("--stdin-filename", metavar="PATH", help="Judge stdin as if it were this file.")
@click.option("--search-timeout", type=float, metavar="SECONDS", help="Default: 10.")
@click.option("--platforms", multiple=True, metavar="NAMES", help="Any of gnu, macos, busybox.")
def command(paths: tuple[str, ...], **options: Any) -> int:
    """Judge the grep, rg, sed and awk commands in files.

    It reads shell scripts, Makefiles, justfiles, Dockerfiles, CI and pre-commit files,
    package.json, Markdown, Python, JavaScript and Go. It runs none of their text.

    \b
    Examples:
      codesearch-drift scan
      codesearch-drift scan .github AGENTS.md --diff --unsafe-fixes
    """
    name = options["stdin_filename"]
    if name is not None:
        _refuse_beside_stdin(paths, options)
    paths = (name,) if name else paths or (".",)
    root = root_of(paths[0])
    settings = reporting.settings([root, "."], options)
    unsaved = {os.path.relpath(name): read_bytes("-")} if name else {}

    def scanned() -> scan.Scan:
        with output.progress_bar("Checking") as progress:
            if change := reporting.change(root, options):
                from codesearch_drift.checks.scan_change import scan_change

                return scan_change(change, paths, settings, progress)
            return scan.Scan(paths, settings, progress, unsaved or None, unsaved=bool(unsaved))

    def make() -> Report:
        found = scanned()
        report = found.report() if options["no_baseline"] else known_findings.report_on(found, root)
        if report.figures.get("baseline") and reporting.wants_fixes(options):
            report.remarks.append("add --no-baseline to fix those too")
        report.list_not_checked |= options["show_not_checked"]
        # pre-commit passes whatever files changed, of any kind.
        if os.environ.get("PRE_COMMIT") and not any(each.broken for each in report.not_checked):
            report.failure = ""
        return report

    def keep(text: str) -> None:
        unsaved[os.path.relpath(name)] = text.encode(errors="surrogateescape")

    if options["write_baseline"]:
        if options["since"] is not None or options["staged"]:
            raise CheckError("--write-baseline records every finding; drop --since and --staged")
        return _write_baseline(scanned(), root, only_diff=options["diff"])
    if not (unsaved and reporting.wants_fixes(options)) or options["diff"]:
        return reporting.fix_and_show(make, options, settings.fail_on, scan.survives)
    try:
        return reporting.fix_and_show(make, options, settings.fail_on, scan.survives, keep)
    finally:
        # An editor replaces its buffer with this, so it is written whatever went wrong.
        output.keep_bytes()
        output.write(text.decode(errors="surrogateescape") for text in unsaved.values())


def _refuse_beside_stdin(paths: tuple[str, ...], options: dict[str, Any]) -> None:
    if not options["stdin_filename"] or os.path.isdir(options["stdin_filename"]):
        raise CheckError("--stdin-filename needs the name of a file")
    if paths not in ((), ("-",)) or any(map(options.get, ("since", "staged", "write_baseline"))):
        raise CheckError("--stdin-filename takes no PATH, --since, --staged or --write-baseline")


def _write_baseline(found: scan.Scan, root: str, *, only_diff: bool) -> int:
    from codesearch_drift.policy.baseline import Baseline

    path = known_findings.baseline_path(root, found.settings)
    baseline = Baseline(path, found.settings, found.covers)
    text, total = baseline.recorded(found.results)
    if only_diff:
        reporting.show_diff(path, baseline.source.text, text)
    else:
        write_text(path, text)
        output.write([f"{counted(total, 'finding')} recorded in {printable(path)}.\n"])
    return CLEAN
