"""Sorting the lines that hold needles by the task that they serve."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from codesearch_drift.evidence.batch import case_folding, edges, tables
from codesearch_drift.evidence.batch.chunks import Chunk
from codesearch_drift.evidence.batch.lines import Lines
from codesearch_drift.evidence.batch.matcher import Matcher, Needle, Places
from codesearch_drift.evidence.batch.needles import Task
from codesearch_drift.evidence.batch.sample import Sample
from codesearch_drift.evidence.batch.tables import (
    LITERAL,
    MARK_BITS,
    MAYBE_SHIFT,
    REGEX,
    SHARED,
    Numbers,
    Table,
)
from codesearch_drift.evidence.job import UNSIZED
from codesearch_drift.regex.literals import Piece

HELD_BYTES = 2 << 20
# A reading's size is wanted only while it is under the volume ceiling.
SIZED_LINES = 5000
_FLOOD = 8 * SIZED_LINES
MAX_PAIRS = 80_000
# Comparing arrays is quicker for a needle that occurs once in this many bytes.
COMMON_EVERY = 1200
# Slices of bytes are quicker to make than slices of a view.
_WORTH_A_COPY = 500
# A key is a task, a line and that line's marks for the task, in one number.
_TASK_SHIFT = 32 + MARK_BITS
_MARKS, _LOW_HALF = (1 << MARK_BITS) - 1, (1 << 32) - 1
_IS_UNSURE = np.array(
    [bool(m >> MAYBE_SHIFT & ~m & (REGEX | LITERAL)) for m in range(1 << MARK_BITS)]
)


class Part(NamedTuple):
    """Some results of a task, as the bytes of a table.

    Without `text` these are rows of files. With it, each row is `file, marks, size` for a line of
    the text, on which ripgrep must decide.
    """

    task: int
    rows: bytes
    text: bytes = b""


class _Unsure(NamedTuple):
    """Lines that a task may match, in order of task, with their spans in the chunk."""

    tasks: Numbers
    files: Numbers
    marks: Numbers
    starts: Numbers
    ends: Numbers


class Sorter:
    """Turns chunks into parts."""

    def __init__(self, tasks: Sequence[Task], sample: Sample) -> None:
        users: defaultdict[Needle, list[tuple[int, int, Piece]]] = defaultdict(list)
        for number, task in enumerate(tasks):
            for reading, mark in ((task.regex, REGEX), (task.literal, LITERAL)):
                for piece in sorted(reading.pieces):
                    for needle in _spelled(piece.text, reading.fold, sample):
                        users[needle].append((number, mark, piece))
        edged = [any(piece.before or piece.after for *_, piece in each) for each in users.values()]
        self._matcher = Matcher(list(users), edged)
        # For each kind of place, the keys that it gives. They lack only the line.
        keys = [
            _keys(each, surrounding) if is_edged or not surrounding else []
            for each, is_edged in zip(users.values(), edged, strict=True)
            for surrounding in range(edges.SURROUNDINGS)
        ]
        self._keys = np.array([key for each in keys for key in each], np.int64)
        self._fans = np.array([*map(len, keys)], np.int64)
        self._firsts = np.cumsum(self._fans) - self._fans
        # The first is for a line that needs no other text.
        self._also = np.array([b"", *(task.regex.also.encode() for task in tasks)], object)
        self._shared = np.array([task.shared for task in tasks])
        # By task and marks, so that a common reading does not use up a rare one's share.
        self._lines_to_size = np.array([_lines_to_size(task, sample) for task in tasks]).ravel()
        self._rows: list[Table] = []
        self._candidates: defaultdict[int, list[Part]] = defaultdict(list)
        self._held = 0

    def parts(self, chunks: Iterable[Chunk]) -> Iterator[Part]:
        """They are held back for a while, as many small ones would cost more."""
        for chunk in chunks:
            lines = Lines(chunk)
            for places in self._portions(self._matcher.find(lines)):
                if len(keys := self._marked(places)):
                    yield from self._add(lines, places, keys)
        yield from self._release()

    def _portions(self, places: Places) -> Iterator[Places]:
        """Bounds the memory where many tasks have the same needle."""
        if (pairs := self._fans.take(places.kinds).sum()) > MAX_PAIRS:
            pairs = self._fans.take((places := places.distinct()).kinds).sum()
        count = -(-int(pairs) // MAX_PAIRS)
        for portion in range(count):
            chosen = places.lines % count == portion if count > 1 else slice(None)
            yield Places(*(column[chosen] for column in places))

    def _marked(self, places: Places) -> Numbers:
        """A key for each pair of a task and a line that counts for it, in order."""
        fans = self._fans.take(places.kinds)
        users, lines = self._firsts.take(places.kinds), places.lines << MARK_BITS
        if (fans != 1).any():
            users = np.repeat(users - (np.cumsum(fans) - fans), fans) + np.arange(fans.sum())
            lines = np.repeat(lines, fans)
        keys: Numbers = self._keys.take(users) | lines
        keys.sort()
        if len(again := np.flatnonzero((keys[1:] ^ keys[:-1]) <= _MARKS)):
            # The last key of each pair gets the marks of the others, which then go.
            lasts = np.searchsorted(keys, keys[again] | _MARKS, "right") - 1
            np.bitwise_or.at(keys, lasts, keys[again])
            keys = np.delete(keys, again)
        return self._with_shared(keys) if self._shared.max() >= 0 else keys

    def _with_shared(self, keys: Numbers) -> Numbers:
        """Marks the lines that a task's shared alternative matches. Only a literal still counts."""
        shared = self._shared.take(keys >> _TASK_SHIFT)
        at = np.flatnonzero(shared >= 0)
        wanted = shared[at] << _TASK_SHIFT | keys[at] & ((1 << _TASK_SHIFT) - 1 - _MARKS) | REGEX
        at = at[keys.take(np.searchsorted(keys, wanted), mode="clip") == wanted]
        keys[at] |= REGEX | SHARED
        return np.delete(keys, at[keys[at] & (LITERAL | LITERAL << MAYBE_SHIFT) == 0])

    def _add(self, lines: Lines, places: Places, keys: Numbers) -> Iterator[Part]:
        """Count the lines that surely match, and keep the text of those that only may."""
        tasks, numbers, marks = keys >> _TASK_SHIFT, keys >> MARK_BITS & _LOW_HALF, keys & _MARKS
        kinds = tasks << MARK_BITS | marks
        sized = np.flatnonzero((self._lines_to_size > 0).take(kinds))
        np.subtract.at(self._lines_to_size, kinds.take(sized), 1)
        offsets = np.empty(lines.count, np.int64)
        offsets[places.lines] = places.offsets
        starts, ends = lines.bounds(numbers.take(sized), offsets)
        files = lines.files(numbers)

        is_unsure = _IS_UNSURE.take(marks.take(sized))
        at = sized[is_unsure]
        unsure = _Unsure(tasks[at], files[at], marks[at], starts[is_unsure], ends[is_unsure])
        # Such a line counts only once ripgrep has decided.
        marks[at] = 0
        runs = tables.changes(tasks << 32 | files)
        counts = tables.add_up(runs, marks, sized, ends - starts)
        rows = np.column_stack([tasks[runs], files[runs], np.minimum(counts, UNSIZED)])
        self._rows.append(rows.astype(np.uint32).compress(counts[:, 0] | counts[:, 1], axis=0))
        self._held += self._rows[-1].nbytes
        yield from self._hold(lines, self._with_other_text(lines, unsure))

    def _with_other_text(self, lines: Lines, unsure: _Unsure) -> _Unsure:
        """A line that only the regex may match is dropped if it lacks the regex's other text."""
        texts = self._also.take(np.where(unsure.marks == REGEX << MAYBE_SHIFT, unsure.tasks + 1, 0))
        found = map(lines.chunk.data.find, texts, unsure.starts.tolist(), unsure.ends.tolist())
        holds = np.fromiter(found, np.int64, len(texts)) >= 0
        return _Unsure(*(column[holds] for column in unsure))

    def _hold(self, lines: Lines, unsure: _Unsure) -> Iterator[Part]:
        rows = np.column_stack([unsure.files, unsure.marks, unsure.ends - unsure.starts])
        text = bytes(lines.text) if len(rows) > _WORTH_A_COPY else lines.text
        spans = zip(unsure.starts.tolist(), unsure.ends.tolist(), strict=True)
        for task, first, last in _runs(unsure.tasks):
            found = b"".join([text[start:end] for start, end in islice(spans, last - first)])
            self._candidates[task].append(Part(task, rows[first:last].tobytes(), found))
            self._held += len(found) + (last - first) * rows.strides[0]
            if self._held > HELD_BYTES:
                yield from self._release()
        if self._held > HELD_BYTES:
            yield from self._release()

    def _release(self) -> Iterator[Part]:
        if self._rows:
            rows = np.concatenate(self._rows)
            rows = rows.take(np.argsort(rows[:, 0], kind="stable"), axis=0)
            for task, first, last in _runs(rows[:, 0].astype(np.int64)):
                yield Part(task, rows[first:last, 1:].tobytes())
        while self._candidates:
            yield merged(self._candidates.popitem()[1])
        self._rows, self._held = [], 0


