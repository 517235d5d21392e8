"""The language server, through its protocol."""

import pytest

from tests.editor.client import Editor

BAR = "bare-bar-in-basic-grep"
IGNORE = f"codesearch-drift: ignore[{BAR}]"


@pytest.fixture
def editor(project):
    with Editor(project.write({"src/a.py": "argv[0]\ndebugger\n"}).commit().folder) as running:
        yield running


def codes(diagnostics):
    return [each.get("code") for each in diagnostics]


@pytest.mark.parametrize(
    ("name", "before", "comment", "rest"),
    [
        ("new/a.sh", "if true; then\n", f"  # {IGNORE}\n", "  grep 'one|two' f\nfi\n"),
        ("a.sh", "", f"# {IGNORE}\r\n", "cat f \\\r\n  | grep 'one|two'\r\n"),
        ("Makefile", "all:\n", f"# {IGNORE}\n", "\tgrep 'one|two' f\n"),
        ("justfile", "all:\n", f"    # {IGNORE}\n", "    grep 'one|two' f\n"),
        ("Dockerfile", "FROM debian\n", f"# {IGNORE}\n", "RUN true && \\\n  grep 'one|two' f\n"),
        (
            ".github/workflows/a.yml",
            "jobs:\n  a:\n    steps:\n",
            f"      # {IGNORE}\n",
            "      - run: >\n          grep 'one|two' f\n",
        ),
        ("AGENTS.md", "```sh\n", f"# {IGNORE}\n", "grep 'one|two' f\n```\n"),
        ("AGENTS.md", "Run `grep 'one|two' f` first.", f" <!-- {IGNORE} -->", "\n"),
        (
            "a.py",
            "import subprocess\n",
            f"# {IGNORE}\n",
            'subprocess.run(["grep", "one|two", "f"])\n',
        ),
        ("bin/a", "#!/usr/bin/env node\n", f"// {IGNORE}\n", "execSync(\"grep 'one|two' f\")\n"),
        ("check-rules", "#!/bin/sh\n", f"# {IGNORE}\n", "grep 'one|two' f\n"),
        ("a.sh", "\ufeff", f"# {IGNORE}\n", "grep 'one|two' f\n"),
        ("a.js", "", f"// {IGNORE}\n", "execSync(\"grep 'one|two' f\")\n"),
    ],
)
def test_an_unsaved_file_of_each_kind_is_judged_and_its_finding_can_be_ignored(
    editor, name, before, comment, rest
):
    [found] = editor.type(name, before + rest)
    assert found["code"] == BAR
    [ignore] = [each for each in editor.actions(name, found["range"]) if "Ignore" in each["title"]]
    assert editor.applied(name, ignore) == before + comment + rest
    assert editor.type(name, before + comment + rest) == []


def test_json_has_fixes_but_no_comments(editor):
    [found] = editor.type("package.json", """{"scripts": {"a": "grep 'one|two' f"}}""")
    [fix] = editor.actions("package.json", found["range"])
    assert "may change" in fix["title"]
    assert editor.applied("package.json", fix) == """{"scripts": {"a": "grep -E 'one|two' f"}}"""


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 20), ("utf-16", 17), ("utf-32", 16)])
def test_columns_are_in_the_editors_units(project, encoding, column):
    with Editor(project.folder, encoding=encoding) as editor:
        [found] = editor.type("a.sh", "# \f \u2028\n: é😀; grep 'one|two' f\n")
    assert found["range"]["start"] == {"line": 1, "character": column - 1}


def test_fix_all_makes_only_the_safe_fixes(editor):
    found = editor.type("a.sh", "rg 'f(' src\ngrep 'one|two' f\n")
    [action] = editor.actions("a.sh", found[0]["range"], only=["source.fixAll"])
    assert editor.applied("a.sh", action) == "rg -F 'f(' src\ngrep 'one|two' f\n"


def test_hover_shows_the_rules_page_only_at_a_finding(editor):
    [found] = editor.type("a.sh", "true\ngrep 'one|two' f\n")
    assert "# good" in editor.hover("a.sh", found["range"]["start"])["contents"]["value"]
    assert editor.hover("a.sh", {"line": 0, "character": 1}) is None


def test_a_query_file(editor):
    text = "argv[0]\n-F debugger expect:0\n"
    found = editor.type("queries.txt", text)
    guard = next(each for each in found if each["code"] == "forbidden-lines")
    assert guard["relatedInformation"][0]["location"]["uri"].endswith("/src/a.py")
    fixes = editor.actions("queries.txt", found[0]["range"])
    assert "-F argv[0]\n-F debugger expect:0\n" in [
        editor.applied("queries.txt", each) for each in fixes
    ]
    [error] = editor.type("queries.txt", "-F a\n-F b expect:x\n")
    assert (error["range"]["start"]["line"], error["severity"]) == (1, 1)


def test_settings_and_the_baseline_count_and_are_read_again_on_a_save(editor, project):
    project.write({"a.sh": "grep 'one|two' f\n"}).run("scan", "--write-baseline")
    assert codes(editor.type("a.sh", "grep 'one|two' f\nrg 'f(' src\n")) == ["invalid-regex"]
    project.write({"codesearch-drift.toml": "nonsense = 1\n"})
    editor.save("a.sh")
    [error] = editor.settled("a.sh")
    assert "not checked: " in error["message"]
    assert "nonsense" in error["message"]


def test_other_files_get_nothing_and_the_server_leaves_when_asked(editor):
    assert editor.type("notes.txt", "grep 'one|two' f\n") == []
    editor.ask("shutdown", None)
    editor.tell("exit", None)
    assert editor.server.wait(30) == 0


def test_outside_a_repository_nothing_above_the_files_folder_is_read(project):
    (project.folder.parent / "private.txt").write_text("argv[0]\n")
    with Editor(project.write({"a.sh": ""}).folder) as editor:
        [found] = editor.type("a.sh", "grep -r 'argv[0]' .\n")
    assert "As regex: 0 lines; as literal: 0 lines" in found["message"]


def test_a_slow_search_of_the_tree_does_not_hold_back_what_the_text_shows(project, monkeypatch):
    project.write({"src/a.py": "argv[0]\n"}).commit()
    for name, value in project.wrap_ripgrep('case "$*" in *src) sleep 0.3; esac').items():
        monkeypatch.setenv(name, value)
    with Editor(project.folder) as editor:
        [first] = editor.start_typing("a.sh", "rg 'argv[0]' src\n")
        [second] = editor.settled("a.sh")
    assert "as literal: 1 line" not in first["message"]
    assert "as literal: 1 line" in second["message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "cat > out <<EOF\nfound:\n$(grep 'one|two' f)\nEOF\n"),
        ("a.sh", "text=\"found:\nand\n$(grep 'one|two' f)\"\n"),
        ("Makefile", "define X\n$(shell grep 'one|two' f)\nendef\n"),
        ("a.py", 'import os\nos.system("""\ngrep \'one|two\' f\n""")\n'),
    ],
)
def test_no_comment_goes_into_data(editor, name, text):
    [found] = editor.type(name, text)
    offered = [each for each in editor.actions(name, found["range"]) if "Ignore" in each["title"]]
    data = text.removeprefix("import os\n")
    assert [each for each in offered if data not in editor.applied(name, each)] == []


def test_leaving_without_being_asked_to_stop_is_exit_1(editor):
    editor.tell("exit", None)
    assert editor.server.wait(30) == 1
