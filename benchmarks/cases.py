"""Scores `scan` on labelled cases: python benchmarks/cases.py COMMANDS.jsonl [REPOS.jsonl FOLDER]

A command case has `command`, `fixed_command`, `faulty` and `files`. A repository case has `repo`,
`file`, `line` and `label`; FOLDER holds a checkout named `owner+name` of each repository.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def flagged(folder: Path) -> list[dict]:
    argv = [sys.executable, "-m", "codesearch_drift", "scan", "--format", "json"]
    done = subprocess.run(argv, cwd=folder, stdout=subprocess.PIPE)
    return [search for search in json.loads(done.stdout)["searches"] if search["findings"]]


def flags_command(command: str, files: dict[str, str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in (files | {"check.sh": f"#!/bin/bash\n{command}\n"}).items():
            (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        subprocess.run(["git", "init", "-q", scratch], check=True)
        subprocess.run(["git", "add", "--all"], cwd=scratch, check=True)
        return bool(flagged(Path(scratch)))


def score(verdicts: list[tuple[str, bool, str]]) -> None:
    totals, hits = Counter(v[0] for v in verdicts), Counter(v[0] for v in verdicts if v[1])
    for label, found, name in verdicts:
        if found != (label == "faulty") and label != "latent":
            print(f"  {'flagged' if found else 'missed'} ({label}): {name}")
    print(", ".join(f"{label}: {hits[label]} of {n} flagged" for label, n in totals.items()))


def main(commands: str, repositories: str = "", checkouts: str = "") -> None:
    verdicts = []
    for case in map(json.loads, Path(commands).read_text().splitlines()):
        forms = {"faulty" if case["faulty"] else "correct": case["command"]}
        forms |= {"fixed": case["fixed_command"]} if case["faulty"] else {}
        verdicts += [(k, flags_command(text, case["files"]), text) for k, text in forms.items()]
    score(verdicts)
    if repositories:
        cases = [json.loads(line) for line in Path(repositories).read_text().splitlines()]
        places = {
            (repo, search["path"], search["line"])
            for repo in {case["repo"] for case in cases}
            for search in flagged(Path(checkouts, repo.replace("/", "+")))
        }
        keys = [(case["label"], (case["repo"], case["file"], case["line"])) for case in cases]
        score([(label, key in places, str(key)) for label, key in keys])


if __name__ == "__main__":
    main(*sys.argv[1:])
