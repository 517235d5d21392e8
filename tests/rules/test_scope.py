import pytest


@pytest.mark.parametrize(
    ("scope", "lines"),
    [("f:src", 2), ("f:src/**", 2), ("f:*.py", 2), ("f:./src/a.py", 1), ("f:src -f:*_test.py", 1)],
)
def test_a_scope_narrows_from_any_working_directory(project, scope, lines, monkeypatch):
    project.write(dict.fromkeys(["src/a.py", "src/a_test.py", "b.txt", "src/.c.py", "d.py"], "x"))
    project.write({".gitignore": "d.py\n"}).commit()
    monkeypatch.chdir("/")
    result = project.audit(f"x {scope}")[0]
    assert (result.counts.regex_lines, result.findings) == (lines, ())


@pytest.mark.parametrize("scope", ["f:gone", "f:build", "-f:*", "f:binary"])
def test_an_empty_scope(project, scope):
    project.write({"f": "x", "binary": "x\0", "build/f": "x", ".ignore": "build\n"})
    assert project.query_rules(f"x {scope} expect:3") == ["SCOPE"]


@pytest.mark.parametrize(
    "command",
    [
        "! grep -r TODO gone",
        "if rg TODO gone/; then exit 1; fi",
        "! grep x src/gone.py",
        "! grep x gone/*.py",
        "rg x gone | wc -l",
    ],
)
def test_a_guard_whose_path_is_gone(project, command):
    assert project.findings(command)[0] == [("SCOPE", "warning"), ("SWALLOWED", "warning")]


@pytest.mark.parametrize(
    "command",
    [
        "! grep -r TODO src",
        "grep -r TODO gone",
        "make -C out\n! grep -r TODO out",
        "! grep -r TODO dist",
        "! grep x test.log",
        'cd "$1"\n! grep -r TODO gone',
        "! grep -r x /etc/gone",
    ],
)
def test_quiet_commands(project, command):
    project.write({"src/f": "", ".gitignore": "dist/\n"}).commit().assert_quiet(command)


def test_a_document_may_describe_another_tree(project):
    project.assert_quiet("`! grep -r TODO gone`", "AGENTS.md")


def test_a_path_that_a_template_makes_or_that_lies_above_the_script(project):
    guard = "if grep -r TODO {}; then exit 1; fi"
    project.write({"config.h.in": "", "part/lib/a.c": ""})
    project.assert_quiet(guard.format("config.h"), "part/bin/check.sh")
    project.assert_quiet(guard.format("lib"), "part/bin/check.sh")
    assert project.findings(guard.format("gone"), "part/bin/check.sh")[0][0] == ("SCOPE", "warning")
