import pytest


@pytest.mark.parametrize(
    ("query", "text", "fires"),
    [
        ("$HOME", "$HOME", True),
        ("a.b", "a-b", True),
        (r"C:\temp", r"C:\temp", True),
        (r"a\.b", "a.b", False),
        (r"-E C:\temp", r"C:\temp", False),
        ("-F $HOME", "$HOME", False),
        ("a.b", "nothing", False),
        ("a.b", "a.b", False),
    ],
)
def test_queries(project, query, text, fires):
    assert ("INVERT" in project.write({"f": text}).query_rules(query)) == fires


def test_a_command_that_misses_its_own_text(project):
    project.write({"f": "char *name;\n", "g": "char name;\n", "h": "grep 'char *name' f\n"})
    project.assert_fault("grep 'char *name' f", "INVERT", "grep -F 'char *name' f", "warning")
    project.assert_quiet("grep 'char *name' g")
    project.assert_quiet("grep 'char *name' h")


def test_a_set_beside_digits_is_text_only_if_the_tree_says_so(project):
    command = "grep -E '[PVAH]100' f"
    project.write({"f": "V100\n"}).assert_quiet(command)
    assert project.write({"f": "[PVAH]100\n"}).findings(command)[0] == [("INVERT", "warning")]
