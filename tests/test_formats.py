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
