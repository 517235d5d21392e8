import pytest


@pytest.mark.parametrize(
    ("lines", "expect", "fires"),
    [(20, 2, False), (21, 2, True), (2, 20, False), (2, 21, True), (0, 0, False), (1, 0, True)],
)
def test_the_factor_holds_both_ways(project, lines, expect, fires):
    project.write({"f": "x\n" * lines})
    assert project.query_rules(f"x expect:{expect}") == ["EXPECT"] * fires


def test_the_factor_is_a_setting(project):
    assert project.write({"f": "x\n" * 3}).query_rules("x expect:1", expect_factor=2) == ["EXPECT"]


def test_a_forbidden_pattern_is_shown(project):
    finding = project.write({"f": "ok\neval(x)\n"}).audit("-F eval( expect:0")[0].findings[0]
    assert [example[:3] for example in finding.examples] == [("f", 2, "eval(x)")]
