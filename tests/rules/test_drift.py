import pytest


@pytest.mark.parametrize(("stray", "fires"), [(5, False), (6, True)])
def test_the_default_threshold_is_exceeded_not_met(project, stray, fires):
    project.write({"f": "a.b\n" * 100 + "a-b\n" * stray})
    assert ("DRIFT" in project.query_rules("a.b")) == fires


def test_missed_lines_count_too(project):
    project.write({"f": "a[0]\na0\n"})
    assert "DRIFT" in project.query_rules("a[0]", drift_threshold=1.9)
    assert "DRIFT" not in project.query_rules("a[0]", drift_threshold=2)


@pytest.mark.parametrize("query", ["-F a.b", "-E a.b", r"a.\w"])
def test_declared_queries(project, query):
    assert project.write({"f": "a.b a.\\w\na-b\n"}).query_rules(query) == []


@pytest.mark.parametrize(
    ("command", "text", "fixed"),
    [
        ("grep -n 2.0.3 f", "build 20013", "grep -nF 2.0.3 f"),
        ("rg shop.example f", "shop.example\nshop-example", "rg -F shop.example f"),
        ("grep '^v1.2$' f", "v112", r"grep '^v1\.2$' f"),
        ("rg 'bytes | None' f", "bytes | None\nx = None", "rg -F 'bytes | None' f"),
        ('z=pa.ta; grep "$z" f', "pasta", 'grep -F "$z" f'),
    ],
)
def test_commands(project, command, text, fixed):
    assert project.write({"f": text}).findings(command) == ([("DRIFT", "warning")], fixed)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("rg os.path.join f", "os.path.join"),
        ("rg rate.limit f", "rate_limit\nrate limit"),
        ("rg -i rate.limit f", "rate.limit\nrate_limit"),
        ("rg 'error | warning' f", "error here"),
        ("cat f | grep 2.0.3", "20013"),
        ("rg a.b f", "a.b\n" * 100 + "a-b"),
    ],
)
def test_quiet_commands(project, command, text):
    project.write({"f": text}).assert_quiet(command)


def test_a_dot_that_stands_for_a_dash(project):
    project.write({"f": "2–4 lines\n"}).assert_quiet("grep -c '2.4 lines' f")
    project.write({"f": "204 lines\n"})
    assert project.findings("grep -c '2.4 lines' f")[0] == [("DRIFT", "warning")]
