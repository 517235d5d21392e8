import pytest


@pytest.mark.parametrize(
    ("command", "fixed"),
    [
        ("grep -F '--pass=' f", "grep -F -e '--pass=' f"),
        ('rg -n "-> Result<" f', 'rg -n -e "-> Result<" f'),
        ("grep '-v' f", "grep -e '-v' f"),
        ("rg -rn Ledger f", "rg -n Ledger f"),
        ("rg -r Ledger src/", "rg Ledger src/"),
        ("rg -E 'a|b' f", "rg 'a|b' f"),
        ("rg x --include='*.py'", "rg x --glob='*.py'"),
        ("rg x --type tsx", "rg x --type ts"),
        ("rg x -t nonsense", None),
        ("grep --glob '*.py' x f", None),
        ("grep -A x f", None),
        ("grep -E -P x f", None),
        ("grep x src/", "grep -r x src/"),
        ("grep -n x --include='*.ts'", "grep -nr x --include='*.ts'"),
        ("grep -r x --include='*.{c,h}' .", 'grep -r x --include="*.c" --include="*.h" .'),
        ("grep -r x --include='src/*.c' .", None),
        ("ls | grep -rn x", "grep -n x"),
        ("grep -q x f | wc -l", None),
        ("rg x --type ts --type tsx --type jsx", "rg x --type ts --type js"),
        ("n=$(grep x f || true | wc -l)", None),
        ("rg x --include='*.c' --include '*.h'", "rg x --glob='*.c' --glob '*.h'"),
        (r"grep -rn x . | grep -v '^\s*#'", None),
    ],
)
def test_faults(project, command, fixed):
    project.assert_fault(command, "ARGS", fixed)


def test_a_folder_that_only_the_tree_shows_is_a_warning(project):
    project.write({"src/f": ""}).assert_fault("grep x src", "ARGS", "grep -r x src", "warning")


@pytest.mark.parametrize(
    "command",
    [
        "grep -e --force f",
        "grep -- -v f",
        "grep -5 --ignore-c --colour=auto x f",
        "git grep -EP x",
        "rg '--glob=*.py' x",
        "rg -r '$1' '(a|b)' f",
        "rg a -r b f",
        "rg -E utf-16 x f",
        "rg --type-add 'web:*.x' -t web x",
        "rg --no-heading --no-ignore-vcs -tpy x",
        "find . | xargs grep --include='*.c' x",
        "{ grep x f || true; } | wc -l",
        "grep -d skip x src/",
        "grep -rn x . | grep -v '^src/'",
        "grep -n x f | cut -d: -f2 | grep '^#'",
    ],
)
def test_quiet(project, command):
    project.assert_quiet(command)


@pytest.mark.parametrize(
    ("command", "fixed"),
    [
        ("ls | xargs rg -L login", None),
        ("rg x --type ts --type tsx src", "rg x --type ts src"),
        ("rg x -t tsx -t ts", "rg x -t ts"),
    ],
)
def test_habits_from_other_programs(project, command, fixed):
    project.assert_fault(command, "ARGS", fixed)


def test_following_links_on_a_walk_is_fine(project):
    project.assert_quiet("rg -L login")


def test_a_second_zero_is_a_note(project):
    project.write({"f": "x\n"})
    assert project.findings("n=$(grep -c x f || echo 0)", strict=True)[0] == [("ARGS", "note")]
    assert project.findings("n=$(rg -c x f || echo 0)", strict=True)[0] == []


def test_a_search_that_waits_for_input_has_no_failure_to_swallow(project):
    assert project.findings("grep --include='*.py' x | wc -l")[0] == [("ARGS", "error")]


def test_numbers_survive_a_filter_but_not_a_cut(project):
    found, _ = project.findings("ls | grep -n a | grep -v 'b' | grep -v '^#'")
    assert found == [("ARGS", "error")]
    project.assert_quiet("ls | grep -n a | grep -o 'b.*' | grep -v '^#'")


def test_a_pattern_that_asks_for_help_does_not_fail(project):
    assert project.findings("if grep -q '--help' f; then :; fi")[0] == [("ARGS", "error")]


def test_a_letter_after_a_count_option_is_no_placeholder(project):
    assert project.findings("Run `grep -BE 'up|down' f`.", "a.md")[0] == [("ARGS", "error")]
