"""The steps of the GitHub Action, on a shallow clone as a runner has it."""

import os
import subprocess

import pytest
import yaml

from tests.helpers import CHECKOUT, ON_PATH, Project

OLD = {
    "queries.txt": "-F debugger expect:0\n",
    "old.js": "debugger\n",
    "old.sh": "grep -r 'a|b' .\n",
}


def run_action(project, tmp_path, since):
    project.git("clone", "-q", "--depth=1", project.folder.as_uri(), str(tmp_path / "runner"))
    step = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"][-1]
    env = {
        "SINCE": since,
        "FAIL_ON": "",
        "GITHUB_ACTION_PATH": str(CHECKOUT),
        "RUNNER_TEMP": "/none",
    }
    assert {*step["env"]} <= {*env}
    argv, folder = ["bash", "-ec", step["run"]], Project(tmp_path / "runner").folder
    done = subprocess.run(
        argv, cwd=folder, env=os.environ | ON_PATH | env, capture_output=True, text=True
    )
    return done.returncode, sorted(
        x.split("file=")[1].split(",")[0] for x in done.stdout.splitlines() if "file=" in x
    )


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"new.js": "run()\n"}, (0, [])),
        ({"new.js": "debugger\n"}, (1, ["new.js"])),
        ({"new.js": "debugger\n", "new.sh": "grep -r 'c|d' .\n"}, (1, ["new.js", "new.sh"])),
    ],
)
def test_only_the_change_can_fail_and_both_gates_run(project, tmp_path, change, expected):
    base = project.write(OLD).commit().git("rev-parse", "HEAD").stdout.strip()
    assert run_action(project.write(change).commit(), tmp_path, base) == expected


@pytest.mark.parametrize("since", ["", "0" * 40, "1" * 40, "--upload-pack=false"])
def test_without_a_commit_to_compare_with_the_whole_tree_is_checked(project, tmp_path, since):
    assert run_action(project.write(OLD).commit(), tmp_path, since) == (1, ["old.js", "old.sh"])


def test_a_project_without_queries_is_only_scanned(project, tmp_path):
    assert run_action(project.write({"a.sh": "grep -r a .\n"}).commit(), tmp_path, "") == (0, [])


@pytest.mark.parametrize("since", ["base", "origin/base"])
def test_a_branch_is_fetched(project, tmp_path, since):
    project.write(OLD).commit().git("branch", "base")
    assert run_action(project.write({"new.js": "debugger\n"}).commit(), tmp_path, since) == (
        1,
        ["new.js"],
    )
