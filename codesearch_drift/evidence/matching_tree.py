"""A tree of only the files that match, found by the same walk that counts the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

from codesearch_drift.core import globs, process, ripgrep
from codesearch_drift.core.globs import Scope
from codesearch_drift.evidence import output
from codesearch_drift.evidence.tree import Tree


class MatchingTree(Tree):
    """Each of `searches` is the arguments of one walk. `withheld` finds paths to leave out."""

    def __init__(
        self,
        root: str,
        searches: Sequence[Sequence[str]],
        scope: Scope,
        walk_flags: Sequence[str],
        withheld: re.Pattern[bytes],
    ) -> None:
        self._searches, self._withheld = searches, withheld
        self._searched: list[bytes] = []
        # The matching lines of each file in the last walk.
        self.counts: dict[bytes, bytes] = {}
        super().__init__(root, scope=scope, walk_flags=walk_flags)
        self._walked = len(self._searched)

    def _walk_once(self) -> list[bytes]:
        matching: set[bytes] = set()
        for arguments in self._searches:
            argv = [*ripgrep.command(), "-cH", "--include-zero", "--null", *arguments, *self.walk]
            self._searched, counts = output.counted(process.run(argv, self.options))
            pairs = zip(self._searched, counts, strict=True)
            self.counts = dict(compress(pairs, map(b"0".__ne__, counts)))
            matching.update(self.counts)
        return sorted(path for path in matching if not self._withheld.search(path))

    @cached_property
    def _in_scope(self) -> list[bytes]:
        paths = sorted(self._searched)
        chosen = (paths[at] for at in globs.select(paths, self._scope))
        return [path for path in chosen if not self._withheld.search(path)]

    def searched(self, scope: Scope) -> int:
        """How many files of a scope were searched."""
        if not (any(scope) or self._scope.include or "--hidden" in self.walk):
            return len(self._searched)
        return len(globs.select(self._in_scope, scope))
