"""Replays agents' recorded calls through the hook and `search_text`: replay.py CALLS.jsonl

Each line is one call, in either form:

- `call`, `files`, `want` and `mentions`: a call on a tiny tree, and what must be said of it.
- `tool_name`, `tool_input`, `host`, `cwd`, `tree`, `recorded`, `avoidable` and `cause`: a call from
  a transcript, with a checkout of the commit that the agent saw.

With `--remarks FILE`, each call that got a remark, or should have, is written there for judging.
"""

from __future__ import annotations

import argparse
import json
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cases import repository

from codesearch_drift.agents import hook
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.settings import Settings
from codesearch_drift.hosts.agent_tools import split_globs
from codesearch_drift.search import answers, reply
from codesearch_drift.search.request import Request, query


def from_the_hook(call: dict, host: str, folder: str) -> tuple[str, bool]:
    """The remark, and whether the call is denied."""
    payload = {"tool_name": call["tool_name"], "tool_input": call["tool_input"], "cwd": folder}
    said = json.loads(hook.respond(host, json.dumps(payload).encode()) or "{}")
    said = said.get("hookSpecificOutput", {})
    denial = said.get("permissionDecisionReason")
    return denial or said.get("additionalContext", ""), bool(denial)


def from_search_text(fields: dict, root: str, folder: str) -> str:
    """What `search_text` says of a Grep call, less its first line if the search ran."""
    path = os.path.relpath(os.path.join(folder, fields.get("path") or "."), root)
    request = Request("search_text", root, (path,) * (path != "."), hidden=True)._replace(
        glob=(*split_globs(fields.get("glob") or ""),),
        file_type=fields.get("type") or "",
        offset=int(fields.get("offset") or 0),
    )
    flags = {"case_sensitive": not fields.get("-i"), "multiline": bool(fields.get("multiline"))}
    try:
        asked = [query(fields["pattern"], regex=True, expect=None, **flags)]
        found = answers.answer(request, asked, Settings())
    except CheckError as error:
        return str(error)
    return found[0].error or reply.text(found, request).partition("\n")[2][:1000]


def on_a_tiny_tree(case: dict) -> bool:
    with repository(case["files"]) as folder:
        remark, denied = from_the_hook(case["call"], "claude", str(folder))
        if case["want"] != "search only":
            return not denied and (not remark if case["want"] == "quiet" else _names(remark, case))
        said = from_search_text(case["call"]["tool_input"], str(folder), str(folder))
        return not remark and _names(said, case)


def _names(remark: str, case: dict) -> bool:
    return case["mentions"] in remark and " Use: " in remark


def replayed(call: dict) -> dict:
    os.environ["SHELL"] = call.get("shell", "")
    remark, denied = from_the_hook(call, call["host"], call["cwd"])
    asks = call["recorded"] != "found" and call["tool_name"] == "Grep"
    hint = from_search_text(call["tool_input"], call["tree"], call["cwd"]) if asks else None
    return call | {"remark": remark, "denied": denied, "hint": hint}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("calls", type=Path)
    parser.add_argument("--remarks", type=Path)
    arguments = parser.parse_args()
    calls = [json.loads(line) for line in arguments.calls.read_text().splitlines()]
    if "files" in calls[0]:
        failed = [case["id"] for case in calls if not on_a_tiny_tree(case)]
        print(f"{len(calls) - len(failed)} of {len(calls)} as labelled", *failed)
        return
    with ProcessPoolExecutor() as pool:
        calls = list(pool.map(replayed, calls, chunksize=50))
    avoidable = [call for call in calls if call.get("avoidable")]
    print("cause: avoidable, with a remark; of Grep's, with a word from search_text")
    for cause, count in Counter(call["cause"] for call in avoidable).most_common():
        own = [call for call in avoidable if call["cause"] == cause]
        hints = [bool(call["hint"]) for call in own if call["hint"] is not None]
        remarks = sum(bool(call["remark"]) for call in own)
        print(f"  {cause}: {count}, {remarks}; {len(hints)}, {sum(hints)}")
    others = [call for call in calls if call["remark"] and not call.get("avoidable")]
    denials = sum(call["denied"] for call in calls)
    print(f"{len(calls):,} calls, {len(others)} other remarks, {denials} denials")
    if arguments.remarks:
        wanted = (call for call in calls if call["remark"] or call["hint"] or call.get("avoidable"))
        arguments.remarks.write_text("".join(json.dumps(call) + "\n" for call in wanted))


if __name__ == "__main__":
    main()
