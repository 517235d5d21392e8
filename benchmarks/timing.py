"""Timing whole processes."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PROGRAM = str(Path(sys.executable).with_name("codesearch-drift"))


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder that also stands in for the user's cache, data and state folders."""
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        for kind in ("CACHE", "DATA", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = f"{folder}/{kind.lower()}"
        yield Path(folder)


def run(argv: Sequence[object], cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    done = subprocess.run(list(map(str, argv)), cwd=cwd, input=stdin, capture_output=True)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{argv[:3]} failed: {done.stderr.decode()}")
    return done.stdout


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*works: Callable[[], object], repeats: int) -> list[float]:
    """The works take turns, so that a busy moment hits them alike. The first round warms up."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats + 1)]
    return [statistics.median(column) for column in zip(*rounds[1:], strict=True)]


def peak_megabytes(argv: Sequence[object], cwd: Path | None = None) -> float:
    """The most memory of a process and its children. A page that they share counts once."""
    child = psutil.Popen(list(map(str, argv)), cwd=cwd, stdout=subprocess.DEVNULL)
    peak = 0
    while child.poll() is None:
        with suppress(psutil.Error):
            family = (child, *child.children(recursive=True))
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.02)
    return peak / 1e6


def linked_copy(source: Path, target: Path) -> None:
    """A copy that takes no room. Its files must be replaced, never written to."""
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cp", "-al", str(source), str(target)], check=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def shown(value: float) -> str:
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.1f} s"
