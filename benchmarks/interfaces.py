"""Each interface beside its baseline: python benchmarks/interfaces.py SMALL LARGE TRANSCRIPTS

SMALL is a project of about 200 files and LARGE one of tens of thousands. TRANSCRIPTS is a folder
of them. The baseline for scan needs ShellCheck on PATH.
"""

from __future__ import annotations

import json
import os
import shlex
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import anyio
import timing
import workload
from mcp import Client, StdioServerParameters
from timing import PROGRAM, run

from codesearch_drift.core.text import counted
from codesearch_drift.notes import database

sys.path.append(str(Path(__file__).parent.parent))
from tests.editor.client import Editor

SEED = 201
BARE_LOOP = """import subprocess, sys
for query in sys.argv[1:]:
    for flags in ([], ["-F"]):
        subprocess.run(["rg", "--no-config", "-c", *flags, "-e", query, "."], capture_output=True)
"""
PARSE_ONLY = """import json, pathlib, sys
for path in sys.argv[1:]:
    for line in open(path, "rb"):
        try: json.loads(line)
        except ValueError: pass
"""
Work = Callable[[], object]


def report(name: str, size: str, baseline: str, theirs: float, ours: float) -> None:
    times = (timing.shown(ours), baseline, timing.shown(theirs), f"{ours / theirs:.2f}")
    timing.row(name, size, *times)


def compare(name: str, size: str, baseline: str, theirs: Work, ours: Work, repeats: int) -> None:
    report(name, size, baseline, *timing.medians(theirs, ours, repeats=repeats))


def bare_python() -> None:
    run([sys.executable, "-c", "import json, subprocess"])


def walk(tree: Path) -> Work:
    return lambda: run(["rg", "--no-config", "-c", "no_such_text_anywhere", "."], tree)


def words(tree: Path, count: int) -> list[str]:
    drawn = workload.draw(tree, 9 * count + 20, SEED)[9:]
    present = (each for each in drawn if each.isidentifier() and workload.plain_count(tree, each))
    return list(islice(present, count))


def audit(tree: Path, size: str, repeats: int) -> None:
    drawn = workload.draw(tree, 9, SEED)
    for queries in (drawn[1:2], drawn[1:4]):
        given = [argument for query in queries for argument in ("-e", query)]
        loop = [sys.executable, "-c", BARE_LOOP, *queries]
        works = (lambda argv=argv: run(argv, tree) for argv in (loop, [PROGRAM, *given]))
        name = f"audit, {counted(len(queries), 'query', 'queries')}"
        compare(name, size, "bare loop", *works, repeats)


def pre_commit(tree: Path, size: str, repeats: int, folder: Path) -> None:
    (queries := folder / "queries.txt").write_text("\n".join(workload.draw(tree, 20, SEED)))
    script = next(tree.rglob("*.sh"), None) or next(tree.rglob("*.md"))
    os.environ["PRE_COMMIT_HOME"] = str(folder / "pre-commit")

    def hook(entry: str, name: str) -> Work:
        settings = {"id": "x", "name": "x", "entry": entry, "language": "system"}
        settings |= {"always_run": True, "pass_filenames": False}
        (config := folder / name).write_text(
            json.dumps({"repos": [{"repo": "local", "hooks": [settings]}]})
        )
        argv = [sys.executable, "-m", "pre_commit", "run", "-c", config, "--files", "none"]
        return lambda: run(argv, folder)

    run(["git", "init", "-q", folder])
    for name, *argv in (("20 queries", "audit", tree, queries), ("scan of a file", "scan", script)):
        ours = hook(shlex.join(map(str, [PROGRAM, *argv])), "ours.yaml")
        compare(
            f"pre-commit, {name}", size, "empty hook", hook("true", "empty.yaml"), ours, repeats
        )


def scan(tree: Path, size: str, repeats: int) -> None:
    compare("scan", size, "one walk", walk(tree), lambda: run([PROGRAM, "scan"], tree), repeats)
    if scripts := sorted(tree.rglob("*.sh")):
        works = (lambda a=a: run([*a, *scripts], tree) for a in (["shellcheck"], [PROGRAM, "scan"]))
        compare("scan", counted(len(scripts), "script"), "ShellCheck", *works, 1)


def hook(tree: Path, size: str, repeats: int) -> None:
    word = words(tree, 1)[0]
    calls = {
        "no search": "git status",
        "a search": f"rg -n '{word}' . | head",
        "a faulty search": rf"rg '{word}\|zzz'",
    }
    for name, command in calls.items():
        payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}}).encode()
        ours = partial(run, [PROGRAM, "hook", "claude"], tree, payload)
        compare(f"hook, {name}", size, "bare Python", bare_python, ours, repeats)


