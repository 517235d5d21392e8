import pytest


@pytest.mark.parametrize(
    ("text", "query", "fires"),
    [
        ("x\n" * 5000, "x", False),
        ("x\n" * 5001, "x", True),
        ("x" * 499_999 + "\n", "x", False),
        ("x" * 500_000 + "\n", "x", True),
        ("x\n" * 5001, "x expect:501", False),
        ("x\n" * 5001, "x expect:500", True),
        ("x\n" * 5001, "-F .", False),
        ("x\n" * 5001, "-E .", True),
    ],
    ids=lambda value: str(value)[:12],
)
def test_queries(project, text, query, fires):
    assert ("VOLUME" in project.write({"f": text}).query_rules(query)) == fires


@pytest.mark.parametrize("text", ["x\n" * 5001, "x" * 10_001], ids=["many", "long"])
def test_commands(project, text):
    project.write({"src/f": text})
    project.assert_fault("grep -r x src", "VOLUME", None, "warning")
    for bounded in ("rg -l x src", "rg -m5 x src", "rg x src | head", "n=$(rg x src)", "rg x >out"):
        project.assert_quiet(bounded)


def test_a_line_under_the_limit(project):
    project.write({"src/f": "x" * 9990}).assert_quiet("rg x src")
