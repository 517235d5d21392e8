import pytest


@pytest.mark.parametrize(
    ("command", "fixed"),
    [
        (r"grep \bmain\b f", r"grep '\bmain\b' f"),
        (r'rg "\$\(shell " f', r"rg '\$\(shell ' f"),
        (r"grep '\\[.*\\]' f", r"grep '\[.*\]' f"),
        (r"rg 'name\\s+=' f", r"rg 'name\s+=' f"),
        ('grep "`MAX_SIZE`" f', "grep '`MAX_SIZE`' f"),
        ("grep -E a{2,3} f", "grep -E 'a{2,3}' f"),
    ],
)
def test_errors(project, command, fixed):
    project.assert_fault(command, "QUOTING", fixed)


@pytest.mark.parametrize(
    ("command", "fixed"),
    [
        (r"grep \.min\. f", r"grep '\.min\.' f"),
        ('rg -F "$tally" f', "rg -F '$tally' f"),
        ("grep five minutes f", "grep 'five minutes' f"),
        ("rg 'minutes\"' f", "rg 'minutes' f"),
        ("rg x -g *.py", "rg x -g '*.py'"),
    ],
)
def test_warnings_rest_on_the_tree(project, command, fixed):
    assert not any(result.findings for result in project.scan({"check.sh": command}).results)
    project.write({"f": "five minutes\n$tally = 0\n", "a.py": ""})
    project.assert_fault(command, "QUOTING", fixed, "warning")


def test_zsh_stops_at_an_unquoted_glob(project):
    command = "grep -r x --include=*.go ."
    project.assert_quiet(command)
    found = project.findings(f"#!/bin/zsh\n{command}")
    assert found == ([("QUOTING", "error")], "grep -r x --include='*.go' .")


def test_make_takes_a_single_dollar(project):
    project.write({"Makefile": "a:\n\tgrep -v '^$' f\n"})
    assert project.json("scan")["searches"][0]["findings"][0]["rule"] == "QUOTING"
    assert project.run("scan", "--fix", "--unsafe-fixes").returncode == 0
    assert project.read("Makefile") == "a:\n\tgrep -v '^$$' f\n"


@pytest.mark.parametrize(
    "command",
    [
        r'grep "end\$" f',
        r'grep "\$(" f',
        r"grep '\\n' f",
        r"grep 'C:\\[a-z]' f",
        r'grep "\\.js" f',
        r"grep -E a\|b f",
        "grep 'name=\"' f",
    ],
)
def test_quiet(project, command):
    project.write({"f": "name=1\n"}).assert_quiet(command)


@pytest.mark.parametrize("command", ["grep -E '^job-$1$' f", "id=$2; grep -E 'job-$id' f"])
def test_a_variable_in_single_quotes_is_not_escaped(project, command):
    assert project.findings(command) == ([("QUOTING", "error")], None)


def test_a_fix_beside_a_variable_does_not_let_another_expand(project):
    _, fix = project.findings(r'grep -E "$HOME/|/home/\$USER/" f')
    assert fix == r'grep -E "$HOME/|/home/\\\$USER/" f'


def test_an_escaped_quote_is_not_stray(project):
    project.write({"f": "paths\n"}).assert_quiet(r'`grep -n "path\"" f`', "a.md")


@pytest.mark.parametrize(
    ("command", "fixed"),
    [
        (r"grep '\\d+\\.x' f", r"grep -E '[0-9]+\.x' f"),
        (r"grep -E 'up\\|down' f", "grep -E 'up|down' f"),
    ],
)
def test_halving_backslashes_leaves_no_other_fault(project, command, fixed):
    project.assert_fault(command, "QUOTING", fixed)


def test_a_bar_after_a_doubled_backslash_is_one_finding(project):
    assert project.findings(r"grep 'up\\|down' f") == ([("QUOTING", "error")], r"grep 'up\|down' f")


@pytest.mark.parametrize("script", [r"grep -E '(it\'s' f'", 'grep -E "(a|b f\necho "x'])
def test_quotes_that_end_in_the_wrong_place_get_no_fix(project, script):
    assert project.findings(script) == ([("QUOTING", "error")], None)


@pytest.mark.parametrize("script", ["grep 'one\ntwo' f", r"grep 'a\'.b f"])
def test_odd_quotes_that_work(project, script):
    project.assert_quiet(script)
