"""What the reporting commands share: their options, and the way from a report to an exit code."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

import click

from codesearch_drift import rules
from codesearch_drift.cli import output
from codesearch_drift.core.errors import CLEAN, FINDINGS, CheckError
from codesearch_drift.core.settings import FAIL_LEVELS, Settings, load_settings
from codesearch_drift.core.text import Source, counted, printable
from codesearch_drift.model.finding import Result
from codesearch_drift.model.report import Report
from codesearch_drift.render import FORMATS, wording

if TYPE_CHECKING:
    from codesearch_drift.evidence.change import Change

F = TypeVar("F", bound=Callable[..., Any])

_MAX_FIX_ROUNDS = 5


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


config_option = click.option("--config", metavar="FILE", help="Read settings from this file.")
plain_format_option = click.option(
    "--format", type=click.Choice(FORMATS[:2]), default="text", help="Default: text."
)
factor_option = click.option("--expect-factor", type=float, metavar="N", help="Default: 10.")
rule_options = _together(
    click.option("--select", multiple=True, metavar="RULES", help="Only these codes or groups."),
    click.option("--ignore", multiple=True, metavar="RULES", help="Not these codes or groups."),
    click.option("--strict/--no-strict", default=None, help="Also show notes."),
    config_option,
    click.option("--drift-threshold", type=float, metavar="SHARE", help="Default: 0.05."),
    click.option("--volume-ceiling", type=int, metavar="LINES", help="Default: 5000."),
    click.option("--volume-bytes", type=int, metavar="BYTES", help="Default: 500000."),
)
report_options = _together(
    click.option("--format", type=click.Choice(FORMATS), default="text", help="Default: text."),
    click.option(
        "--fail-on",
        type=click.Choice(FAIL_LEVELS),
        help="The lowest severity that gives exit 1. Default: error.",
    ),
    click.option("--statistics", is_flag=True, help="Count the findings by code."),
    rule_options,
)
fix_options = _together(
    click.option("--exclude", multiple=True, metavar="GLOB", help="Leave these paths out."),
    click.option("--fix", is_flag=True, help="Apply the safe fixes."),
    click.option("--unsafe-fixes", is_flag=True, help="As --fix, also where results change."),
    click.option("--diff", is_flag=True, help="Show the fixes as a patch, and change nothing."),
    click.option("--no-cache", is_flag=True, help="Do not use the audit's index."),
)
change_options = _together(
    click.option("--since", metavar="REF", help="Only what changed since the merge base with REF."),
    click.option("--staged", is_flag=True, help="Only what is about to be committed."),
)


def wants_fixes(options: dict[str, Any]) -> bool:
    """Whether fixes are to be applied, or shown as a patch."""
    return bool(options["fix"] or options["diff"] or options["unsafe_fixes"])


def change(root: str, options: dict[str, Any]) -> Change | None:
    """The change that `--since` or `--staged` asks to judge."""
    if options["since"] is None and not options["staged"]:
        return None
    from codesearch_drift.evidence.change import Change

    return Change(
        root, options["since"], staged=options["staged"], head=options.get("head", "HEAD")
    )


def settings(starts: Collection[str], options: dict[str, Any]) -> Settings:
    """The settings, with any flag of the same name winning."""
    flags = {name: options[name] for name in Settings._fields if name in options}
    return load_settings(starts, rules.NAMES, options.get("config"), flags)


def show(report: Report, options: dict[str, Any], fail_on: str) -> int:
    """Print a report and return the exit code."""
    chosen = options["format"]
    if options.get("statistics"):
        from codesearch_drift.render import statistics

        if chosen in ("sarif", "github"):
            raise CheckError(f"--statistics has no {chosen} format; use text or json")
        output.write(statistics.as_json(report) if chosen == "json" else statistics.as_text(report))
    else:
        renderer = import_module(f"codesearch_drift.render.{chosen}")
        output.write(renderer.render(report), styled=chosen == "text")
        if chosen == "concise":
            click.echo("".join(wording.closing_lines(report)), nl=False, err=True)
    return _exit_code(report, fail_on)


def _exit_code(report: Report, fail_on: str) -> int:
    if report.failure:
        raise CheckError(report.failure)
    return FINDINGS if report.fails(fail_on) else CLEAN


def fix_and_show(
    make: Callable[[], Report],
    options: dict[str, Any],
    fail_on: str,
    survives: Callable[[Source, Sequence[Result]], bool] | None = None,
    write: Callable[[str], None] | None = None,
) -> int:
    """As `show`, after `--fix`; or the patch alone, for `--diff`.

    `write` takes each fixed text in the place of its file. The report then goes to stderr.
    """
    report = make()
    if not wants_fixes(options):
        return show(report, options, fail_on)
    from codesearch_drift.fix import apply as fix

    if options["diff"]:
        changes = fix.changes(report, survives, unsafe=options["unsafe_fixes"])
        for change in changes:
            show_diff(change.source.path, change.source.text, change.text)
        total = counted(sum(change.fixes for change in changes), "fix", "fixes")
        report.remarks.append(f"{total} to apply")
        click.echo(printable(wording.summary(report)), err=True)
        return _exit_code(report, fail_on)
    fixed, failures = 0, dict[str, str]()
    for _ in range(_MAX_FIX_ROUNDS):
        changes = fix.changes(report.results, survives, unsafe=options["unsafe_fixes"])
        if not (changes := [change for change in changes if change.source.path not in failures]):
            break
        for change in changes:
            try:
                write(change.text) if write else fix.apply(change)
                fixed += change.fixes
            except CheckError as error:
                failures[change.source.path] = str(error)
        report = make()
    report.failure = "; ".join(failures.values()) or report.failure
    report.figures["fixed"] = fixed
    report.remarks.append(f"{fixed:,} fixed")
    with redirect_stdout(sys.stderr if write else sys.stdout):
        return show(report, options, fail_on)


def show_diff(path: str, old: str, new: str) -> None:
    """A patch that applies as it is when piped, and is harmless on a terminal."""
    from codesearch_drift.fix import apply as fix

    lines: Iterator[str] = fix.diff(printable(os.path.relpath(os.path.realpath(path))), old, new)
    if sys.stdout.isatty():
        parts = (part for line in lines for part in line.rstrip("\r\n").split("\n"))
        lines = ("\t".join(map(printable, part.split("\t"))) + "\n" for part in parts)
    else:
        output.keep_bytes()
    output.write(lines)
