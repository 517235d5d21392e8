"""The text of a search's reply. It fits the budget, and says what it leaves out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from codesearch_drift.core.text import clip, counted, printable
from codesearch_drift.search import budget
from codesearch_drift.search.answers import Answer
from codesearch_drift.search.pages import Line
from codesearch_drift.search.request import Request

_NAME_WIDTH = 200
_REMARK_WIDTH = 1000
_FOOTER_ROOM = 250
_MAX_LISTED = 200
# Where not every line fits, this much of an answer's room goes to listing the other files.
_LISTING_SHARE = 0.35


def text(answers: Sequence[Answer], request: Request) -> str:
    """Each answer's totals always appear; the rest shares what room is left."""
    heads = [_head(answer, budget.REPLY_BYTES // (3 * len(answers))) for answer in answers]
    room = budget.REPLY_BYTES - sum(budget.size(head) + _FOOTER_ROOM for head in heads)
    body = _lines if request.output_mode == "content" else _files
    wants = [budget.size(body(answer, request, 10 * room)) for answer in answers]
    shares = budget.shares(wants, room)
    return "\n\n".join(
        "\n".join([*head, *body(answer, request, 10 * room if share >= want else share)])
        for answer, head, share, want in zip(answers, heads, shares, wants, strict=True)
    )


def _head(answer: Answer, room: int) -> list[str]:
    this, other = ("regex", "literal") if answer.regex else ("literal", "regex")
    title, width = (
        f"## {clip(printable(answer.pattern), _NAME_WIDTH)} ({this})",
        min(room, _REMARK_WIDTH),
    )
    if answer.error:
        return [f"{title}: ERROR: {clip(printable(answer.error), width)}"]
    where = f"{answer.files:,} of {counted(answer.searched, 'file')}"
    head = [f"{title}: {counted(answer.total, 'line')} in {where}"]
    if answer.remark:
        head.append(clip(printable(answer.remark), width))
    if answer.other_total is not None:
        head.append(f"Read as {other}, it finds {counted(answer.other_total, 'line')} instead.")
    if answer.flood:
        but = " but definitions" * bool(answer.definitions)
        head.append(
            f"That is {answer.flood}, so no lines{but} are shown. Narrow it. The hits cluster in:"
        )
    return head


def _instead(answer: Answer, room: int) -> list[str]:
    """What an answer has in place of its own lines."""
    other = "literal" if answer.regex else "regex"
    lines = [
        *(_count(*each) for each in answer.clusters),
        *map(_line, answer.definitions),
        *(f"[only as {other}] {_line(line)}" for line in answer.other_lines),
    ]
    return lines[: budget.fitting(lines, room)]


def _lines(answer: Answer, request: Request, room: int) -> list[str]:
    if answer.flood or not answer.total:
        return _instead(answer, room)
    if not answer.lines:
        return [_past_the_end(request.offset, counted(answer.total, "line"))]
    lines = [*map(_line, answer.lines)]
    if sum(line.matches for line in answer.lines) == answer.total and budget.size(lines) <= room:
        return [*map(_line, sorted(answer.lines))]
    files = [_count(*each) for each in answer.counts[: 2 * _MAX_LISTED]]
    kept = budget.fitting(lines, room - min(budget.size(files), int(room * _LISTING_SHARE)))
    if not any(line.matches for line in answer.lines[:kept]) and not all(
        line.matches for line in answer.lines
    ):
        # A match counts for more than its context.
        matches = [line for line in answer.lines if line.matches]
        return [
            *_lines(answer._replace(lines=matches), request, room),
            "There is no room for context.",
        ]
    shown = Counter(line.path for line in answer.lines[:kept] if line.matches)
    first, last = request.offset + 1, request.offset + shown.total()
    part = f"lines {first:,} to {last:,}" if request.offset else f"{last:,}"
    footer = f"Showing {part} of {counted(answer.total, 'line')}, definitions and source first."
    if last == answer.total:
        return [*lines[:kept], footer + " Some context is left out." * (kept < len(lines))]
    footer += f" For more, pass offset {last}."
    if request.offset:
        return [*lines[:kept], footer]
    rest = [(name, n - shown[name]) for name, n in answer.counts if n > shown[name]]
    listed = _listing(rest, room - budget.size(lines[:kept]))
    return [*lines[:kept], f"{footer} The rest is in:", *listed]


def _listing(files: Sequence[tuple[str, int]], room: int) -> list[str]:
    lines = [_count(*each) for each in files[:_MAX_LISTED]]
    left = files[(kept := budget.fitting(lines, room)) :]
    more = f"  and {counted(sum(n for _, n in left), 'line')} in {counted(len(left), 'more file')}"
    return lines[:kept] + [more] * bool(left)


def _files(answer: Answer, request: Request, room: int) -> list[str]:
    if answer.flood or not answer.total:
        return _instead(answer, room)
    page, with_counts = (
        answer.counts[request.offset :][: request.max_results],
        request.output_mode == "count",
    )
    if not page:
        return [_past_the_end(request.offset, counted(answer.files, "file"))]
    lines = [f"{_name(name)}:{count}" if with_counts else _name(name) for name, count in page]
    kept = budget.fitting(lines, room)
    if kept == answer.files:
        return lines
    last = request.offset + kept
    footer = f"Showing files {request.offset + 1:,} to {last:,} of {answer.files:,}."
    return [*lines[:kept], footer + f" For more, pass offset {last}." * (last < answer.files)]


def _past_the_end(offset: int, result: str) -> str:
    return f"The offset {offset:,} skips all {result}. It is no line number: leave it out."


def _line(line: Line) -> str:
    mark = ":" if line.matches else "-"
    shown = "\t".join(map(printable, line.text.split("\t")))
    return f"{_name(line.path)}{mark}{line.number}{mark}{shown}"


def _count(path: str, lines: int) -> str:
    return f"{lines:>7,}  {_name(path)}"


def _name(path: str) -> str:
    return clip(printable(path), 2 * _NAME_WIDTH, len(path))
