"""The audit against two ripgrep runs for each query: python benchmarks/audit.py TREE

It stops if any count differs. TREE must be on the same file system as the temporary folder.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import sys
import time
from pathlib import Path

import timing
import workload

SAMPLE = 100
AS_IF_EIGHT_CORES = [
    sys.executable,
    "-c",
    "import os; os.sched_getaffinity = lambda _: range(8); "
    "from codesearch_drift.__main__ import main; main()",
]


def audit(tree: Path, queries: list[str], *flags: str) -> list[tuple[int | None, int | None]]:
    argv = [timing.PROGRAM, "audit", tree, "-", "--format", "json", *flags]
    searches = json.loads(timing.run(argv, stdin="\n".join(queries).encode()))["searches"]
    return [(search["regex_lines"], search["literal_lines"]) for search in searches]


def timed_loop(tree: Path, queries: list[str]) -> tuple[float, dict[str, object]]:
    workload.plain_loop(tree, queries[:1])
    began = time.perf_counter()
    counts = workload.plain_loop(tree, queries)
    return time.perf_counter() - began, dict(zip(queries, counts, strict=True))


def confirm(queries: list[str], ours: list, expected: dict[str, object]) -> None:
    for query, counts in zip(queries, ours, strict=True):
        if expected.get(query, counts) != counts:
            raise SystemExit(f"{query}: we count {counts}, ripgrep counts {expected[query]}")


def report(work: str, seed: int, loop: float, ours: float, checked: int) -> None:
    timing.row(work, seed, timing.shown(loop), timing.shown(ours), f"{loop / ours:.1f}x", checked)


def uncached(tree: Path, count: int, seed: int, *, full: bool) -> None:
    queries = workload.draw(tree, count, seed)
    checked = queries if full or count <= SAMPLE else random.Random(seed).sample(queries, SAMPLE)
    loop, expected = timed_loop(tree, checked)
    confirm(queries, audit(tree, queries, "--no-cache"), expected)
    times = [timing.seconds(lambda: audit(tree, queries, "--no-cache")) for _ in range(3)]
    loop *= count / len(checked)
    report(f"{count:,} queries, no cache", seed, loop, statistics.median(times), len(checked))
    if count == SAMPLE:
        again(tree, queries, seed, loop, expected)


def again(tree: Path, queries: list[str], seed: int, loop: float, before: dict) -> None:
    """Each edit repeats a file's text, so its counts double."""
    audit(tree, queries)
    rng, files, times = random.Random(seed), workload.list_files(tree), []
    edited = rng.sample([file for file in files if b"\0" not in file.read_bytes()[:9999]], 30)
    originals = {file: file.read_bytes() for file in edited}
    for start in (0, 10, 20):
        for file in edited[start : start + 10]:
            file.unlink()
            file.write_bytes(originals[file] + b"\n" + originals[file])
        times.append(timing.seconds(lambda: audit(tree, queries)))
    fresh = dict(zip(queries, audit(tree, queries, "--no-cache"), strict=True))
    confirm(queries, audit(tree, queries), fresh)
    for file, data in originals.items():
        file.write_bytes(data)
    confirm(queries, audit(tree, queries), before)
    report("100 again, 10 files edited", seed, loop, statistics.median(times), len(queries))


def variants(tree: Path, seed: int) -> None:
    """The same queries as whole words, and each with one common alternative."""
    queries = workload.draw(tree, 1000, seed)
    kinds = {"": queries, "-w": [f"-w {each}" for each in queries]}
    kinds["struct|"] = [f"struct|{each}" for each in queries]
    works = (lambda each=each: audit(tree, each, "--no-cache") for each in kinds.values())
    usual, *others = timing.medians(*works, repeats=3)
    for (name, lines), seconds in zip([*kinds.items()][1:], others, strict=True):
        ours = dict(zip(lines, audit(tree, lines, "--no-cache"), strict=True))
        for line in random.Random(seed).sample(lines, 20):
            *flags, pattern = line.split(" ", 1) if name == "-w" else [line]
            counts = tuple(
                workload.plain_count(tree, pattern, *flags, *more) for more in ([], ["-F"])
            )
            confirm([line], [ours[line]], {line: counts})
        print(f"1,000 queries with {name}: {seconds / usual:.2f} times the usual {usual:.1f} s")


def extremes(tree: Path, seed: int, folder: Path) -> None:
    file = folder / "queries.txt"
    file.write_text("\n".join([*workload.draw(tree, 998, seed), "-E ^", "-E ."]))
    for program, workers in (([timing.PROGRAM], "this machine's"), (AS_IF_EIGHT_CORES, "eight")):
        peak = timing.peak_megabytes([*program, "audit", tree, file, "--no-cache"])
        print(f"\n1,000 queries, two matching every line, {workers} workers: {peak:.0f} MB at most")
    queries = workload.draw(tree, SAMPLE, seed)
    for copy in range(10):
        timing.linked_copy(tree, folder / "tenfold" / str(copy))
    once = {
        q: (r and 10 * r, 10 * n) for q, (r, n) in zip(queries, audit(tree, queries), strict=True)
    }
    confirm(queries, audit(folder / "tenfold", queries, "--no-cache"), once)
    small, large = timing.medians(
        *(
            lambda root=root: audit(root, queries, "--no-cache")
            for root in (tree, folder / "tenfold")
        ),
        repeats=1,
    )
    print(f"100 queries on ten times the tree: {large:.1f} s, {large / small:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--counts", type=int, nargs="*", default=[10, 100, 1000])
    parser.add_argument("--full", action="store_true", help="run the loop for every query")
    parser.add_argument("--no-extremes", action="store_true", help="only the table")
    options = parser.parse_args()
    with timing.scratch() as folder:
        timing.linked_copy(options.tree, tree := folder / "tree")
        time.sleep(2)
        timing.head("Work", "Seed", "Plain loop", "Audit", "Ratio", "Counts checked")
        for count in options.counts:
            for seed in options.seeds:
                uncached(tree, count, seed, full=options.full)
        if not options.no_extremes:
            variants(tree, options.seeds[0])
            extremes(tree, options.seeds[0], folder)


if __name__ == "__main__":
    main()
