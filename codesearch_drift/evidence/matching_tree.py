"""A tree of only the files that match, found by the same walk that counts the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from codesearch_drift.core import process, ripgrep
from codesearch_drift.core.globs import Scope
from codesearch_drift.evidence import output, plain
from codesearch_drift.evidence.tree import Tree


class MatchingTree(Tree):
    """Each of `searches` is the arguments of a walk. `left_out` finds paths that do not count."""

    def __init__(
        self,
        root: str,
        searches: Sequence[Sequence[str]],
        scope: Scope,
        walk_flags: Sequence[str],
        left_out: re.Pattern[bytes],
    ) -> None:
        self._searches, self._left_out = searches, left_out
        self._walk_flags, self._searched = walk_flags, 0
        # The matching lines of each file in the last walk.
        self.counts: dict[bytes, bytes] = {}
        super().__init__(root, scope=scope, walk_flags=walk_flags)
        self._walked = self._searched

    def _walk_once(self) -> list[bytes]:
        matching: set[bytes] = set()
        for arguments in self._searches:
            argv = [*ripgrep.command(), "-cH", "--stats", "--null", *arguments, *self.walk]
            printed = process.run(argv, self.options)
            self.counts = dict(zip(*output.counted(printed), strict=True))
            self._searched = int(re.findall(rb"\n(\d+) files searched\n", printed[-500:])[-1])
            matching.update(self.counts)
        return sorted(path for path in matching if not self._left_out.search(path))

    @cached_property
    def _listed(self) -> Tree:
        tree = Tree(self.root, scope=self._scope, walk_flags=self._walk_flags)
        tree.drop({at for at, path in enumerate(tree.files) if self._left_out.search(path)})
        return tree

    def searched(self, scope: Scope) -> int:
        """How many files of a scope were searched."""
        if any(scope) or self._scope.include or self._searched <= plain.FEW_FILES:
            return plain.searchable(self._listed, scope)
        return self._searched
