"""`audit`."""

from __future__ import annotations

import os
from typing import Any

import click

from codesearch_drift.checks import audit, query_files
from codesearch_drift.cli import output, reporting
from codesearch_drift.core.errors import CLEAN, CheckError
from codesearch_drift.core.files import inside, repository_top
from codesearch_drift.hosts import query_file
from codesearch_drift.model.report import Report


@click.command("audit")
@click.argument("root", required=False, type=click.Path())
@click.argument("files", metavar="[QUERY_FILE]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("-e", "lines", multiple=True, metavar="QUERY", help="One query-file line.")
@click.option("--queries", multiple=True, metavar="FILE", help="The same as a QUERY_FILE.")
@reporting.report_options
@reporting.factor_option
@reporting.fix_options
@reporting.change_options
@click.option("--counts", is_flag=True, help="Add a table of every query's lines.")
@click.option("--if-present", is_flag=True, help="Pass if the project has no query file.")
@click.option("--pre-commit", is_flag=True, help="Judge what pre-commit is being run on.")
def command(
    root: str | None, files: tuple[str, ...], lines: tuple[str, ...], **options: Any
) -> int:
    """Run each query as a regex and as a literal, and judge it.

    The query files default to those in the settings, else the nearest queries.txt, and ROOT
    to the folder where they are named or found. The file `-` is stdin.

    \b
    Examples:
      codesearch-drift audit . queries.txt
      codesearch-drift audit src -e 'argv[0]' -e '-E TODO|FIXME'
      codesearch-drift audit --since origin/main
    """
    if root == "-":
        root, files = ".", ("-", *files)
    if root is None:
        given_any = lines or options["queries"]
        root = "." if given_any else query_files.default_root(reporting.settings(["."], options))
    _refuse_slips(root, given=bool(files or lines))
    settings = reporting.settings([root, "."], options)
    paths = [*files, *options["queries"]]
    if not paths and not lines:
        paths = list(query_files.default_files(root, settings))
    if not paths and not lines and options["if_present"]:
        click.echo("The project has no query file, so there is nothing to audit.", err=True)
        return CLEAN
    if not paths and not lines:
        raise CheckError(
            f"no queries: there is no {query_files.DEFAULT_FILE}. Name a query file, give one "
            "query with -e, or run `codesearch-drift scan` to check the searches in scripts"
        )
    if options["pre_commit"] and not (options["since"] or options["staged"]):
        options |= _run_of_pre_commit(root)
    fixing = reporting.wants_fixes(options)
    given = query_file.read("-") if "-" in paths else []
    given += [query_file.from_argument(line, number=at) for at, line in enumerate(lines, 1)]
    paths = list({os.path.realpath(path): path for path in paths if path != "-"}.values())

    def make() -> Report:
        request = audit.Request(
            root,
            paths,
            given,
            reporting.change(root, options),
            tracked_only=options["pre_commit"],
            # A count that leaves files out for one run is not the ratchet's own.
            tighten=fixing and not options["exclude"] and not _is_part(root, paths),
            cache=not options["no_cache"],
        )
        with output.progress_bar("Searching") as progress:
            report = audit.audit(request, settings, progress)
        report.list_counts = options["counts"]
        return report

    return reporting.fix_and_show(make, options, settings.fail_on)


def _run_of_pre_commit(root: str) -> dict[str, Any]:
    """pre-commit names the range of a push, and git names the index of a commit."""
    if not (since := os.environ.get("PRE_COMMIT_FROM_REF")):
        return {"staged": "GIT_INDEX_FILE" in os.environ}
    from codesearch_drift.evidence.change import as_if_staged

    pushed = as_if_staged(root, os.environ.get("PRE_COMMIT_TO_REF") or "HEAD")
    return {
        "since": since,
        "staged": True,
        "head": click.get_current_context().with_resource(pushed),
    }


def _is_part(root: str, paths: list[str]) -> bool:
    """Whether the root is only a part of what a query file in its repository is for."""
    real = os.path.realpath(root)
    folders = (os.path.dirname(os.path.realpath(path)) for path in paths)
    above = (folder for folder in folders if folder != real and inside(folder, real))
    return any(
        repository_top(folder) and repository_top(folder) == repository_top(real)
        for folder in above
    )


def _refuse_slips(root: str, *, given: bool) -> None:
    """Any first argument ends up as ROOT, so say what it may have been meant as."""
    if not os.path.exists(root):
        from difflib import get_close_matches

        group = click.get_current_context().find_root()
        names = group.command.list_commands(group) if isinstance(group.command, click.Group) else []
        near = get_close_matches(root, names, 1, 0.7)
        hint = f"; did you mean `{near[0]}`?" if near else "" if given else "; a query needs -e"
        raise CheckError(f"{root}: no such file or folder{hint}")
    if not given and os.path.basename(root) == query_files.DEFAULT_FILE:
        raise CheckError(f"the first argument is the tree to search: codesearch-drift . {root}")
