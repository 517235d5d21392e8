"""Evidence for a query, from a measurement of the tree."""

from collections.abc import Iterator, Sequence

from codesearch_drift.core import globs, process, ripgrep
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.text import excerpt
from codesearch_drift.evidence import passages, plain
from codesearch_drift.evidence.interface import Evidence, Volume
from codesearch_drift.evidence.job import UNSIZED, Row
from codesearch_drift.evidence.measurement import TIMEOUT_SECONDS, Measurement, task_for
from codesearch_drift.evidence.passages import Passage
from codesearch_drift.model.finding import MAX_EXAMPLES, Comparison, Counts, Example
from codesearch_drift.model.search import Reading, Search


class QueryEvidence(Evidence):
    """A query is always compared with its own text. Past `ceiling` lines, a size may be a guess."""

    def __init__(self, search: Search, measured: Measurement, ceiling: int = 0) -> None:
        super().__init__(search, TIMEOUT_SECONDS)
        self.tree, self.measured, self._ceiling = measured.tree, measured, ceiling
        self._task = task_for(search, search.pattern)
        self._tally = measured.tally(self._task)

    def counts(self) -> Counts:
        return self.compare(self.search.reading).counts

    def compare(self, meant: Reading) -> Comparison:
        _, regex, literal, both, _, _ = self._tally.totals
        written, stray, missed = (
            regex if self._task[0].valid else None,
            regex - both,
            literal - both,
        )
        return Comparison(written, literal, stray, missed, not (stray or missed), literal=True)

    def volume(self, reading: Reading) -> Volume:
        task = (
            self._task
            if reading.patterns[0] == self.search.pattern
            else task_for(self.search, reading.patterns[0])
        )
        tally = self.measured.tally(task)
        found = _of_reading(reading, tally.totals)
        if found.size >= UNSIZED and found.lines <= self._ceiling:
            found = _of_reading(reading, self.measured.run_plain(task, tally.unsized).totals)
        return found

    def files_in_scope(self) -> int:
        scope, totals = self.search.query.scope, self._tally.totals
        has_lines = totals.regex or totals.literal
        return len(self.tree.scoped(scope)) if has_lines else self.measured.searchable(scope)

    def holds_files(self, scope: Scope) -> bool:
        return globs.selects_any(self.tree.files, scope)

    def offending(self) -> int | None:
        return self.volume(self.search.reading).lines

    def offending_lines(self) -> list[Example]:
        return self.lines(self.search.reading, MAX_EXAMPLES)

    def matches(self, text: str) -> bool | None:
        job, literal = self._task[0], self.search.dialect == "fixed"
        if not (literal or job.valid):
            return None
        if not job.flags and (literal or not job.two_readings):
            return job.pattern in text
        argv = [*ripgrep.command(), *job.arguments(literal=literal), "-"]
        return bool(process.run(argv, stdin=f"{text}\n".encode()))

    def about(self, search: Search) -> Evidence:
        return QueryEvidence(search, self.measured)

    def files(self, reading: Reading) -> Iterator[tuple[int, int]]:
        """Each file in which a reading finds lines, and how many."""
        counts = ((row.file, _of_reading(reading, row).lines) for row in self._tally.rows)
        return (pair for pair in counts if pair[1])

    def passages(self, reading: Reading, most: int) -> list[Passage]:
        """The first lines that a reading finds."""
        files = passages.enough_files(self.files(reading), most)
        return self.passages_in(files, most, reading)

    def passages_in(
        self, files: Sequence[int], most: int, reading: Reading | None = None
    ) -> list[Passage]:
        """As `passages`, in files that are known to match."""
        literal = (reading or self.search.reading).dialect == "fixed"
        arguments = self._task[0].arguments(literal=literal)
        return passages.read(self.tree, arguments, files, most, 0)[:most]

    def lines(self, reading: Reading, most: int) -> list[Example]:
        return self._shown(self.passages(reading, most), _name_of(reading))

    def as_examples(self, lines: Sequence[Passage]) -> list[Example]:
        """Lines that the query finds as it is written."""
        return self._shown(lines, _name_of(self.search.reading))

    def examples(self, meant: Reading) -> tuple[Example, ...]:
        tally = self._tally
        found = tally.differences or plain.compare(
            self.tree, self._task[0], self._differing_files(), tally.totals
        )
        return (*self._shown(found.stray, "regex"), *self._shown(found.missed, "literal"))

    def _shown(self, lines: Sequence[plain.Line | Passage], reading: str) -> list[Example]:
        pattern = self.search.pattern
        return [
            Example(self.tree.shown(each.file), each.number, excerpt(each.text, pattern), reading)
            for each in lines
        ]

    def _differing_files(self) -> list[int]:
        """The first files, as many as hold enough stray lines and enough missed ones."""
        totals, files = self._tally.totals, []
        stray, missed = (
            min(lines - totals.both, MAX_EXAMPLES) for lines in (totals.regex, totals.literal)
        )
        for row in self._tally.rows:
            if (stray > 0 and row.regex > row.both) or (missed > 0 and row.literal > row.both):
                files.append(row.file)
                stray -= row.regex - row.both
                missed -= row.literal - row.both
        return files


def _name_of(reading: Reading) -> str:
    return "literal" if reading.dialect == "fixed" else "regex"


def _of_reading(reading: Reading, row: Row) -> Volume:
    return (
        Volume(row.literal, row.literal_bytes)
        if reading.dialect == "fixed"
        else Volume(row.regex, row.regex_bytes)
    )
