"""Where transcripts are: under the folders given, or in the hosts' usual places."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from codesearch_drift.agents.transcripts.reader import MAX_RECORD_BYTES
from codesearch_drift.core.files import inside

_LINES_TO_FIND_FOLDER = 200


def under(folder: Path) -> list[Path]:
    """The transcripts in a folder and below."""
    found = (*folder.rglob("*.jsonl"), *folder.rglob("session-*.json"))
    return sorted(path for path in found if path.is_file())


def _first_folder(path: Path) -> str:
    """Where a session of Claude Code started; else `/`."""
    with suppress(OSError), path.open("rb") as file:
        for _ in range(_LINES_TO_FIND_FOLDER):
            with suppress(ValueError, KeyError, TypeError):
                return str(orjson.loads(file.readline(MAX_RECORD_BYTES))["cwd"])
    return "/"


def of_project(root: str) -> Iterator[Path]:
    """The transcripts of the sessions that were started in a project, or in a folder of it."""
    root, home = os.path.realpath(root), Path.home()
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude")
    own = re.sub(r"[^A-Za-z0-9]", "-", root)
    yield from under(claude / "projects" / own)
    # The folder for `shop/src` has a name like that for `shop-src`, so the records must tell.
    for folder in sorted(claude.glob(f"projects/{own}-*")):
        yield from (path for path in under(folder) if inside(root, _first_folder(path)))
    for path in under(Path(os.environ.get("CODEX_HOME") or home / ".codex") / "sessions"):
        with suppress(OSError, ValueError, KeyError, TypeError), path.open("rb") as file:
            if inside(root, orjson.loads(file.readline(MAX_RECORD_BYTES))["payload"]["cwd"]):
                yield path
    digest = hashlib.sha256(os.fsencode(root)).hexdigest()
    gemini = Path(os.environ.get("GEMINI_CLI_HOME") or home) / ".gemini"
    for folder in sorted(gemini.glob("tmp/*")):
        marker = folder / ".project_root"
        if folder.name == digest or (
            marker.is_file() and marker.read_bytes().strip() == os.fsencode(root)
        ):
            yield from under(folder / "chats")
