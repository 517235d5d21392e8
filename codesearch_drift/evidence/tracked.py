"""What a guard covers: every text file that git tracks, or would track after `git add`."""

from __future__ import annotations

import os
import re
import stat
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from codesearch_drift.core import git, process, ripgrep
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import UTF_16_MARKS, read_bytes, repository_top
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.parallel import parallel_map
from codesearch_drift.core.ripgrep import WITH_HIDDEN
from codesearch_drift.evidence.tree import Place, Tree

_HEAD_BYTES = 8000
_SIGNATURE_BYTES = 32
_CONTROL = rb"[\0-\x08\x0e-\x1a\x1c-\x1f\x7f]"


class TrackedTree(Tree):
    """Files are always searched by name and as text, so no ignore rule or NUL hides a line.

    `left_out` counts the tracked paths that hold no text, by kind.
    """

    as_text = True

    def __init__(
        self,
        place: Place | str,
        *,
        without: Iterable[str] = (),
        scope: Scope | None = None,
        needed: Iterable[Scope] = (Scope(),),
    ) -> None:
        self.left_out: Counter[str] = Counter()
        flags = [*WITH_HIDDEN, "--no-ignore-global"]
        super().__init__(place, without=without, scope=scope, walk_flags=flags, needed=needed)
        files = sorted({file for each in needed for file in self.scoped(each)})
        self.drop(self._not_text(files))

    def list_files(self, needed: Sequence[Scope]) -> list[bytes]:
        """Where git has no file, as in an unpacked archive, ripgrep walks the folder."""
        if self.place.names is not None:
            return self.place.names
        names = listed_by_git(self.root, "--others", "--exclude-standard")
        return names or super().list_files(needed)

    def worth_a_walk(self, files: Sequence[int]) -> bool:
        """A walk would miss the tracked files that an ignore rule matches."""
        return False

    def _not_text(self, files: Sequence[int]) -> set[int]:
        root, kinds = os.fsencode(self.root) + b"/", {}
        for file in files:
            try:
                mode = os.lstat(root + self.files[file]).st_mode
            except (FileNotFoundError, NotADirectoryError):
                kinds[file] = "missing file"
            except OSError as error:
                raise CheckError(f"{self.shown(file)}: cannot read: {error.strerror}") from error
            else:
                if not stat.S_ISREG(mode) and not self.single:
                    kinds[file] = "submodule" if stat.S_ISDIR(mode) else "link"
        missing = [self.shown(file) for file, kind in kinds.items() if kind == "missing file"]
        if any(
            is_left_out_by_git(os.path.abspath(path)) for path in missing[:: len(missing) // 20 + 1]
        ):
            raise CheckError(
                "this sparse checkout lacks files that a guard covers; "
                "use --staged or --since, or run `git sparse-checkout disable`"
            )
        argv = [*ripgrep.command(), "--files-with-matches", "--null", "-e", r"\x00"]
        batches = self.named([file for file in files if file not in kinds])
        outputs = parallel_map(lambda names: process.run([*argv, *names], self.options), batches)
        for path in b"".join(outputs).split(b"\0")[:-1]:
            if (
                is_binary(read_bytes(os.fsdecode(root + path), head=_HEAD_BYTES))
                and not self.single
            ):
                kinds[self.find(path)] = "binary file"
        self.left_out.update(kinds.values())
        return set(kinds)


def listed_by_git(root: str, *options: str) -> list[bytes]:
    """The paths in git's index under a folder, sorted, each starting with `./`."""
    if (top := repository_top(real := os.path.realpath(root))) is None:
        return []
    # In a hook, git's variables hold only at the top.
    prefix = "" if real == top else os.path.relpath(real, top) + "/"
    under = [f":(literal){prefix}"] * bool(prefix)
    paths = git.output(top, "ls-files", "-z", "--cached", *options, "--", *under).split(b"\0")[:-1]
    names = [path[len(os.fsencode(prefix)) :] for path in paths] if prefix else paths
    # A file with a merge conflict is listed once for each side.
    return sorted([b"./" + name.removesuffix(b"/") for name in dict.fromkeys(names)])


def is_binary(head: bytes) -> bool:
    """Whether a file that holds a NUL is data, such as an image, or text with a stray NUL.

    Data starts with a signature that is not text, or is dense with control characters.
    """
    with suppress(UnicodeDecodeError):
        if head.startswith(UTF_16_MARKS):
            head = head.decode("utf-16").encode()
    starts_as_text = "\ufffd" not in head[:8].decode(errors="replace")[:4]
    if not starts_as_text or re.search(_CONTROL, head[:_SIGNATURE_BYTES].replace(b"\0", b"")):
        return True
    return len(re.findall(_CONTROL, head)) > max(4, len(head) // 30)


def is_left_out_by_git(path: str) -> bool:
    """Whether git tracks a file that a sparse checkout does not have."""
    top = repository_top(path)
    listed = top and git.ask(top, "ls-files", "-t", "--", f":(literal){os.path.relpath(path, top)}")
    return bool(listed and listed.startswith("S"))
