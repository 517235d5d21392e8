"""Judging each search of some transcripts, together with its recorded result."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from codesearch_drift.agents.transcripts.batching import Batching
from codesearch_drift.agents.transcripts.events import Call, Prompt, Reply
from codesearch_drift.agents.transcripts.outcome import outcome
from codesearch_drift.agents.transcripts.reader import Transcript
from codesearch_drift.agents.transcripts.replay import Replay
from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import Source, counted
from codesearch_drift.evidence.direct import DirectEvidence
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.evidence.repository import Repository
from codesearch_drift.hosts import agent_call
from codesearch_drift.lint import Session, lint
from codesearch_drift.model.context import Outcome
from codesearch_drift.model.finding import Result
from codesearch_drift.model.report import NotChecked, Report
from codesearch_drift.model.search import Search
from codesearch_drift.policy import selection

_MAX_PENDING = 1000
_MAX_RECENT = 500
_MAX_REMEMBERED = 100_000
_UNIQUE_ID_LENGTH = 20
_MAX_NOT_CHECKED = 10_000


class _Searches:
    """The searches of one call, and the verdict on each for every outcome seen so far."""

    def __init__(self, found: list[Search], unread: list[str]) -> None:
        self.found, self.unread = found, unread
        self.verdicts: dict[tuple[int, Outcome], Result] = {}


class _Pending(NamedTuple):
    path: str
    line: int
    searches: _Searches


class Review:
    """`report` streams the results; the totals are complete once it has been read."""

    def __init__(
        self,
        transcripts: Iterable[Transcript],
        settings: Settings,
        root: str | None = None,
        observe: Callable[[Search, Result], None] | None = None,
    ) -> None:
        self.batching = Batching()
        self.last_call = ""
        # Every search, also those that could not be judged.
        self.made = 0
        self.report = Report(self._results(transcripts), ("search", "searches"))
        self._settings = settings
        self._repository = Repository(root) if root else None
        self._observe = observe
        # A resumed session repeats the calls of the one before.
        self._earlier_files: set[int] = set()
        self._recorded_root = ""
        # Agents repeat themselves, and judging costs far more than reading.
        self._recent: dict[tuple[object, ...], _Searches] = {}

    def _results(self, transcripts: Iterable[Transcript]) -> Iterator[Result]:
        files = unknown = unreadable = 0
        for transcript in transcripts:
            self.batching.begin(transcript.path)
            yield from self._file(transcript)
            files += 1
            unknown += transcript.unknown_records
            unreadable += transcript.unreadable
            for line in transcript.unreadable_lines:
                self._skip(transcript.path, line, "the line is cut short, too long or not JSON")
        self.batching.begin("")
        self._summarise(files, unknown, unreadable)

    def _file(self, transcript: Transcript) -> Iterator[Result]:
        pending: dict[str, _Pending] = {}
        this_file: set[int] = set()
        self._recorded_root = ""
        for line, event in transcript.events():
            if isinstance(event, Reply):
                waiting = pending.pop(event.id, None)
                judged = list(self._judge(waiting, event)) if waiting else []
                self.batching.reply(event, all(worked for _, worked in judged))
                yield from (result for result, _ in judged if result)
            elif isinstance(event, Prompt):
                self.batching.interrupt(event.thread)
            else:
                self._recorded_root = self._recorded_root or event.folder
                self.last_call = agent_call.shell_text(event.tool, event.fields) or event.tool
                if not (
                    agent_call.may_search(event.tool, event.fields)
                    and self._is_new(event, this_file)
                ):
                    self.batching.call(line, event, ())
                    continue
                searches = self._searches(transcript, line, event)
                self.batching.call(line, event, searches.found)
                if event.id in pending or len(pending) > _MAX_PENDING:
                    oldest = event.id if event.id in pending else next(iter(pending))
                    yield from self._unanswered(pending.pop(oldest))
                pending[event.id] = _Pending(transcript.path, line, searches)
        for waiting in pending.values():
            yield from self._unanswered(waiting)
        if len(self._earlier_files) < _MAX_REMEMBERED:
            self._earlier_files |= this_file

    def _is_new(self, call: Call, this_file: set[int]) -> bool:
        if len(call.id) < _UNIQUE_ID_LENGTH:
            return True
        key = hash((call.id, repr(call.fields)))
        if len(this_file) < _MAX_REMEMBERED:
            this_file.add(key)
        return key not in self._earlier_files

    def _replay(self) -> Replay | None:
        return Replay(self._recorded_root, self._repository.root) if self._repository else None

    def _searches(self, transcript: Transcript, line: int, call: Call) -> _Searches:
        replay, other_grep = self._replay(), transcript.format.other_grep
        key = (call.tool, repr(call.fields), call.folder, other_grep, replay)
        if key not in self._recent:
            if len(self._recent) >= _MAX_RECENT:
                self._recent.clear()
            folders = (replay.path(call.folder or "."),) if replay else ()
            other_grep = other_grep or "macOS's grep" * call.folder.startswith("/Users/")
            context = agent_call.context_for(transcript.path, folders, other_grep)
            self._recent[key] = _Searches(*agent_call.read(call.tool, call.fields, context))
        searches = self._recent[key]
        for reason in searches.unread:
            self._skip(transcript.path, line, reason)
        if searches.found and searches.found[-1].context.call.tool:
            self.last_call = f"{call.tool} {searches.found[-1].written}"
        return searches

    def _unanswered(self, waiting: _Pending) -> Iterator[Result]:
        return (result for result, _ in self._judge(waiting, None) if result)

    def _judge(
        self, waiting: _Pending, reply: Reply | None
    ) -> Iterator[tuple[Result | None, bool]]:
        """Each search's result, and whether it ran and found something."""
        searches, verdicts = waiting.searches.found, waiting.searches.verdicts
        heads = sum(not search.flow.has_input for search in searches)
        for at, search in enumerate(searches):
            self.made += 1
            alone = len(searches) == 1 or (heads == 1 and not search.flow.has_input)
            recorded = outcome(search, reply, alone, self._settings)
            if (at, recorded) not in verdicts:
                verdicts[at, recorded] = self._verdict(search, recorded)
            result = verdicts[at, recorded]
            reason = result.incomplete
            source = Source(waiting.path, result.source.text, editable=False, line=waiting.line)
            result = Result(source, *result[1:])
            if reason:
                self._skip(waiting.path, waiting.line, reason)
            if self._observe:
                self._observe(search, result)
            failed = result.findings or (reply and reply.failed)
            worked = recorded.kind in ("found", "unknown") and not failed
            yield result if result.findings or not reason else None, worked

    def _verdict(self, search: Search, recorded: Outcome) -> Result:
        search = search._replace(context=search.context._replace(outcome=recorded))
        search = replay.search(search) if (replay := self._replay()) else search
        timeout, repository = self._settings.search_timeout, self._repository
        evidence = (
            DirectEvidence(search, timeout, repository) if repository else Evidence(search, timeout)
        )
        [result] = lint([search], Session(self._settings, lambda _: evidence))
        return selection.shown(result, self._settings)

    def _skip(self, path: str, line: int, reason: str) -> None:
        if len(self.report.not_checked) < _MAX_NOT_CHECKED:
            self.report.not_checked.append(NotChecked(path, line, reason))
        else:
            self.report.not_listed += 1

    def _summarise(self, files: int, unknown: int, unreadable: int) -> None:
        report, batching = self.report, self.batching
        worst = [run._asdict() for run in batching.worst]
        totals = {
            "runs": batching.runs,
            "searches": batching.searches,
            "seconds": round(batching.seconds, 1),
        }
        report.figures |= {
            "files": files,
            "unknown_records": unknown,
            "unreadable_lines": unreadable,
        }
        report.figures["batching"] = totals | {"worst": worst}
        report.remarks.append(f"{counted(files, 'transcript')} read")
        report.remarks += [counted(unknown, "unknown record")] * bool(unknown)
        report.remarks += [counted(unreadable, "unreadable line")] * bool(unreadable)
        if batching.runs:
            report.passages.append(
                f"Batching: {batching.searches:,} independent searches went one message at a time, "
                f"in {counted(batching.runs, 'run')}, with {batching.seconds:,.0f} s of waiting."
            )
            for path, line, searches, seconds in batching.worst[:3]:
                report.passages.append(
                    f"  {path}:{line}: {searches} searches"
                    + f", {seconds or 0:.0f} s" * bool(seconds)
                )
