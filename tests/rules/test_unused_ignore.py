import pytest

IGNORE = "codesearch-drift: ignore[DIALECT] the fields are separated by bars"
BAD = "grep 'aa|bb' f"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", f"# {IGNORE}\n\n{BAD}"),
        ("a.sh", f"{BAD}  # {IGNORE}"),
        ("a.sh", f"# {IGNORE}\r\ncat f |\r\n  {BAD} |\r\n  {BAD}"),
        ("a.sh", f"# codesearch-drift: ignore-file[DIALECT]\n{BAD}\nls\n{BAD}"),
        ("a.sh", "# codesearch-drift: ignore[SYNTAX]\n! rg 'f(' f"),
        ("Makefile", f"# {IGNORE}\ncheck:\n\t{BAD}"),
        ("a.md", f"<!-- {IGNORE} -->\n```sh\n{BAD}\n```"),
        (".github/a.yml", f"steps:\n  # {IGNORE}\n  - name: Check\n    run: {BAD}"),
    ],
)
def test_a_comment_silences_the_next_command(project, name, text):
    project.assert_quiet(text, name)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"# {IGNORE}\n{BAD}\n{BAD}", ["DIALECT"]),
        (f"# {IGNORE}\ngrep fine f", ["UNUSED_IGNORE"]),
        (f"# {IGNORE}\nls", ["UNUSED_IGNORE"]),
        (f"# {IGNORE}\nls\n{BAD}", ["UNUSED_IGNORE", "DIALECT"]),
        (f"# codesearch-drift: ignore[DIALCT]\n{BAD}", ["UNUSED_IGNORE", "DIALECT"]),
        (f"# codesearch-drift: ignore\n{BAD}", ["UNUSED_IGNORE", "DIALECT"]),
    ],
)
def test_what_it_does_not_silence(project, text, rules):
    assert [rule for rule, _ in project.findings(text)[0]] == rules


def test_a_comment_for_a_rule_that_is_off_is_not_unused(project):
    assert project.findings(f"# {IGNORE}\ngrep fine f", ignore=("DIALECT",))[0] == []
