"""A git worktree for each run. Clean-up never forces."""

from __future__ import annotations

from typing import NamedTuple

from codesearch_drift import git


class Worktree(NamedTuple):
    """A checkout of `base` on a branch of its own."""

    repository: str
    path: str
    branch: str
    base: str

    def create(self) -> None:
        """Check it out."""
        git.run(
            self.repository, "worktree", "add", "--quiet", "-b", self.branch, self.path, self.base
        )

    def remove(self) -> str:
        """Remove it and its branch if nothing would be lost; else say why it is kept."""
        status = git.ask(self.path, "status", "--porcelain", "--untracked-files=normal")
        if status != "":
            return "it has changes" if status else "git cannot read it"
        tips = (git.ask(self.path, "rev-parse", "HEAD") or self.branch, self.branch)
        for tip in tips:
            merged = (
                git.ask(self.repository, "merge-base", "--is-ancestor", tip, to)
                for to in (self.base, "HEAD")
            )
            if all(answer is None for answer in merged):
                return "it has unmerged commits"
        if git.ask(self.repository, "worktree", "remove", self.path) is None:
            return "git would not remove it"
        if git.ask(self.repository, "branch", "--delete", self.branch) is None:
            return "it was removed, but git would not delete its branch"
        return ""
