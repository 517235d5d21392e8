"""Sharing the reading of a tree among processes, as Python uses one core in each."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from codesearch_drift import process
from codesearch_drift.engine import reader
from codesearch_drift.engine.chunks import Leftovers
from codesearch_drift.engine.reader import LENGTH_BYTES, TICKET_BYTES, Order
from codesearch_drift.engine.sorter import Part, Wish
from codesearch_drift.engine.tree import Tree
from codesearch_drift.errors import CheckError
from codesearch_drift.parallel import cores, parallel_map
from codesearch_drift.progress import Progress

# Reading this much takes as long as starting a process.
SHARE_BYTES = 60_000_000
_MAX_PROCESSES = 8
# They must all fit in a pipe at once.
_TICKETS = 2000
_PROGRAM = f"import os, {reader.__name__} as reader; reader.main(); os._exit(0)"


def read(
    tree: Tree,
    files: Sequence[int],
    size: int,
    wishes: Sequence[Wish],
    take: Callable[[Iterator[Part | Leftovers]], None],
    progress: Progress,
) -> None:
    """Read these files, of about `size` bytes. `take` gets each reader's messages, on a thread."""
    run = len(files) // _TICKETS + 1
    runs, before = -(-len(files) // run), progress.done
    progress.total += runs

    def on_ticket(number: int) -> None:
        process.heed_stop()
        progress.done = before + number

    with ExitStack() as stack:
        tickets, entrance = os.pipe()
        stack.callback(os.close, tickets)
        with open(entrance, "wb") as pipe:
            pipe.writelines(n.to_bytes(TICKET_BYTES) for n in range(runs))
        order = Order(tree.root, files, [tree.files[file] for file in files], wishes, tickets, run)
        count = min(size // SHARE_BYTES, cores(), _MAX_PROCESSES)
        sent = pickle.dumps(order) if count > 1 else b""
        others = [stack.enter_context(closing(_elsewhere(sent, tickets))) for _ in range(1, count)]
        parallel_map(take, [*others, reader.read(order, on_ticket)])
    progress.done = before + runs


def _elsewhere(order: bytes, tickets: int) -> Generator[Part | Leftovers, None, None]:
    """As `reader.read`, for a pickled order. A failure is an OSError, as ripgrep may manage."""
    # The process must find the same modules as this one, and none in the working directory.
    argv = [sys.executable, "-P", "-S", "-c", _PROGRAM]
    paths = os.pathsep.join([*sys.path, str(Path(__file__).parents[2])])
    options = process.Options(env=os.environ | {"PYTHONPATH": paths}, fds=(tickets,))
    message = None
    try:
        for message in _messages(process.stream(argv, options, stdin=order)):
            yield message
    except CheckError as error:
        raise OSError(str(error)) from error
    if not isinstance(message, Leftovers):
        raise OSError("a reading process ended early")


def _messages(blocks: Iterator[bytes]) -> Iterator[Part | Leftovers]:
    waiting = bytearray()
    for block in blocks:
        waiting += block
        while len(waiting) >= (end := LENGTH_BYTES + int.from_bytes(waiting[:LENGTH_BYTES])):
            yield pickle.loads(waiting[LENGTH_BYTES:end])
            del waiting[:end]