def _lines_to_size(task: Task, sample: Sample) -> Numbers:
    """For each set of marks. A candidate's text is always needed, and a flood's size never."""
    regex, literal = (
        each.estimate(sample, exact=True) < _FLOOD for each in (task.regex, task.literal)
    )
    marks = np.arange(1 << MARK_BITS)
    wanted = (marks & REGEX > 0) & regex | (marks & LITERAL > 0) & literal
    return np.where(_IS_UNSURE, np.iinfo(np.int64).max, wanted * SIZED_LINES)


def _spelled(text: str, fold: bool, sample: Sample) -> list[Needle]:
    if fold:
        return [Needle(each.encode(), fold=True) for each in case_folding.spellings(text)]
    data = text.encode()
    if len(data) < 2 or sample.estimate(data) * COMMON_EVERY <= sample.size:
        return [Needle(data)]
    order = sorted(range(len(data)), key=lambda at: sample.count(data[at : at + 1]))
    return [Needle(data, order=(*order,))]


def _keys(users: Sequence[tuple[int, int, Piece]], surrounding: int) -> list[int]:
    """One for each task to which a needle so surrounded may matter."""
    marks: defaultdict[int, int] = defaultdict(int)
    for task, mark, piece in users:
        if (matches := edges.is_a_match(piece, surrounding)) is not False:
            marks[task] |= mark if matches else mark << MAYBE_SHIFT
    return [task << _TASK_SHIFT | each for task, each in marks.items()]


def merged(parts: Sequence[Part]) -> Part:
    """One task's parts as one."""
    tasks, rows, texts = zip(*parts, strict=True)
    return Part(tasks[0], b"".join(rows), b"".join(texts))


def _runs(values: Numbers) -> Iterator[tuple[int, int, int]]:
    """Each run of equal values: the value, where the run starts, and where the next does."""
    starts = tables.changes(values).tolist()
    return zip(values[starts].tolist(), starts, [*starts[1:], len(values)], strict=False)
