"""The only code that starts programs. It takes argument lists and never uses a shell."""

from __future__ import annotations

import os
import select
import subprocess
import time
from collections.abc import Generator, Sequence
from functools import cache
from typing import IO, Any, NamedTuple

from codesearch_drift.errors import CheckError, TimeLimit

Argv = Sequence[str | bytes]

_PIPE_BYTES = 1 << 20
_MAX_STDERR = 1 << 16
_running: set[subprocess.Popen[bytes]] = set()
_stopping = False


class Failed(CheckError):
    """A program ended with a code that means neither "found" nor "not found"."""

    def __init__(self, program: str, code: int, stderr: str) -> None:
        lines = stderr.strip().splitlines()
        cause = "; ".join(lines[:3]) or "no message"
        if code < 0:
            super().__init__(f"{program} was killed by signal {-code}")
        else:
            super().__init__(f"{program} failed with exit {code}: {cause}")
        self.code = code
        self.stderr = stderr


class Options(NamedTuple):
    """Where a program runs, and for how many seconds at most."""

    cwd: str | None = None
    timeout: float = 600
    env: dict[str, str] | None = None


def find(name: str) -> str | None:
    """A program's absolute path."""
    return _find(name, os.environ.get("PATH", os.defpath))


@cache
def _find(name: str, search_path: str) -> str | None:
    # Relative PATH entries are skipped: they would point into the checked project.
    folders = [""] if os.sep in name else filter(os.path.isabs, search_path.split(os.pathsep))
    paths = (os.path.abspath(os.path.join(folder, name)) for folder in folders)
    return next((p for p in paths if os.access(p, os.X_OK) and os.path.isfile(p)), None)


def start(argv: Argv, **popen: Any) -> subprocess.Popen[bytes]:
    """Start a program that the caller will watch and end."""
    if _stopping:
        raise CheckError("interrupted")
    try:
        return subprocess.Popen(argv, **popen)
    except (OSError, ValueError) as error:
        raise CheckError(f"cannot run {os.fsdecode(argv[0])}: {error}") from error


def stream(
    argv: Argv,
    options: Options,
    *,
    stdin: bytes = b"",
    into: IO[bytes] | None = None,
    block: int = _PIPE_BYTES,
) -> Generator[bytes, None, None]:
    """Yield a search program's output in blocks, then raise unless it exited with 0 or 1.

    The time limit leaves out the time that the consumer takes over each block.
    """
    name = os.path.basename(os.fsdecode(argv[0]))
    child = start(
        argv,
        cwd=options.cwd,
        env=options.env,
        stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
        stdout=into or subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    )
    _running.add(child)
    try:
        stderr = yield from _pump(child, name, stdin, options.timeout, block)
        code = child.wait()
    finally:
        child.kill()
        child.__exit__(None, None, None)
        _running.discard(child)
    if code not in (0, 1):
        raise Failed(name, code, stderr.decode(errors="replace"))


def _pump(
    child: subprocess.Popen[bytes], name: str, stdin: bytes, timeout: float, block: int
) -> Generator[bytes, None, bytes]:
    pipes = {pipe.fileno(): pipe for pipe in (child.stdin, child.stdout, child.stderr) if pipe}
    poller = select.poll()
    for fd, pipe in pipes.items():
        poller.register(fd, select.POLLOUT if pipe is child.stdin else select.POLLIN)
    parts: list[bytes] = []
    size, stderr, unsent, left = 0, b"", memoryview(stdin), timeout
    while pipes:
        began = time.monotonic()
        ready = poller.poll(left * 1000) if left > 0 else []
        if not ready:
            raise TimeLimit(f"{name} did not finish within {timeout:g} s")
        for fd, event in ready:
            if pipes[fd] is child.stdin:
                unsent = unsent[_send(fd, unsent) :]
                done = not unsent or event != select.POLLOUT
            elif pipes[fd] is child.stderr:
                done = not (data := os.read(fd, _MAX_STDERR))
                stderr = (stderr + data)[:_MAX_STDERR]
            else:
                done = not (data := os.read(fd, _PIPE_BYTES))
                if size < 1 << 15 <= size + len(data):
                    _widen(fd)
                parts.append(data)
                size += len(data)
            if done:
                poller.unregister(fd)
                pipes.pop(fd).close()
        left -= time.monotonic() - began
        if size and (size >= block or not pipes):
            yield b"".join(parts)
            parts, size = [], 0
    return stderr


def _send(fd: int, data: memoryview) -> int:
    try:
        return os.write(fd, data[: select.PIPE_BUF])
    except BrokenPipeError:
        return len(data)


def _widen(fd: int) -> None:
    """A wide pipe saves most of the context switches on a large output (Linux only)."""
    import contextlib
    import fcntl

    with contextlib.suppress(OSError, AttributeError):
        fcntl.fcntl(fd, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def run(argv: Argv, options: Options | None = None, *, stdin: bytes = b"") -> bytes:
    """A search program's whole output."""
    return b"".join(stream(argv, options or Options(), stdin=stdin))


def stop_all() -> None:
    """End every running search, and start no more."""
    global _stopping
    _stopping = True
    for child in list(_running):
        child.kill()
