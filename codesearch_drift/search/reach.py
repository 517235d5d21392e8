"""Which files a request may search: inside the root, and never one that may hold a secret."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from codesearch_drift.core import file_types, git, globs, process
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.files import inside
from codesearch_drift.core.globs import Scope
from codesearch_drift.core.text import clip
from codesearch_drift.search.request import Request

# These are withheld wherever they are. A template, such as `.env.example`, is not.
_HIDDEN_SECRETS = (
    r"/\.env(?:rc)?(?![^/]*\.(?:example|sample|template|dist)\Z)(?:[._-][^/]*)?\Z"
    r"|/\.(?:git|ssh|aws|azure|gnupg|kube|docker|secrets?|netrc|npmrc|pypirc|pgpass"
    r"|git-credentials|dev\.vars)(?:/|\Z)"
)
# In an ignored folder nothing else marks a file as private, so these are withheld there too.
_IGNORED_SECRETS = (
    r"\.(?:env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars)(?:\.backup)?\Z|/id_(?:rsa|ed25519|ecdsa)"
    r"|/[^/]*(?:credential|secret|password|service.?account)[^/.]*"
    r"(?:\.(?:json|ya?ml|toml|ini|conf|cfg|txt|xml|csv|properties))?\Z"
    r"|\A\./(?:(?!node_modules/|site-packages/)[^/]*/)*(?:secret|credential|key|cert|private)s?/"
)


class Reach(NamedTuple):
    """The walk's options, the scope that narrows its files, and the paths that it withholds."""

    walk_flags: list[str]
    scope: Scope
    withheld: re.Pattern[bytes]


class Unsearchable(CheckError):
    """A path is missing, or a type is unknown. The rules can say what was meant."""


def of(request: Request, excluded: tuple[str, ...]) -> Reach:
    """The walk always starts at the root, so that all its ignore rules apply."""
    top = os.path.realpath(request.root)
    if not os.path.isdir(top):
        raise CheckError(f"{request.root}: not a folder")
    places = [_place(top, path) for path in request.path] or ["."]
    real = [place for place in places if os.path.exists(os.path.join(top, place))]
    ignored = [place for place in real if _is_ignored(top, place)]
    if ignored and len(ignored) < len(places):
        raise CheckError(f"`{ignored[0]}` is ignored by git, so search it in a call of its own")
    chosen = [glob for glob in request.glob if glob[:1] != "!"]
    flags = ["--no-ignore"] * bool(ignored) + _type_flags(request.file_type, chosen)
    if request.hidden or any(map(globs.names_hidden, [*places, *chosen])):
        # An unpacked archive has no .git, but its .gitignore still marks what is private.
        flags += ["--hidden", "--glob=!.git", "--no-require-git"]
    if real == places:
        flags += globs.as_exclusions(globs.all_but(os.path.commonpath(real)))
    starts = [globs.literal(place) if place in real else place for place in places if place != "."]
    starts *= "." not in places
    unwanted = [
        each for glob in request.glob if glob[:1] == "!" for each in _under(starts, glob[1:])
    ]
    wanted = [each for glob in chosen for each in _within(starts, glob, real, top)]
    withheld = f"{_HIDDEN_SECRETS}|{_IGNORED_SECRETS}" if ignored else _HIDDEN_SECRETS
    scope = Scope((*(wanted or starts),), (*excluded, *unwanted))
    return Reach(flags, scope, re.compile(withheld.encode(), re.I))


def _place(top: str, path: str) -> str:
    """A file, a folder or a glob, from the root."""
    target, shown = os.path.join(top, path), clip(path, 200)
    if not inside(top, target):
        raise CheckError(f"the path `{shown}` is outside the root, which is {top}")
    if os.path.exists(target):
        return os.path.relpath(os.path.realpath(target), top)
    if not any(char in path for char in "*?[{"):
        raise Unsearchable(f"the path `{shown}` does not exist")
    return os.path.relpath(target, top)


def _is_ignored(top: str, place: str) -> bool:
    """Whether a place lies in a folder that git ignores. Any other ignored file is refused."""

    def ignored(path: str) -> bool:
        folder, name = os.path.split(os.path.join(top, path))
        return (
            path not in ("", ".") and git.ask(folder, "check-ignore", "--", f"./{name}") is not None
        )

    if not (process.find("git") and ignored(place)):
        return False
    if not os.path.isdir(os.path.join(top, place)) and not ignored(os.path.dirname(place)):
        raise CheckError(
            f"`{place}` is a file that git is told to keep out: ignored files may hold secrets"
        )
    return True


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


def _under(starts: list[str], glob: str) -> list[str]:
    """A glob with a slash may start at the root, or at a path of the request."""
    return [
        glob,
        *(f"{start}/{glob.removeprefix('./')}" for start in starts if "/" in glob.strip("/")),
    ]


def _within(starts: list[str], glob: str, real: list[str], top: str) -> list[str]:
    """The globs for what one selects below the request's paths."""
    glob, found = glob.removeprefix(f"{top}/").removeprefix("./").lstrip("/"), []
    for start in starts:
        if any(globs.literal(p) == start and os.path.isfile(os.path.join(top, p)) for p in real):
            # As in ripgrep, a file that is named is searched whatever the glob.
            found.append(start)
        elif f"/{glob}".startswith(f"{start}/"):
            found.append(f"/{glob}")
        elif "/" not in glob.rstrip("/"):
            found.append(f"{start}/**/{glob}")
        else:
            found.append(f"{start}/{glob}")
    return found or [glob]
