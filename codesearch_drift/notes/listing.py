"""Recalled notes as text and as JSON."""

from __future__ import annotations

import json
from typing import Any

from codesearch_drift.core.text import clip, counted, printable
from codesearch_drift.notes.book import Checked, Recall
from codesearch_drift.notes.evidence import Item
from codesearch_drift.search import budget

VERSION = 1
_PLACES_SHOWN = 10
_WIDTH = 2500
_SUMMARY_ROOM = 300


def _source(item: Item) -> str:
    return str(item.get("search") or f"{item['path']}:{item['start']}-{item['end']}")


def text(found: Recall, *, stale: bool, bounded: bool = False) -> str:
    """The notes that hold, or with `stale` the withheld ones; `bounded` fits an agent's reply."""
    blocks = [_block(each) for each in (found.withheld if stale else found.holding)]
    count = budget.fitting(blocks, budget.REPLY_BYTES - _SUMMARY_ROOM) if bounded else len(blocks)
    parts = [
        f"{counted(len(found.holding), 'note holds', 'notes hold')}",
        f"{len(found.withheld):,} withheld as stale",
    ]
    if count < len(blocks):
        parts.append(f"{len(blocks) - count:,} left out by the limit on the size of a reply")
    if found.unchecked:
        parts.append(f"{found.unchecked:,} more match and were not checked, so use other words")
    return "\n".join([*blocks[:count], "; ".join(parts) + "."])


def _block(checked: Checked) -> str:
    note, places, changes = checked
    lines = [f"[{note.id}] {note.claim}", f"  evidence: {'; '.join(map(_source, note.evidence))}"]
    if changes:
        lines += [f"  withheld: {'; '.join(changes)}"]
    elif places:
        more = len(places) - _PLACES_SHOWN
        lines += [
            f"  now at: {', '.join(places[:_PLACES_SHOWN])}" + f" and {more:,} more" * (more > 0)
        ]
    commit = f" at {note.revision[:10]}" if note.revision else ""
    lines.append(
        f"  by {note.author} on {note.created[:10]}{commit}; confidence {note.confidence:g}; "
        f"last held {note.confirmed[:10]}; {counted(note.uses, 'use')}"
    )
    return "".join(clip(printable(line), _WIDTH) + "\n" for line in lines)


def as_json(found: Recall, *, stale: bool) -> str:
    """The same choice of notes as `text`."""
    notes = [_entry(each) for each in (found.withheld if stale else found.holding)]
    totals = {"stale": len(found.withheld), "not_checked": found.unchecked}
    return json.dumps({"version": VERSION, "notes": notes, **totals}, indent=1)


def _entry(checked: Checked) -> dict[str, Any]:
    note, places, changes = checked
    return {
        "id": note.id,
        "claim": note.claim,
        "source": [printable(_source(item)) for item in note.evidence],
        "places": list(map(printable, places)),
        "provenance": {"who": note.author, "when": note.created, "commit": note.revision},
        "confidence": note.confidence,
        "fresh": not changes,
        "last_held": note.confirmed,
        "uses": note.uses,
        "changes": list(map(printable, changes)),
    }
