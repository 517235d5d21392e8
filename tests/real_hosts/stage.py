"""A project set up for one host, with a home of its own, and runs of the agent in it."""

import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tests.helpers import PROGRAM, RG, Project
from tests.real_hosts import model_server, namespace

FAULTY = r"rg 'TODO\|FIXME' src"
CORRECT = "rg 'TODO|FIXME' src"
FLOOD = "rg row data"
REMARK = "codesearch-drift: "
# The hosts whose records `transcripts` and `trial` can read.
READABLE = ("claude", "codex", "codex-code-mode", "gemini")

_FILES = {
    "src/cart.py": "# TODO: add tax\n# FIXME: off by 5 cents\ndef total(items: list[int]): ...\n",
    "data/rows.txt": "row of the table\n" * 6000,
}
_GIT_CONFIG = "[user]\nname = Tester\nemail = tester@example.com\n"


class Conversation(NamedTuple):
    """The model's requests, and the text that it was sent in answer to each call."""

    requests: list[dict]
    heard: dict[str, str]


class Stage:
    def __init__(self, host, folder, clis, set_up_for):
        self.host = host
        self.project, home = folder / "project", folder / "home"
        self._script, self._log = folder / "script.json", folder / "requests.jsonl"
        programs = [sys.executable, *filter(None, map(shutil.which, (RG, "node", "git", "ip")))]
        path = [str(clis), *(str(Path(program).parent) for program in programs), os.defpath]
        self._env = {"PATH": os.pathsep.join(path), "HOME": str(home), **host.environment()}
        # The hosts leave sockets and spilled results in these folders.
        scratch = folder / "tmp"
        scratch.mkdir(mode=0o700)
        self._env |= {"TMPDIR": str(scratch), "XDG_RUNTIME_DIR": str(scratch)}
        Project(home).write({".gitconfig": _GIT_CONFIG, **host.home_files(self.project)})
        Project(self.project).write(_FILES)
        for command in (
            ["git", "init", "-q"],
            *([*PROGRAM, "init", agent] for agent in set_up_for),
            ["git", "add", "--all"],
            ["git", "commit", "-qm", "Start"],
        ):
            done = self._run(*command)
            assert done.returncode == 0, done.stderr

    def converse(self, calls, resume=False):
        """Run the agent, whose model makes the named calls, one a message."""
        done = self._with_model(calls, self.host.command(resume))
        assert done.returncode == 0, done.stdout + done.stderr
        return self.conversation(calls)

    def conversation(self, calls):
        """That of the last run."""
        requests = [json.loads(line) for line in self._log.read_text().splitlines()]
        heard = ["\n".join(_strings(self.host.news(*pair))) for pair in pairwise(requests)]
        return Conversation(requests, dict(zip(calls, heard, strict=True)))

    def trial(self, calls, trust=True):
        """The exit code and the report."""
        trial = [*PROGRAM, "trial", "--runs", "1", "--need", "1", "--format", "json", "--"]
        variables = self.host.worktree_trust if trust else ()
        done = self._with_model(calls, ["env", *variables, *trial, *self.host.command()])
        assert done.returncode in (0, 1), done.stderr
        return done.returncode, json.loads(done.stdout)

    def transcripts(self):
        done = self._run(*PROGRAM, "transcripts", "--format", "json")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def _with_model(self, calls, command):
        self._script.write_text(json.dumps(self.host.turns(calls.values())))
        self._log.write_text("")
        server = [sys.executable, "-P", model_server.__file__, self._script, self._log]
        return self._run(*namespace.ENTER, *server, *command)

    def _run(self, *argv):
        return subprocess.run(
            argv,
            cwd=self.project,
            env=self._env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
