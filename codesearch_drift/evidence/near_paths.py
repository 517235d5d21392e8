"""The real path that is nearest to one that does not exist."""

from __future__ import annotations

import os
from collections.abc import Iterator
from difflib import get_close_matches

from codesearch_drift.evidence.interface import NearPath
from codesearch_drift.evidence.repository import Repository


def nearest(repository: Repository, folder: str, path: str) -> NearPath:
    """The same name in another folder, else a like name in its own, else the folder above it."""
    root, folder = repository.root, os.path.realpath(folder)
    wanted = os.path.relpath(os.path.realpath(os.path.join(folder, path)), root).split("/")
    tail = "/" + os.path.normpath(path).lstrip("./")
    namesakes = sorted({*_namesakes(repository, wanted[-1])})
    same = [name for name in namesakes if f"/{name}".endswith(tail)]
    # Folders in different parts of a project often share a name, and nothing else.
    namesakes = same or [
        name
        for name in namesakes
        if {*name.split("/")[:-1]} & {*wanted[:-1]} or os.path.isfile(os.path.join(root, name))
    ]
    if namesakes:
        name = max(namesakes, key=lambda each: _likeness(each.split("/"), wanted))
    else:
        name = _beside(root, wanted)
    real = os.path.join(root, name)
    spelled = os.path.normpath(real) if os.path.isabs(path) else os.path.relpath(real, folder)
    return NearPath(spelled, name, bool(same), os.path.isdir(real))


def _namesakes(repository: Repository, name: str) -> Iterator[str]:
    """The files and folders of this name."""
    part = os.fsencode(f"/{name}")
    for file in repository.tree.files:
        if part in file and (at := (file + b"/").find(part + b"/")) >= 0:
            yield os.fsdecode(file[2 : at + len(part)])


def _likeness(parts: list[str], wanted: list[str]) -> tuple[int, int, int]:
    same_end = len(os.path.commonprefix([parts[::-1], wanted[::-1]]))
    return same_end, len({*parts} & {*wanted}), -len(parts)


def _beside(root: str, wanted: list[str]) -> str:
    depth = len(wanted) - 1
    while depth and not os.path.isdir(os.path.join(root, *wanted[:depth])):
        depth -= 1
    names = os.listdir(os.path.join(root, *wanted[:depth]))
    stem = wanted[depth].rpartition(".")[0] or wanted[depth]
    same_stem = sorted(name for name in names if stem in (name, name.rpartition(".")[0]))
    like = same_stem or get_close_matches(wanted[depth], names, 1, 0.8)
    return "/".join([*wanted[:depth], *like[:1]]) or "."
