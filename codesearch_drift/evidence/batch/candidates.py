"""The lines on which ripgrep must decide, held until it can be run on many at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.evidence.batch import tables
from codesearch_drift.evidence.batch.needles import Task
from codesearch_drift.evidence.batch.sorter import Part, merged
from codesearch_drift.evidence.batch.spool import Spool
from codesearch_drift.evidence.batch.tables import LITERAL, MAYBE_SHIFT, REGEX, SHARED, Numbers

MAX_BYTES = 250 << 20
BATCH_BYTES = 1 << 20
# A candidate may begin like a BOM, so nothing may be decoded a second time.
_RAW = ["--text", "--encoding=none"]
# Every line comes back, after a label and a byte that says whether it matches.
_FORMAT = ["--passthru", "-H", "-N", "--field-match-separator=1", "--field-context-separator=0"]


def decided(
    parts: Iterable[Part], tasks: Sequence[Task], *, leave_rest: bool = False
) -> Iterator[Part]:
    """The parts, all as rows of files. One without rows says that its task's may be wrong.

    A worker leaves the rest, so that its parent runs ripgrep once for each task.
    """
    parts, is_full = iter(parts), True
    while is_full:
        held: Spool[int] = Spool()
        with closing(held):
            for part in parts:
                if part.text:
                    held.add(part.task, part.rows)
                    held.add(part.task, part.text)
                else:
                    yield part
                if held.size > MAX_BYTES:
                    break
            is_full = held.size > MAX_BYTES
            if leave_rest and not is_full:
                yield from (
                    batch for task in held.largest_first() for batch in _batches(held, task)
                )
                return

            def decide(task: int, held: Spool[int] = held) -> list[Part]:
                return [
                    each for batch in _batches(held, task) for each in _decide(tasks[task], batch)
                ]

            for found in parallel_map(decide, held.largest_first()):
                yield from found


def _batches(held: Spool[int], task: int) -> Iterator[Part]:
    records, size = held.records(task), 0
    batch: list[Part] = []
    for rows, text in zip(records, records, strict=True):
        if size and size + len(text) > BATCH_BYTES:
            yield merged(batch)
            batch, size = [], 0
        batch.append(Part(task, rows, text))
        size += len(text)
    yield merged(batch)


def _decide(task: Task, lines: Part) -> Iterator[Part]:
    job, text = task.job, lines.text
    assert job is not None
    files, marks, sizes = np.frombuffer(lines.rows, np.int64).reshape(-1, 3).T
    if "--word-regexp" in job.flags and _starts_mid_character(text, sizes):
        yield Part(lines.task, b"")
    literal, regex, unsure = marks & LITERAL, marks & REGEX, marks >> MAYBE_SHIFT & ~marks
    if (unsure & LITERAL).any():
        literal = LITERAL * _matches(job.arguments(literal=True), text, sizes)
    if job.valid and not job.two_readings:
        regex = REGEX * (literal > 0)
    elif (unsure & REGEX).any():
        regex = REGEX * _matches(job.arguments(literal=False), text, sizes)
    elsewhere = marks & SHARED if task.counts_regex else SHARED
    runs = tables.changes(files)
    counts = tables.add_up(runs, literal | regex | elsewhere, np.arange(len(sizes)), sizes)
    rows = np.column_stack([files[runs], counts])
    if len(rows := rows[rows[:, 1:3].any(axis=1)]):
        yield Part(lines.task, tables.as_table(rows).tobytes())


def _starts_mid_character(text: bytes, sizes: Numbers) -> bool:
    """On such a line, what ripgrep's `-w` finds depends on where the line is in its file."""
    return bool((np.frombuffer(text, np.uint8)[np.cumsum(sizes) - sizes] >> 6 == 0b10).any())


def _matches(arguments: Sequence[str], text: bytes, sizes: Numbers) -> NDArray[np.bool_]:
    """Whether ripgrep finds each line."""
    output = process.run([*ripgrep.command(), *_RAW, *_FORMAT, *arguments, "-"], stdin=text)
    label = len(b"<stdin>0")
    if len(output) != len(text) + label * len(sizes):
        raise OSError("ripgrep did not pass every line through")
    verdicts = np.frombuffer(output, np.uint8)[np.cumsum(sizes + label) - sizes - 1]
    return np.equal(verdicts, ord("1"))
