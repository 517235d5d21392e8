"""Choosing the texts by which each job's lines are found."""

from __future__ import annotations

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from codesearch_drift.evidence.batch import case_folding
from codesearch_drift.evidence.batch.sample import Sample
from codesearch_drift.evidence.job import Job
from codesearch_drift.regex.literals import Piece, may_fold, pieces, second_text
from codesearch_drift.regex.translate import escape

# Hyperscan refuses a long literal, and the start of one is rare enough.
MAX_CHARACTERS = 250
# An alternative that occurs once in this many bytes is counted once for all tasks that have it.
SHARED_EVERY = 30_000
_RUN = re.compile(r"(..?)\1+.?")


class Needles(NamedTuple):
    """Every line that a reading matches holds one of these pieces. `fold` ignores their case."""

    pieces: frozenset[Piece] = frozenset()
    fold: bool = False
    # It holds this text too, which is quicker to test than to ask ripgrep.
    also: str = ""

    def estimate(self, sample: Sample, *, exact: bool) -> float:
        """About how often its exact pieces occur, or else its others."""
        texts = {piece.text for piece in self.pieces if piece.exact == exact}
        return sum(sample.estimate(text.encode(), fold=self.fold) for text in texts)


class Task(NamedTuple):
    """A job and the needles of its readings. Without `counts_regex`, the regex only gives `both`.

    `shared` is the index of the task that counts one of its alternatives. That one has no job.
    """

    job: Job | None
    regex: Needles
    literal: Needles
    counts_regex: bool = True
    shared: int = -1

    @property
    def literal_part(self) -> Task:
        """The task that is left when the regex is counted by a walk of its own."""
        unsure = frozenset(Piece(piece.text, exact=False) for piece in self.literal.pieces)
        return Task(self.job, self.literal._replace(pieces=unsure), self.literal, False)


def choose(job: Job, sample: Sample) -> Task | None:
    """The rarest required text of each reading. None for a job that cannot be batched exactly."""
    if not job.pattern or job.spans_lines or {"\r", "\n", "\0"} & {*job.pattern}:
        return None
    literal = _needles([Piece(job.pattern)], job)
    if not job.two_readings:
        return Task(job, literal if job.valid else Needles(), literal)

    def cost(text: str) -> float:
        return sample.count(text.encode()) + 10 / len(text) ** 2

    if not (found := pieces(job.pattern, cost)):
        return None
    regex = _needles(found, job, may_fold(job.pattern))
    also = "" if regex.fold or found[0].exact else second_text(job.pattern, cost)
    return Task(job, regex._replace(also=also), literal)


def _needles(found: Iterable[Piece], job: Job, fold: bool = False) -> Needles:
    fold = fold or "--ignore-case" in job.flags or "--smart-case" in job.flags
    is_understood = {*job.flags} <= {"--ignore-case", "--word-regexp"}

    def fitted(piece: Piece) -> Piece:
        # A run such as `-----` is found at every byte of a longer one, so all runs share a needle.
        text = piece.text[: 4 if _RUN.fullmatch(piece.text) else MAX_CHARACTERS]
        text = case_folding.spellable(text) if fold else text
        if not (piece.exact and is_understood and text == piece.text):
            return Piece(text, exact=False)
        if "--word-regexp" in job.flags:
            return piece._replace(before=piece.before or "no word", after="no word")
        return piece

    return Needles(frozenset(map(fitted, found)), fold)


def with_shared(tasks: Sequence[Task], sample: Sample) -> list[Task]:
    """The tasks, then one for each common alternative, as `struct` is in `struct|a`, `struct|b`."""

    def commonest(task: Task) -> Needles | None:
        plain = (each for each in task.regex.pieces if each == Piece(each.text))
        alone = [task.regex._replace(pieces=frozenset([each])) for each in sorted(plain)]
        found = max(alone, key=lambda each: each.estimate(sample, exact=True), default=None)
        is_common = found and found.estimate(sample, exact=True) * SHARED_EVERY >= sample.size
        return found if is_common and task.job and task.job.two_readings else None

    chosen = [*map(commonest, tasks)]
    shared = [each for each, users in Counter(chosen).items() if each and users > 1]
    places = {each: at for at, each in enumerate(shared, len(tasks))}
    rest = (
        task._replace(
            regex=each._replace(pieces=task.regex.pieces - each.pieces), shared=places[each]
        )
        if each and each in places
        else task
        for task, each in zip(tasks, chosen, strict=True)
    )
    return [*rest, *(Task(None, each, Needles()) for each in shared)]


@contextmanager
def as_arguments(needles: Iterable[Needles]) -> Iterator[list[str]]:
    """ripgrep arguments that find them all."""
    lines = {
        f"(?i:{escape(piece.text, 'rust')})" if group.fold else escape(piece.text, "rust")
        for group in needles
        for piece in group.pieces
    }
    with tempfile.NamedTemporaryFile("wb", prefix="codesearch-drift-") as file:
        file.write("\n".join(sorted(lines)).encode())
        file.flush()
        yield ["--dfa-size-limit=24M", "--regex-size-limit=1G", "-f", file.name]
