"""Writing to the terminal: results on stdout, and a progress bar on stderr."""

from __future__ import annotations

import io
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.progress import Progress

_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_BAR_STEPS = 100


def write(chunks: Iterable[str], *, styled: bool = False) -> None:
    """Write to stdout. A closed pipe is no error, and leaves the exit code as it would be."""
    environ = os.environ
    terminal = sys.stdout.isatty() and environ.get("TERM") != "dumb"
    colour = not environ.get("NO_COLOR") and (terminal or bool(environ.get("FORCE_COLOR")))
    for chunk in chunks:
        with _stdout_errors():
            sys.stdout.write(click.unstyle(chunk) if styled and not colour else chunk)
    with _stdout_errors():
        sys.stdout.flush()


def keep_bytes() -> None:
    """From now on, write a file's text with the very bytes that it had."""
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


@contextmanager
def _stdout_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # What is still buffered must have somewhere to go when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise CheckError(f"cannot write the output: {error.strerror}") from error


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that shows only on a terminal, and only once a run has become long."""
    progress, finished = Progress(), threading.Event()

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        with click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr) as bar:
            while not finished.wait(_REDRAW_SECONDS):
                share = min(progress.done / max(progress.total, 1), 1)
                bar.update(max(int(share * _BAR_STEPS) - bar.pos, 0))
        click.echo("\x1b[A\x1b[2K", nl=False, err=True)

    drawer = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield progress
    finally:
        finished.set()
        if drawer.is_alive():
            drawer.join()
