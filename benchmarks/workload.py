"""Queries drawn from a tree with a seed, and the plain loop that they are timed against."""

from __future__ import annotations

import random
import re
import subprocess
from collections import Counter
from pathlib import Path

NAME = r"[^\W\d]\w{3,}"
# What to look for in the tree, and the query to make of it.
SHAPES = [
    (rf"({NAME})", "{0}"),
    (rf"({NAME}\.{NAME})", "{0}"),
    (rf"({NAME})\(", "{0}("),
    (rf"({NAME})\(", "{0}()"),
    (rf"({NAME}\[\w{{1,3}}\])", "{0}"),
    (rf"({NAME})", "{0}|{1}"),
    (rf"({NAME})[^\w\n]+({NAME})", "{0}.*{1}"),
    (rf"({NAME})\(", r"\b{0}\("),
    (rf"(?m)^({NAME} {NAME})", "^{0}"),
]
# One query in this many is among the tree's commonest words, but at least two in all.
COMMON_EVERY = 50


def list_files(root: Path) -> list[Path]:
    listing = subprocess.run(
        ["rg", "--no-config", "--files", "--null", "."], cwd=root, capture_output=True, check=True
    )
    return [root / name.decode() for name in sorted(listing.stdout.split(b"\0")[:-1])]


def draw(root: Path, count: int, seed: int) -> list[str]:
    """Distinct queries: each shape in turn, taken from a random place in a random file."""
    rng = random.Random(seed)
    files = list_files(root)

    def some_text() -> str:
        with rng.choice(files).open("rb") as file:
            data = file.read(100_000)
        return "" if b"\0" in data else data.decode(errors="ignore")

    # Words on many lines of many files, such as `struct` and `return`.
    uses: Counter[str] = Counter()
    for _ in range(400):
        in_file = Counter(re.findall(NAME, some_text()))
        uses.update({word: min(times, 30) for word, times in in_file.items()})
    common = sorted(uses, key=lambda word: (-uses[word], word))
    wanted = max(count // COMMON_EVERY, 2) if count >= 10 else 0
    queries = dict.fromkeys(rng.sample(common[: 2 * wanted + 2], wanted))

    def pick(finder: str) -> tuple[str, ...]:
        found = sorted({match.groups() for match in re.finditer(finder, some_text())})
        return rng.choice(found) if found else ()

    misses = 0
    while len(queries) < count:
        finder, template = SHAPES[(len(queries) + misses // 200) % len(SHAPES)]
        query = None
        if words := pick(finder):
            query = template.format(*words, *pick(finder) or words)
        if query is None or query in queries:
            misses += 1
        else:
            queries[query] = None
    return list(queries)


def plain_count(root: Path, query: str, *flags: str) -> int | None:
    argv = ["rg", "--no-config", "--no-mmap", "-c", "--no-filename", *flags, "-e", query, "."]
    done = subprocess.run(argv, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
    return None if done.returncode == 2 else sum(map(int, done.stdout.split()))


def plain_loop(root: Path, queries: list[str]) -> list[tuple[int | None, int | None]]:
    """Two ripgrep runs for each query: its regex count and its literal count."""
    return [(plain_count(root, query), plain_count(root, query, "-F")) for query in queries]
