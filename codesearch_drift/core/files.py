"""Reading and writing users' files, and keeping a repository's paths inside it."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator

from codesearch_drift.core.errors import CheckError

MAX_FILE_BYTES = 10_000_000
UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def read_bytes(path: str, *, head: int = 0) -> bytes:
    """A whole file, or stdin for `-`, up to the size limit; or only its `head`."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(head or MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CheckError(f"{path}: cannot read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise CheckError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return data


def read_text(path: str) -> str:
    """A UTF-8 file with its BOM and line ends kept, so that it can be written back."""
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: str) -> str:
    """As `read_text`, for the bytes of a file."""
    try:
        text = data.decode()
        bad = data.find(b"\0")
    except UnicodeDecodeError as error:
        text, bad = "", error.start
    if bad >= 0:
        line = data.count(b"\n", 0, bad) + 1
        raise CheckError(
            f"{path}:{line}: not UTF-8 text (byte 0x{data[bad]:02x}); save it as UTF-8"
        )
    return text


def write_text(path: str, text: str) -> None:
    """Write in place, which keeps a file's links, owner and attributes. A failure undoes it."""
    data, is_new = text.encode(errors="surrogateescape"), not os.path.exists(path)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)
        # The system would let root write to a read-only file.
        if not is_new and not os.stat(path).st_mode & 0o222:
            raise CheckError(f"{path}: cannot write: the file is read-only")
        with open(path, "w+b" if is_new else "r+b", buffering=0) as file:
            old = file.readall()
            try:
                _overwrite(file.fileno(), data)
            except OSError:
                if is_new:
                    os.unlink(os.path.realpath(path))
                else:
                    _overwrite(file.fileno(), old)
                raise
    except OSError as error:
        raise CheckError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _overwrite(fd: int, data: bytes) -> None:
    # The new end goes first, so that a full disk fails before any old byte is touched.
    for at in (os.fstat(fd).st_size, 0):
        while at < len(data):
            at += os.pwrite(fd, data[at:], at)
    os.ftruncate(fd, len(data))
    os.fsync(fd)


def is_plain_file(path: str) -> bool:
    """Whether a path is a file, and no link to one."""
    return os.path.isfile(path) and not os.path.islink(path)


def inside(root: str, path: str) -> bool:
    """Whether a path, with its symlinks followed, lies in a root that is already resolved."""
    return os.path.commonpath([root, os.path.realpath(path)]) == root


def ancestors(start: str) -> Iterator[str]:
    """A folder and those above it, up to the top of its repository."""
    folder = os.path.abspath(start)
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return
        folder = parent


def repository_top(start: str) -> str | None:
    """The top of the git work tree that holds a path."""
    *_, top = ancestors(start)
    return top if os.path.exists(os.path.join(top, ".git")) else None


def from_the_top(path: str) -> str:
    """A path as GitHub takes it: from the top of its repository, else from where we are."""
    real = os.path.realpath(path)
    top = repository_top(os.path.dirname(real)) if os.path.exists(real) else None
    return os.path.relpath(real, top or ".")


def confined(path: str, folder: str, place: str = "") -> str:
    """A path that the project in `folder` supplies. It is refused if it leads out of the project.

    git's own folder counts as outside: it holds credentials and hooks.
    """
    top = os.path.realpath(repository_top(folder) or folder)
    if "\0" in path:
        cause = "holds a NUL"
    elif not inside(top, path):
        cause = "leads out of the project; to use such a file, name it on the command line"
    elif ".git" in os.path.relpath(os.path.realpath(path), top).lower().split(os.sep):
        cause = "leads into git's own folder"
    elif os.path.exists(path) and not os.path.isfile(path):
        cause = "is not a plain file"
    else:
        return path
    raise CheckError(f"{place}: `{path}` {cause}" if place else f"{path}: {cause}")
