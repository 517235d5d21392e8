"""SARIF and GitHub annotations. SARIF_SCHEMA may name the OASIS schema, to validate against."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

FILES = {"é, a%.sh": "echo 日本; rg 'x(' f\ngrep \"$1\" f\nrg 'a[0](b)' f\n"}


def sarif(project):
    return json.loads(project.write(FILES).run("scan", "--format", "sarif").stdout)


def test_sarif_has_what_code_scanning_needs(project):
    run = sarif(project)["runs"][0]
    first, second = run["results"]
    rule = run["tool"]["driver"]["rules"][first["ruleIndex"]]
    assert (first["ruleId"], rule["id"], first["level"]) == ("SYNTAX", "SYNTAX", "error")
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%A9%2C%20a%25.sh"},
        "region": {"startLine": 1, "startColumn": 15, "endLine": 1, "endColumn": 16},
    }
    assert r"a\[0\](b)" in second["message"]["text"]
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == 1


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA is not set")
def test_sarif_validates(project):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    assert list(jsonschema.Draft4Validator(schema).iter_errors(sarif(project))) == []


def test_annotations(project):
    first = project.write(FILES).run("scan", "--format", "github").stdout.splitlines()[0]
    assert first == (
        "::error file=é%2C a%25.sh,line=1,col=15,endColumn=16,title=SYNTAX::"
        "rg rejects this pattern: unclosed group. Fix: rg -F 'x(' f"
    )


def test_a_pattern_cannot_start_an_annotation_of_its_own(project):
    project.write({"a.sh": "rg 'x(\n::error::forged' f\n"})
    lines = project.run("scan", "--format", "github").stdout.splitlines()
    assert [line.startswith("::") for line in lines] == [True, False]


def test_each_finding_carries_the_fix_for_its_own_fault(project):
    project.write({"a.sh": "grep -r 'up|down' --include='*.{c,h}' .\n"})
    fixes = {f["rule"]: f["fix"] for f in project.json("scan")["searches"][0]["findings"]}
    assert '--include="*.c"' in fixes["ARGS"]
    assert fixes["DIALECT"].startswith("grep -rE ")


FAULTY = {"a.sh": "é; grep -r 'one|two' .\ngrep -r 'aa|bb' .\nrg 'f(' .\n", "b.js": "x\ndebugger\n"}


def test_concise(project):
    done = project.write(FAULTY).run("scan", "--format", "concise")
    lines = done.stdout.splitlines()
    assert (done.returncode, len(lines)) == (1, 3)
    assert lines[0].startswith("a.sh:1:16: error: ")
    assert lines[0].endswith(" [bare-bar-in-basic-grep]")
    assert "3 of 3 searches flagged" in done.stderr
    guard = project.run("-e", "-F debugger expect:0", "--format", "concise").stdout
    assert guard.startswith("b.js:2:1: error: ")


def test_statistics(project):
    done = project.write(FAULTY).run("scan", "--statistics")
    assert done.returncode == 1
    assert [line.split()[:3] for line in done.stdout.splitlines()[:2]] == [
        ["2", "error", "bare-bar-in-basic-grep"],
        ["1", "error", "invalid-regex"],
    ]
    assert [row["count"] for row in project.json("scan", "--statistics")["statistics"]] == [2, 1]
    assert "text or json" in project.refused("scan", "--statistics", "--format", "sarif")


def test_stdin_is_judged_as_the_named_file_and_no_file_is_touched(project):
    project.write({"ci/a.sh": "true\n", "codesearch-drift.toml": 'exclude = ["/vendor"]\n'})
    text = "\ufeffrg 'f(' .\r\n"
    for name in ("ci/a.sh", "new/folder/b.sh"):
        done = project.run("scan", "--stdin-filename", name, "--format", "concise", stdin=text)
        assert (done.returncode, done.stdout.split(": ")[0]) == (1, f"{name}:1:6")
    assert project.run("scan", "--stdin-filename", "vendor/a.sh", stdin=text).returncode == 0
    fixed = project.run("scan", "--stdin-filename", "ci/a.sh", "--fix", stdin=text)
    assert (fixed.returncode, fixed.stdout) == (0, "\ufeffrg -F 'f(' .\r\n")
    assert "1 fixed" in fixed.stderr
    assert project.read("ci/a.sh") == "true\n"
    assert "takes no PATH" in project.refused("scan", "ci", "--stdin-filename", "a.sh")


def test_help_leads_with_the_two_gates(project):
    commands = project.run("--help").stdout.partition("Commands:\n")[2]
    assert [line.split()[0] for line in commands.splitlines()[:2]] == ["audit", "scan"]
    assert "  init " in commands.partition("Commands for coding agents:")[2]
