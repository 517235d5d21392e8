"""The baseline."""

import json

import pytest

NAME = "codesearch-drift-baseline.json"
BAD = "grep 'aa|bb' f\n"


def test_only_new_findings_fail_and_moved_lines_are_not_new(project):
    project.write({"sub/a.sh": BAD}).commit()
    assert project.run("scan", "--write-baseline").returncode == 0
    project.write({"sub/a.sh": f"ls\r\n  {BAD}"})
    assert project.run("scan").returncode == 0
    assert project.run("scan", "a.sh", cwd=project.folder / "sub").returncode == 0
    assert project.run("scan", "--no-baseline").returncode == 1
    assert "add --no-baseline" in project.run("scan", "--diff").stderr
    project.write({"sub/a.sh": BAD * 2})
    assert project.json("scan")["summary"]["flagged"] == 1


def test_writing_for_some_paths_keeps_the_others(project):
    project.write({"a.sh": BAD, "b.sh": BAD}).run("scan", "--write-baseline")
    project.write({"a.sh": "ls\n"}).run("scan", "a.sh", "--write-baseline")
    assert [entry["path"] for entry in json.loads(project.read(NAME))["findings"]] == ["b.sh"]


def test_a_file_of_format_1_stays_readable(project):
    entry = {"path": "a.sh", "rule": "DIALECT", "fingerprint": "52013d615372c264"}
    project.write({"a.sh": BAD, NAME: json.dumps({"version": 1, "findings": [entry]})})
    assert project.json("scan")["summary"]["baseline"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 2}', "format version 2"),
        ("{\n,", ":2: not valid JSON"),
        ("[]", "not a baseline"),
    ],
)
def test_a_bad_baseline_is_refused_and_kept(project, text, cause):
    project.write({"a.sh": BAD, NAME: text})
    assert cause in project.refused("scan")
    assert cause in project.refused("scan", "--write-baseline")
    assert project.read(NAME) == text
