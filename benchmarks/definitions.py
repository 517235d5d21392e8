"""Whether `search` shows a common symbol's definition: definitions.py SEED PROJECT...

Universal Ctags, which must be on PATH, says where the definitions are. From each project, ten
symbols are drawn that it finds defined once and that stand on over 100 lines.
"""

from __future__ import annotations

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import workload
from timing import PROGRAM, run

KINDS = {"function", "func", "method", "class", "struct", "interface", "type", "macro", "enum"}
SYMBOLS = 10


def common_symbols(tree: Path, seed: int) -> Iterator[tuple[str, str, int]]:
    """Each with the place of its definition, and its number of lines."""
    argv = ["ctags", "-L", "-", "--output-format=json", "--fields=+n", "-f", "-"]
    places = defaultdict(list)
    for line in run(argv, tree, run(["rg", "--files", "."], tree)).splitlines():
        if (tag := json.loads(line)).get("kind") in KINDS and tag["name"].isidentifier():
            places[tag["name"]].append(f"{tag['path'].removeprefix('./')}:{tag['line']}:")
    names = sorted(name for name, found in places.items() if len(found) == 1 and len(name) > 5)
    random.Random(seed).shuffle(names)
    for name in names:
        if (lines := workload.plain_count(tree, rf"\b{name}\b") or 0) > 100:
            yield name, places[name][0], lines


def main(seed: str, *projects: str) -> None:
    for project in map(Path, projects):
        drawn = list(islice(common_symbols(project, int(seed)), SYMBOLS))
        missed = [
            f"{name} at {place} ({lines} lines)"
            for name, place, lines in drawn
            if f"\n{place}" not in run([PROGRAM, "search", name], project).decode()
        ]
        print(f"{project.name}: {len(drawn) - len(missed)} of {len(drawn)}", *missed, sep="\n  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
