"""`search`."""

from __future__ import annotations

import json
from typing import Any, get_args

import click

from codesearch_drift.cli import output, reporting
from codesearch_drift.cli.search_words import SearchWords
from codesearch_drift.core.errors import CLEAN, COULD_NOT_CHECK, FINDINGS
from codesearch_drift.core.text import unicode
from codesearch_drift.hosts import query_file
from codesearch_drift.search import reply
from codesearch_drift.search.answers import Answer, answer
from codesearch_drift.search.request import DEFAULT_RESULTS, OutputMode, Request


@click.command(
    "search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("words", metavar="QUERY... [PATH]...", nargs=-1, required=True)
@click.option("--root", default=".", type=click.Path(), help="Default: the working directory.")
@click.option("--path", multiple=True, help="Only this folder, file or glob under the root.")
@click.option("--glob", multiple=True, help="Or -g. Only these files; after `!`, not these.")
@click.option("--file-type", default="", metavar="TYPE", help="Or -t. A ripgrep type, such as py.")
@click.option("--hidden", is_flag=True, help="Search hidden files too.")
@click.option(
    "--output-mode",
    type=click.Choice(get_args(OutputMode)),
    default="content",
    help="Or -l, or -c.",
)
@click.option("--context-lines", default=0, metavar="N", help="Or -C. Lines around each match.")
@click.option(
    "--max-results", default=DEFAULT_RESULTS, metavar="N", help="For each query. Default: 100."
)
@click.option("--offset", default=0, metavar="N", help="Skip so many results.")
@click.option("--max-patterns", type=int, metavar="N", help="Default: 5.")
@click.option("--volume-ceiling", type=int, metavar="LINES", help="Default: 5000.")
@reporting.factor_option
@reporting.plain_format_option
@reporting.config_option
def command(words: tuple[str, ...], **options: Any) -> int:
    """Search: literal unless -E, with true totals and bounded output.

    Each QUERY is one query-file line. A flag given on its own applies to the query after it.
    After the first query, a word that names a file or folder is a PATH; -e makes it a query.
    Exits with 1 if a count is over the ceiling or far from its expect:.

    \b
    Example:
      codesearch-drift search 'argv[0]' '-E TODO|FIXME f:src expect:20'
    """
    given = SearchWords(words, options["root"])
    fields = {name: options[name] for name in Request._fields[1:]} | given.fields
    fields |= {name: options[name] + given.fields[name] for name in ("path", "glob")}
    request = Request("search", **fields)
    wanted = [query_file.from_argument(line, number=at) for at, line in enumerate(given.queries, 1)]
    answers = answer(request, wanted, reporting.settings([request.root], options))
    if options["format"] == "json":
        output.write([json.dumps({"version": 1, "results": list(map(_entry, answers))}), "\n"])
    else:
        output.write([reply.text(answers, request), "\n"])
    if any(each.error for each in answers):
        return COULD_NOT_CHECK
    return FINDINGS if any(each.unexpected for each in answers) else CLEAN


def _entry(answer: Answer) -> dict[str, Any]:
    if answer.error:
        return {
            "pattern": answer.pattern,
            "regex": answer.regex,
            "error": answer.error,
            "total": None,
        }
    lines = {
        name: [line._replace(path=unicode(line.path))._asdict() for line in getattr(answer, name)]
        for name in ("lines", "definitions", "other_lines")
    }
    counts = {
        name: [{"path": unicode(path), "lines": count} for path, count in getattr(answer, name)]
        for name in ("counts", "clusters")
    }
    return answer._asdict() | lines | counts | {"error": None}