def search(tree: Path, size: str, repeats: int) -> None:
    five = words(tree, 5)
    one, all_five = (
        lambda some=some: run([PROGRAM, "search", *some], tree) for some in (five[:1], five)
    )
    compare("search, 1 pattern", size, "one walk", walk(tree), one, repeats)
    compare("search, 5 patterns", size, "1 pattern", one, all_five, repeats)

    async def served() -> list[float]:
        server = StdioServerParameters(
            command=PROGRAM, args=["mcp", str(tree)], env=dict(os.environ)
        )
        times: dict[int, list[float]] = {1: [], 5: [], 0: []}
        async with Client(server) as client:
            for count in [1, 5, 0] * (repeats + 1):
                began = time.perf_counter()
                await client.call_tool("search_text", {"pattern": five[:count] or "noSuchName"})
                times[count].append(time.perf_counter() - began)
        return [statistics.median(each[1:]) for each in times.values()]

    single, several, absent = anyio.run(served)
    [one_walk] = timing.medians(walk(tree), repeats=repeats)
    report("MCP, 1 pattern", size, "one walk", one_walk, single)
    report("MCP, finding nothing", size, "one walk", one_walk, absent)
    report("MCP, 5 patterns", size, "1 pattern", single, several)


def lsp(tree: Path, size: str, repeats: int) -> None:
    """Typing at the end of the script that is nearest to 500 lines long, and has the most greps."""
    texts = {path: path.read_text(errors="replace") for path in tree.rglob("*.sh")}
    near = sorted(texts, key=lambda path: abs(texts[path].count("\n") - 500))[:5]
    script = max(near, key=lambda path: texts[path].count("grep "))
    text, name = texts[script], str(script.relative_to(tree))
    size = f"{counted(text.count(chr(10)), 'line')}, {text.count('grep ')} greps, in {size}"
    with Editor(tree) as editor:
        report(
            "LSP, opening",
            size,
            "bare Python",
            timing.seconds(bare_python),
            timing.seconds(lambda: editor.start_typing(name, text)),
        )
        for what, typed in (
            ("a keystroke", "echo {}"),
            ("a keystroke in a search", "grep -r 'x{}[0]' ."),
        ):
            keys = (text + typed.format("a" * count) for count in range(999))
            compare(
                f"LSP, {what}",
                size,
                "bare Python",
                bare_python,
                lambda keys=keys: editor.start_typing(name, next(keys)),
                repeats,
            )


def notes(tree: Path, size: str, repeats: int, folder: Path) -> None:
    """10,000 notes on 10 searches. The copies go straight into the database, to save time."""
    rare = (word for word in words(tree, 30) if (workload.plain_count(tree, word) or 0) < 1000)
    for word in islice(rare, 10):
        run([PROGRAM, "notes", "add", word, "--search", word], tree)
    path = str(next(folder.glob("data/*/notes/*.sqlite")))
    real = database.search(path, "", 10)[0]
    for number in range(10_000 - len(real)):
        database.insert(
            path, real[number % len(real)]._replace(claim=f"About topic{number % 997}x")
        )
    start, recall = ([PROGRAM, "notes", "find", word] for word in ("absent", "topic500x"))
    works = (walk(tree), lambda: run(start, tree), lambda: run(recall, tree))
    one_walk, start_up, whole = timing.medians(*works, repeats=repeats)
    report("recall among 10,000, less start-up", size, "one walk", one_walk, whole - start_up)
    os.unlink(path)


def transcripts(folder: Path) -> None:
    every = sorted(folder.rglob("*.jsonl"))
    for files in (every[::10], every):
        size = f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB"
        argvs = ([sys.executable, "-c", PARSE_ONLY, *files], [PROGRAM, "transcripts", *files])
        compare("transcripts", size, "json.loads", *(lambda a=a: run(a) for a in argvs), 3)
        print(f"<!-- peak memory on {size}: {timing.peak_megabytes(argvs[1]):.0f} MB -->")


def main(small: str, large: str, saved: str, *only: str) -> None:
    timing.head("Interface", "Input", "Time", "Baseline", "Its time", "Ratio")
    with timing.scratch() as folder:
        for root, repeats in ((small, 21), (large, 5)):
            tree = Path(root).resolve()
            size = counted(len(workload.list_files(tree)), "file")
            for part in (audit, scan, pre_commit, hook, search, lsp, notes):
                if not only or part.__name__ in only:
                    part(tree, size, repeats, *[folder] * (part in (pre_commit, notes)))
        if not only or "transcripts" in only:
            transcripts(Path(saved))


if __name__ == "__main__":
    main(*sys.argv[1:])
