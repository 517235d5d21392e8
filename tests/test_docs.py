"""The manual's examples run, and say what the program says."""

import os
import re
import runpy
import shutil
import subprocess

import pytest

from codesearch_drift import rules
from codesearch_drift.cli.main import COMMANDS
from codesearch_drift.core.settings import Settings, load_settings
from tests.helpers import CHECKOUT, ON_PATH

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SESSION = r"(?s)```console\n(.*?)```"


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```console" in p.read_text()], ids=lambda p: p.name
)
def test_sessions(project, page):
    shutil.copytree(CHECKOUT / "examples/shop", project.folder, dirs_exist_ok=True)
    for session in re.findall(SESSION, page.read_text()):
        assert session.startswith("$ ")
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session):
            done = subprocess.run(
                ["sh", "-c", command], env=os.environ | ON_PATH, capture_output=True, text=True
            )
            expected = ".*".join(map(re.escape, shown.strip().split("…")))
            assert re.fullmatch(expected, done.stdout.strip()), done.stdout + done.stderr


TREE = {
    "HISTORY.md": "build 20013\n",
    "src/a": "shop.example shop\nshop-example\nprice($)\nC:\\temp\nSKU-\n",
    "tests/a": "console.log(x)\nprint(x)\n",
    "src/b": "debugger retry_count\n",
    "src/actions/a": "db/client\n",
    "stock": "SKU-\n" * 5200,
}


@pytest.mark.parametrize("rule", [code for code in rules.GROUP_OF if "# bad" in rules.page(code)])
def test_each_rules_examples(project, rule):
    project.write(TREE)
    examples = re.findall(r"(?m)^    (.*?) +# (bad|good)", rules.page(rule))
    assert len(examples) == len(re.findall("# (?:bad|good)", rules.page(rule)))
    for example, verdict in examples:
        if re.search(r"\b(?:p?grep|rg|sed|awk|expr|find) |=~|== ", example):
            results = project.scan({"check.sh": f"#!/bin/bash\n{example}"}, strict=True).results
            (project.folder / "check.sh").unlink()
        else:
            results = project.audit(example, strict=rule == "unscoped-query")
        found = [finding.code for result in results for finding in result.findings]
        assert (rule in found) == (verdict == "bad"), example


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(CHECKOUT / "scripts/make_docs.py"))["generated"]().items():
        words = [
            re.sub(r"(?s)<style>.*?</style>|<[^>]*>|\s", "", each)
            for each in (path.read_text(), text)
        ]
        assert words[0] == words[1], "run scripts/make_docs.py"


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\(([\w./]+\.(?:md|svg))(?:#([\w-]+))?\)", page.read_text()
        ):
            text = (page.parent / target).read_text().lower().replace(" ", "-")
            assert f"#-{anchor}\n" in text or not anchor


def test_every_setting_is_in_the_reference_and_the_example_loads(project):
    reference = (CHECKOUT / "docs/reference.md").read_text()
    assert [key for key in Settings._fields if f"`{key.replace('_', '-')}`" not in reference] == []
    project.write({"pyproject.toml": re.search(r"(?s)```toml\n(.*?)```", reference)[1]})
    assert load_settings(["."], rules.NAMES).severity == {"MISSING_F": "warning"}


@pytest.mark.parametrize("command", [*COMMANDS, "notes add", "notes find", "notes forget"])
def test_help_has_an_example(project, command):
    assert re.search(
        r"Examples?:\n.*codesearch-drift ", project.run(*command.split(), "--help").stdout
    )


def test_explain_and_version(project):
    assert rules.page("DRIFT") in project.run("explain", "drift").stdout
    assert "matches app-js" in project.run("explain", "Bare-Dot").stdout
    assert len(project.run("explain").stdout.splitlines()) == len(rules.NAMES)
    assert re.search(r"\nripgrep \d+.* at /", project.run("--version").stdout)


def test_shell_completion(project):
    env = {"_CODESEARCH_DRIFT_COMPLETE": "bash_complete", "COMP_WORDS": "x tri", "COMP_CWORD": "1"}
    assert project.run(env=env).stdout == "plain,trial\n"


def test_each_row_of_a_table_has_as_many_cells_as_its_head():
    tables = [
        table for page in PAGES for table in re.findall(r"(?m)(?:^\|.*\n)+", page.read_text())
    ]
    widths = [
        {len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()} for table in tables
    ]
    assert [table for table, each in zip(tables, widths, strict=True) if len(each) > 1] == []
