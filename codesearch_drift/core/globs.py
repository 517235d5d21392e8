"""Scopes: ripgrep's glob syntax, matched against a list of paths.

Asking ripgrep would cost a walk for each scope, and its `-g` brings ignored files back.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from codesearch_drift.core import file_types
from codesearch_drift.core.errors import CheckError

_PIECES = r"(?<![^/])\*\*(?:/|\Z)|\*+|\[[!^]?+\]?+[^\]]*\]|\\.|."
_MAX_WILDCARDS = 12


class Scope(NamedTuple):
    """Globs and file types that narrow a search. With none, the whole tree is searched."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    other_types: tuple[str, ...] = ()


def literal(path: str) -> str:
    """A glob that selects exactly this file or folder."""
    return "/" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)


@lru_cache(maxsize=1024)
def compile_glob(glob: str) -> tuple[bytes, re.Pattern[bytes]]:
    """The start that all selected paths share, and a regex to search `./`-prefixed paths with."""
    anchored = glob.startswith("./") or "/" in glob.rstrip("/")
    body = glob.removeprefix("./").strip("/")
    if body in ("", "."):
        return b"./", re.compile(b"")
    if body.count("*") > _MAX_WILDCARDS:
        raise CheckError(f"the glob `{glob}` has more than {_MAX_WILDCARDS} stars")
    end = "/" if glob.endswith("/") else r"(?:/|\Z)"
    if anchored:
        regex = r"\A\./" + _translate(body)
    elif re.match(r"\*[^*?]", body) and body[1] not in "{[":
        regex = "(?!\\A)" * (body == "*.") + _translate(body[1:])
    else:
        regex = "/" + _translate(body)
    try:
        compiled = re.compile(os.fsencode(regex + end), re.S)
    except re.error as error:
        raise CheckError(f"the glob `{glob}` has a bad range or brace") from error
    prefix = re.split(r"[\\*?\[{]", body)[0] if anchored else ""
    return os.fsencode("./" + prefix), compiled


def _translate(glob: str) -> str:
    parts, depth = [], 0
    for piece in re.findall(_PIECES, glob, re.S):
        depth += (piece == "{") - (piece == "}")
        if piece in ("[", "\\") or depth < 0:
            raise CheckError(f"the glob `{glob}` has an unpaired `{piece}`")
        if piece == "**/":
            parts.append("(?:.*/)?")
        elif piece[0] == "*":
            parts.append("[^/]*")
        elif piece[0] == "[":
            negated = piece[1] in "!^"
            members = "-".join(map(re.escape, piece[1 + negated : -1].split("-")))
            parts.append(f"[{'^' * negated}{members}]")
        else:
            special = {"?": "[^/]", "{": "(?:", "}": ")", ",": "|" if depth else ","}
            parts.append(special.get(piece) or re.escape(piece[-1]))
    return "".join(parts)


def select(paths: Sequence[bytes], scope: Scope) -> Sequence[int]:
    """The indexes of the sorted, `./`-prefixed paths that lie in a scope."""
    if not any(scope):
        return range(len(paths))
    chosen = sorted({*_matching(paths, scope.include)}) if scope.include else range(len(paths))
    return list(_narrowed(paths, chosen, scope))


def selects_any(paths: Sequence[bytes], scope: Scope) -> bool:
    """Whether `select` would find a path. It stops at the first."""
    chosen = _matching(paths, scope.include) if scope.include else range(len(paths))
    return next(iter(_narrowed(paths, chosen, scope)), None) is not None


def _matching(paths: Sequence[bytes], globs: Sequence[str]) -> Iterator[int]:
    for glob in globs:
        prefix, regex = compile_glob(glob)
        near = range(bisect_left(paths, prefix), bisect_left(paths, prefix + b"\xff" * 5))
        yield from compress(near, map(regex.search, paths[near.start : near.stop]))


def _narrowed(paths: Sequence[bytes], chosen: Iterable[int], scope: Scope) -> Iterable[int]:
    if scope.types:
        wanted = _of_types(scope.types).search
        chosen = (at for at in chosen if wanted(paths[at]))
    unwanted = [compile_glob(glob)[1] for glob in scope.exclude]
    for regex in [*unwanted, _of_types(scope.other_types)] if scope.other_types else unwanted:
        chosen = _lacking(regex, paths, chosen)
    return chosen


def _lacking(
    regex: re.Pattern[bytes], paths: Sequence[bytes], chosen: Iterable[int]
) -> Iterator[int]:
    search = regex.search
    return (at for at in chosen if not search(paths[at]))


@lru_cache(maxsize=1024)
def _of_types(types: tuple[str, ...]) -> re.Pattern[bytes]:
    """A type's globs match a file's own name, never a folder's."""
    names = (glob for each in types for glob in file_types.globs()[each])
    spelled = (_translate(g[1:]) if g.startswith("*.") else "/" + _translate(g) for g in names)
    return re.compile(rf"(?:{'|'.join(spelled)})\Z".encode())


def fixed_folder(glob: str) -> str:
    """The folders that a glob names before its first wildcard."""
    return re.split(r"[*?\[{]", glob)[0].rpartition("/")[0]


def has_wildcard(glob: str) -> bool:
    """Whether it may select more than one path."""
    return any(char in glob for char in "*?[{")


def names_hidden(glob: str) -> bool:
    """Whether a glob spells out a name that starts with a dot."""
    return re.search(r"(?:^|[/{,])\.[^./]", glob) is not None


def as_exclusions(globs: Iterable[str]) -> list[str]:
    """ripgrep's options to leave these out of a walk, so that it never opens them."""
    return [
        f"--glob=!{glob.removeprefix('.') if glob[:2] == './' else glob}" for glob in globs if glob
    ]


def all_but(path: str) -> list[str]:
    """Globs for most of what lies beside a path, so that a walk from the root goes straight to it.

    Started at the path itself, ripgrep before 15 would lose some of the root's ignore rules.
    """
    found, above = [], ""
    for name in filter(None, path.split("/")):
        plain = re.match(r"[\w.-]*", name, re.A)
        assert plain is not None
        found += [f"{above}/{name[:at]}[!{char}]*" for at, char in enumerate(plain[0])]
        above += literal(name)
    return found


def may_reach(scope: Scope, folder: str) -> bool:
    """Whether a scope may hold a file in a folder whose content is unknown."""
    inside = os.fsencode(f"./{folder}/")
    starts = [compile_glob(glob)[0] for glob in scope.include] or [b"./"]
    near = any(start.startswith(inside) or inside.startswith(start) for start in starts)
    return near and bool(select([inside + b"\0"], Scope((), scope.exclude)))
