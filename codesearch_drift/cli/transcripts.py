"""`transcripts`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from codesearch_drift.agents.transcripts import places
from codesearch_drift.agents.transcripts.export import Habits
from codesearch_drift.agents.transcripts.reader import Transcript, UnknownFormat
from codesearch_drift.agents.transcripts.review import Review
from codesearch_drift.cli import output, reporting
from codesearch_drift.core.errors import CLEAN, CheckError
from codesearch_drift.core.files import repository_top, write_text
from codesearch_drift.core.text import counted, printable
from codesearch_drift.model.report import NotChecked


@click.command("transcripts")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--root", type=click.Path(exists=True, file_okay=False), help="Replay on this tree.")
@click.option(
    "--export",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help="Write the recurring searches as a new query file, or to stdout.",
)
@reporting.report_options
def command(paths: tuple[str, ...], root: str | None, export: str | None, **options: Any) -> int:
    """Audit the searches that Claude Code, Codex and Gemini CLI made.

    PATH is a transcript, an event stream or a folder of them. Without one, this project's own
    transcripts are read from the agents' usual places. Nothing in them is executed.

    \b
    Examples:
      codesearch-drift transcripts --root .
      codesearch-drift transcripts --export queries.txt
    """
    if export and export != "-" and os.path.lexists(export):
        raise CheckError(f"{export}: exists already; --export writes only a new file")
    settings = reporting.settings([root or "."], options)
    transcripts, skipped = _open(paths)
    habits = Habits()
    review = Review(transcripts, settings, root, habits.observe if export else None)
    review.report.not_checked += skipped
    review.report.list_not_checked = settings.strict
    if not export:
        return reporting.show(review.report, options, settings.fail_on)
    searches = sum(1 for _ in review.report)
    text, count = habits.query_file()
    if not count:
        raise CheckError(
            f"nothing to export: none of {counted(searches, 'search', 'searches')} recurs"
        )
    if export == "-":
        output.write([text])
    else:
        write_text(export, text)
        output.write([f"Wrote {counted(count, 'query', 'queries')} to {printable(export)}.\n"])
    return CLEAN


def _open(paths: tuple[str, ...]) -> tuple[list[Transcript], list[NotChecked]]:
    """A file of unknown format is passed over and counted, unless it was named itself."""
    files = [
        file
        for path in paths
        for file in (places.under(Path(path)) if os.path.isdir(path) else [path])
    ]
    transcripts, skipped = [], []
    for file in files if paths else places.of_project(repository_top(".") or "."):
        try:
            transcripts.append(Transcript(str(file)))
        except UnknownFormat as error:
            if isinstance(file, str):
                raise
            skipped.append(NotChecked(str(file), 1, str(error).removeprefix(f"{file}: ")))
    if not transcripts:
        where = f"in {', '.join(paths)}" if paths else "for this project; name a file or a folder"
        causes = (f"{each.path}: {each.reason}" for each in skipped[:3])
        raise CheckError(f"no transcripts found {where}", *causes)
    return transcripts, skipped
