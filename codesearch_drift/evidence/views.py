"""Which files each query sees: a guard all that git tracks, any other what ripgrep would search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codesearch_drift.core import globs
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.progress import Progress
from codesearch_drift.core.settings import Settings
from codesearch_drift.evidence import guards
from codesearch_drift.evidence.guards import Allowance, GuardEvidence
from codesearch_drift.evidence.measurement import Measurement
from codesearch_drift.evidence.queries import QueryEvidence
from codesearch_drift.evidence.tracked import TrackedTree
from codesearch_drift.evidence.tree import HiddenTree, Place, Tree
from codesearch_drift.model.search import Search


class Setup(NamedTuple):
    """What holds for every tree of a run. `without` are the query files."""

    settings: Settings
    without: Sequence[str] = ()
    cache: bool = False
    all_files: bool = False
    progress: Progress | None = None


class Views:
    """The trees that some queries need. Nothing is searched before `measure`."""

    def __init__(self, place: Place, queries: Sequence[Search], setup: Setup) -> None:
        self._setup = setup
        self._groups: dict[tuple[str, ...] | None, list[Search]] = {}
        for query in queries:
            self._groups.setdefault(_view_of(query), []).append(query)
        self._has_names = any(query.query.name for query in self._groups.get(None, ()))
        self.trees = {view: self._tree(place, view) for view in self._groups}
        self._measured: dict[tuple[str, ...] | None, Measurement] = {}
        self._evidence: dict[int, QueryEvidence] = {}
        self.allowances: list[Allowance] = []

    def _tree(self, place: Place, view: tuple[str, ...] | None) -> Tree:
        needed = {query.query.scope for query in self._groups[view]}
        needed |= {Scope()} if view is None and self._has_names else set()
        without, scope = self._setup.without, Scope((), self._setup.settings.exclude)
        if view:
            return HiddenTree(place, view, without=without, scope=scope, needed=needed)
        kind = TrackedTree if view is None else Tree
        return kind(place, without=without, scope=scope, needed=needed)

    @property
    def tracked(self) -> TrackedTree | None:
        """The guards' tree, if there are guards."""
        tree = self.trees.get(None)
        return tree if isinstance(tree, TrackedTree) else None

    def measure(self) -> Views:
        """Run all the queries."""
        _, _, cache, all_files, progress = self._setup
        for view, queries in self._groups.items():
            more = [guards.COMMENTS] * (view is None and self._has_names)
            self._measured[view] = Measurement(
                self.trees[view],
                queries,
                more=more,
                cache=cache,
                all_files=all_files or view is None,
                progress=progress,
            )
            if more:
                self.allowances = guards.allowances(self._measured[view])
        return self

    def evidence(self, query: Search) -> QueryEvidence:
        """The evidence for one of the queries."""
        if id(query) not in self._evidence:
            measured = self._measured[_view_of(query)]
            self._evidence[id(query)] = (
                GuardEvidence(query, measured, self.allowances)
                if query.query.is_guard
                else QueryEvidence(query, measured, self._setup.settings.volume_ceiling)
            )
        return self._evidence[id(query)]

    def guard(self, query: Search) -> GuardEvidence:
        """As `evidence`, for a guard."""
        evidence = self.evidence(query)
        assert isinstance(evidence, GuardEvidence)
        return evidence

    def unused(self) -> Iterator[Allowance]:
        """The comments that name one of the guards, and allow no line."""
        for query in self._groups.get(None, ()):
            if query.query.name and not self.guard(query).rejection(query.reading):
                yield from self.guard(query).unused()

    def searched(self) -> int:
        """How many files the trees hold between them."""
        trees = list(self.trees.values())
        return len(trees[0].files if len(trees) == 1 else {f for t in trees for f in t.files})


def _view_of(query: Search) -> tuple[str, ...] | None:
    """None for a guard. For any other query, those of its globs that name a hidden path."""
    if query.query.is_guard:
        return None
    return tuple(filter(globs.names_hidden, query.query.scope.include))
