"""Codex CLI."""

from __future__ import annotations

import os
import re

from codesearch_drift.agents.protocols import common
from codesearch_drift.agents.protocols.common import Payload, ToolCall

_CUT = 40_000
# This version is known to give a call's own `workdir` as `cwd`. Older ones give the session's.
_GIVES_WORKDIR = (0, 177)
_HEAD_BYTES = 4096

reply = common.nested_reply


def read(payload: Payload) -> ToolCall:
    is_sure = "workdir" in payload["tool_input"] or _version(payload) >= _GIVES_WORKDIR
    return common.tool_call(payload, cut_at=_CUT, folder_is_guess=not is_sure)


def _version(payload: Payload) -> tuple[int, ...]:
    """Only the first record of the session's transcript names it."""
    path = payload.get("transcript_path") or ""
    if not os.path.isfile(path):
        return ()
    with open(path, "rb") as file:
        found = re.search(rb'"cli_version": ?"(\d+)\.(\d+)', file.read(_HEAD_BYTES))
    return tuple(map(int, found.groups())) if found else ()
