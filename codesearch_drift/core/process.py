"""The only code that starts programs. It takes argument lists and never uses a shell."""

from __future__ import annotations

import os
import resource
import select
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from codesearch_drift.core.errors import NOT_FINISHED, CheckError, TimeLimit

Argv = Sequence[str | bytes]

_FIRST_BLOCK_BYTES = 1 << 15
_BLOCK_BYTES = 1 << 20
_TRICKLE_BYTES = 1 << 17
_FILL_SECONDS = 0.0007
_TIDY_SECONDS = 0.5
_MAX_STDERR = 1 << 16


class Group:
    """Programs that can be stopped together, such as those of one call to the server."""

    def __init__(self) -> None:
        self.running: set[subprocess.Popen[bytes]] = set()
        self.stopped = False

    def stop(self) -> None:
        """End those that run, and start no more."""
        self.stopped = True
        for child in list(self.running):
            child.kill()


_everything = Group()
# The group of the work at hand. Threads that help with that work inherit it.
group = ContextVar("group", default=_everything)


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
    fds: tuple[int, ...] = ()
    # A limit on its heap in bytes, where the system can set one for another process.
    memory: int = 0
    # The exit codes that are no failure.
    fine: tuple[int, ...] = (0, 1)


def find(name: str) -> str | None:
    """A program's absolute path."""
    return _find(name, os.environ.get("PATH", os.defpath))


@cache
def _find(name: str, search_path: str) -> str | None:
    # Relative PATH entries are skipped: they would point into the checked project.
    folders = [""] if os.sep in name else filter(os.path.isabs, search_path.split(os.pathsep))
    paths = (os.path.abspath(os.path.join(folder, name)) for folder in folders)
    return next((p for p in paths if os.access(p, os.X_OK) and os.path.isfile(p)), None)


def heed_stop() -> None:
    """Raise if this work has been stopped."""
    if _everything.stopped or group.get().stopped:
        raise CheckError("interrupted")


def start(argv: Argv, **popen: Any) -> subprocess.Popen[bytes]:
    """Start a program that the caller will watch and end."""
    heed_stop()
    try:
        return subprocess.Popen(argv, **popen)
    except (OSError, ValueError) as error:
        raise CheckError(f"cannot run {os.fsdecode(argv[0])}: {error}") from error


@contextmanager
def _search(argv: Argv, options: Options, stdin: bytes) -> Iterator[_Pipes]:
    """Run a search program, then raise unless it exited with 0 or 1."""
    child = start(
        argv,
        cwd=options.cwd,
        env=options.env,
        pass_fds=options.fds,
        stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    )
    groups = (_everything, group.get())
    for each in groups:
        each.running.add(child)
    try:
        # A stop may have come while the program was starting.
        heed_stop()
        if options.memory and sys.platform == "linux":
            with suppress(OSError, ValueError):
                resource.prlimit(child.pid, resource.RLIMIT_DATA, (options.memory,) * 2)
        pipes = _Pipes(child, os.path.basename(os.fsdecode(argv[0])), stdin, options.timeout)
        yield pipes
        code = child.wait()
    finally:
        child.kill()
        child.__exit__(None, None, None)
        for each in groups:
            each.running.discard(child)
    if code not in options.fine:
        raise Failed(pipes.name, code, pipes.stderr.decode(errors="replace"))


class _Pipes:
    """Serves a child's pipes. Only the time spent waiting on the child counts to its limit."""

    def __init__(
        self, child: subprocess.Popen[bytes], name: str, stdin: bytes, timeout: float
    ) -> None:
        self.name = name
        self.stderr = b""
        self.open = {p.fileno(): p for p in (child.stdin, child.stdout, child.stderr) if p}
        self._child = child
        self._unsent = memoryview(stdin)
        self._timeout = self._left = timeout
        self._poller = select.poll()
        if child.stdin:
            os.set_blocking(child.stdin.fileno(), False)
        for fd, pipe in self.open.items():
            self._poller.register(fd, select.POLLOUT if pipe is child.stdin else select.POLLIN)

    def serve(self, room: memoryview) -> int:
        """Wait once, and return how many bytes of output went into `room`."""
        if self._left <= 0:
            raise TimeLimit(f"{self.name} {NOT_FINISHED} {self._timeout:g} s")
        began, size = time.monotonic(), 0
        for fd, event in self._poller.poll(self._left * 1000):
            if self.open[fd] is self._child.stdin:
                self._unsent = self._unsent[_send(fd, self._unsent) :]
                done = not self._unsent or event != select.POLLOUT
            elif self.open[fd] is self._child.stderr:
                done = not (data := os.read(fd, _MAX_STDERR))
                self.stderr = (self.stderr + data)[:_MAX_STDERR]
            else:
                done = not (size := os.readv(fd, [room]))
            if done:
                self._poller.unregister(fd)
                self.open.pop(fd).close()
        self._left -= time.monotonic() - began
        return size

    def widen(self) -> bool:
        """A wide pipe saves most of the context switches on a large output (Linux only)."""
        import fcntl

        with suppress(OSError, ValueError, AttributeError):
            fcntl.fcntl(self._child.stdout or -1, fcntl.F_SETPIPE_SZ, _BLOCK_BYTES)
            return True
        return False


def stream(argv: Argv, options: Options, *, stdin: bytes = b"") -> Iterator[bytes]:
    """A search program's output, in blocks."""
    with _search(argv, options, stdin) as pipes:
        buffer, filled = memoryview(bytearray(_FIRST_BLOCK_BYTES)), 0
        widened = False
        while pipes.open:
            size = pipes.serve(buffer[filled:])
            filled += size
            if widened and not stdin and 0 < size < _TRICKLE_BYTES and filled < len(buffer):
                # ripgrep writes 8 kB at a time. Waking for each costs more than the search.
                time.sleep(_FILL_SECONDS)
            if filled == len(buffer) or (filled and not pipes.open):
                yield bytes(buffer[:filled])
                if filled == _FIRST_BLOCK_BYTES:
                    buffer = memoryview(bytearray(_BLOCK_BYTES))
                    widened = pipes.widen()
                filled = 0


def _send(fd: int, data: memoryview) -> int:
    try:
        return os.write(fd, data)
    except BlockingIOError:
        return 0
    except BrokenPipeError:
        return len(data)


def run(argv: Argv, options: Options | None = None, *, stdin: bytes = b"") -> bytes:
    """A search program's whole output."""
    return b"".join(stream(argv, options or Options(), stdin=stdin))


def finds(argv: Argv, options: Options) -> bool:
    """Whether a search program exits with 0."""
    try:
        run(argv, options._replace(fine=(1,)))
    except Failed as failure:
        if failure.code:
            raise
        return True
    return False


def stop_all(*, wait: bool = False) -> None:
    """End every running search, and start no more. `wait` gives their threads time to tidy up."""
    busy = bool(_everything.running)
    _everything.stop()
    if wait and busy:
        time.sleep(_TIDY_SECONDS)


def resume() -> None:
    """Allow programs again after `stop_all`, for cleaning up."""
    _everything.stopped = False
