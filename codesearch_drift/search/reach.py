"""Which files a request may search: inside the root, and never one that may hold a secret."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from codesearch_drift.core import file_types, git, globs, secrets
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import inside, repository_top
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.ripgrep import WITH_HIDDEN
from codesearch_drift.core.text import clip
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.search.request import Request

# An unpacked archive has no .git, but its .gitignore still marks what is private.
_ALWAYS = ["--no-require-git"]


class Reach(NamedTuple):
    """The walk's options, the scope that narrows its files, and the paths that it leaves out."""

    walk_flags: list[str]
    scope: Scope
    left_out: re.Pattern[bytes]


class Unsearchable(CheckError):
    """A path is missing, or a type is unknown. The rules can say what was meant."""


class _Place(NamedTuple):
    """A path of the request, as a glob from the root, and the real file or folder that holds it."""

    glob: str
    base: str


def of(request: Request, excluded: tuple[str, ...]) -> Reach:
    """The walk always starts at the root, so that all its ignore rules apply."""
    top = os.path.realpath(request.root)
    if not os.path.isdir(top):
        raise CheckError(f"{request.root}: not a folder")
    places = [_place(top, path) for path in request.path]
    given = [re.sub(rf"^(!?)(?:{re.escape(top)}|\.)/", r"\1/", glob) for glob in request.glob]
    chosen = [glob for glob in given if glob[:1] != "!"]
    bases = [place.base for place in places] or [_base(top, glob.lstrip("/")) for glob in chosen]
    ignored = [base for base in bases if _is_ignored(top, base)]
    if ignored and len(ignored) < len(bases):
        raise CheckError(f"`{ignored[0]}` is ignored, so search it in a call of its own")
    withheld = f"{secrets.ANYWHERE}|{secrets.WHERE_IGNORED}" if ignored else secrets.ANYWHERE
    for place in places:
        if re.search(withheld, f"./{place.base}", re.I):
            raise CheckError(f"`{place.base}` may hold secrets, so it is never searched")
    flags = [*_ALWAYS, *["--no-ignore"] * bool(ignored), *_type_flags(request.file_type, chosen)]
    if request.hidden or any(map(globs.names_hidden, [*(p.glob for p in places), *chosen])):
        flags += WITH_HIDDEN
    if places or ignored:
        flags += globs.as_exclusions(globs.all_but(os.path.commonpath(bases)))
    starts = [] if any(place.glob == "/" for place in places) else [p.glob for p in places]
    # As in ripgrep, a file that is named is searched whatever the glob.
    files = [place.glob for place in places if os.path.isfile(os.path.join(top, place.base))]
    wanted = [*(each for glob in chosen for each in _from_any(starts, glob)), *files]
    unwanted = [each for glob in given if glob[:1] == "!" for each in _from_any(starts, glob[1:])]
    within = b"|".join(b".*?" + globs.compile_glob(start)[1].pattern for start in starts)
    left_out = b"(?i:%s)" % withheld.encode() + (
        b"|\\A(?!%s)" % within if chosen and starts else b""
    )
    scope = Scope((*(wanted if chosen else starts),), (*excluded, *unwanted))
    return Reach(flags, scope, re.compile(left_out, re.S))


def _place(top: str, path: str) -> _Place:
    target, shown = os.path.join(top, path), clip(path, 200)
    if not inside(top, target):
        raise CheckError(f"the path `{shown}` is outside the root, which is {top}")
    if os.path.exists(target):
        base = os.path.realpath(target).removeprefix(top).lstrip("/")
        return _Place(globs.literal(base), base)
    if not globs.has_wildcard(path):
        raise Unsearchable(f"the path `{shown}` does not exist")
    return _Place(glob := os.path.relpath(target, top), _base(top, glob))


def _base(top: str, glob: str) -> str:
    """The real folder that a glob names before its first wildcard; else ""."""
    folder = os.path.normpath(globs.fixed_folder(glob))
    target = os.path.join(top, folder)
    return folder if folder != "." and os.path.isdir(target) and inside(top, target) else ""


def _is_ignored(top: str, base: str) -> bool:
    """Whether a place is, or is in, a folder whose whole content is ignored."""
    target = os.path.join(top, base)
    folder = target if os.path.isdir(target) else os.path.dirname(target)
    if not base:
        return False
    if not repository_top(folder):
        name = os.path.relpath(folder, top)
        flags = [*_ALWAYS, *WITH_HIDDEN, *globs.as_exclusions(globs.all_but(name))]
        return (
            name != "."
            and not Tree(top, scope=Scope((globs.literal(name),)), walk_flags=flags).files
        )
    # If a name that no rule can know is ignored there, every name is.
    if folder != top and git.ask(folder, "check-ignore", "--no-index", "./any name.at all"):
        return True
    if folder != target and git.ask(folder, "check-ignore", f"./{os.path.basename(target)}"):
        raise CheckError(
            f"`{base}` is ignored by git and may hold secrets, so it is never searched"
        )
    return False


def _type_flags(file_type: str, chosen: list[str]) -> list[str]:
    """Where the globs are only endings, a type of their own spares the walk all other files."""
    if file_type:
        try:
            return [f"--type={file_types.named(file_type)}"]
        except CheckError as error:
            raise Unsearchable(str(error)) from error
    endings = [re.fullmatch(r"(?:.*/)?(\*\.(?:[\w.]+|\{\w+(?:,\w+)*\}))", glob) for glob in chosen]
    if not endings or not all(endings):
        return []
    return [*(f"--type-add=chosen:{found[1]}" for found in endings if found), "--type=chosen"]


def _from_any(starts: list[str], glob: str) -> list[str]:
    """A glob with a slash may start at the root, or at a path of the request."""
    return [glob, *(f"{start}/{glob.lstrip('/')}" for start in starts if "/" in glob.rstrip("/"))]
