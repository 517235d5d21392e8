"""A guard covers what git tracks; any other query, what ripgrep searches."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codesearch_drift.evidence import measurement
from tests.helpers import plain_count, scratch_project

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR debugger"
TREE = {
    ".github/ci.yml": "debugger\n",
    ".gitignore": "gen/\n",
    ".ignore": "src/skipped.py\n",
    "gen/x.py": "debugger\n",
    "src/crlf.py": "a\r\ndebugger\r\n",
    "src/nul.py": 'k = "a\0b"\ndebugger\n',
    "src/skipped.py": "debugger\n",
    "src/.env": "debugger\n",
    "logo.png": PNG,
    "queries.txt": "-E ^debugger$ expect:0\n",
}


def tracked(project, files):
    project.write(files).git("init", "-q")
    project.git("add", "--force", "--all")
    return project


def places(report):
    [finding] = report["searches"][0]["findings"]
    return [(each["path"], each["line"]) for each in finding["examples"]]


def test_every_tracked_text_file_and_no_image(project):
    report = tracked(project, TREE).json()
    assert places(report) == [
        *((".github/ci.yml", 1), ("gen/x.py", 1), ("src/.env", 1), ("src/crlf.py", 2)),
        *(("src/nul.py", 2), ("src/skipped.py", 1)),
    ]
    assert report["summary"]["left_out"] == {"binary file": 1}
    assert "guards left out 1 binary file" in project.run().stdout


def test_a_users_own_ignore_files_and_a_subfolder_change_nothing(project, tmp_path):
    top = places(tracked(project, TREE).json())
    (tmp_path / "config/git").mkdir(parents=True)
    (tmp_path / "config/git/ignore").write_text("*.py\n")
    project.write({".git/info/exclude": "*.yml\n"})
    report = project.json(
        cwd=project.folder / "src", env={"XDG_CONFIG_HOME": str(tmp_path / "config")}
    )
    assert [line for _, line in places(report)] == [line for _, line in top]
    assert places(report)[0] == ("../.github/ci.yml", 1)


def test_other_queries_keep_ripgreps_view_unless_they_name_a_hidden_path(project):
    tracked(project, TREE)
    lines = ("debugger", "debugger f:.github f:src", "debugger f:.env", "debugger lang:py")
    counts = [result.counts.regex_lines for result in project.audit(*lines)]
    assert counts == [plain_count(project.folder, "debugger"), 2, 1, 1]


def test_a_type_is_a_files_own_name(project):
    project.write({"nats.go/README": "x\n", "a.go": "x\n", "b.py": "x\n"})
    counts = [result.counts.regex_lines for result in project.audit("x lang:go", "-T go x")]
    assert counts == [1, 2]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_match_across_lines_counts_once_at_its_first(project, ending):
    text = "try:\n  a\nexcept:\n  pass\nexcept:\n  b\nexcept: except:\n pass\n"
    project.write({"a.py": text.replace("\n", ending)})
    [result] = project.audit(r"-U -E 'except:\n\s*pass|except: ' expect:0")
    assert [example.line for example in result.findings[0].examples] == [3, 7]
    assert result.offending == 2


lines = st.lists(
    st.sampled_from(["ab", "a.b", "AB", " ab c", "xab", "", "k\0", "\u00e9 ab"]), max_size=4
)
names = st.sampled_from(["a", ".b", "gen/c", ".d/e", "f g", "src/h.py"])
files = st.dictionaries(
    names, lines.map(lambda each: "".join(f"{x}\n" for x in each[:3])), min_size=1
)
guards = st.sampled_from(["-F a.b", "-E a.b", "-Fi ab", "-Fw ab", "-E ^ab$", "-E b|k", "-Eiw a.?b"])


@settings(max_examples=25)
@given(files, st.lists(guards, min_size=1, max_size=5, unique=True), st.booleans())
def test_a_guards_lines_are_those_of_git_grep(tree, chosen, batched):
    with scratch_project({}) as project, pytest.MonkeyPatch.context() as patch:
        patch.setattr(measurement, "PLAIN_BUDGET", 0 if batched else measurement.PLAIN_BUDGET)
        tracked(project, {**tree, ".gitignore": "gen\n"})
        results = project.audit(*(f"{guard} expect:0" for guard in chosen))
        for guard, result in zip(chosen, results, strict=True):
            argv = ["git", "grep", "--text", "-nz", *guard.split()]
            printed = subprocess.run(argv, cwd=project.folder, capture_output=True).stdout.decode()
            wanted = [tuple(line.split("\0")[:2]) for line in printed.split("\n")[:-1]]
            found = [each for f in result.findings if f.forbids for each in f.examples]
            top = f"{project.folder.name}/"
            assert [(each.path.partition(top)[2], str(each.line)) for each in found] == wanted


def test_a_sparse_checkout_is_refused_and_latin_1_with_a_nul_is_text(project):
    project.write(
        {
            "queries.txt": "-F debugger expect:0\n",
            "k/a.py": b"# caf\xe9\ndebugger\n\0\n",
            "j/b": "x",
        }
    )
    assert places(project.commit().json()) == [("k/a.py", 2)]
    project.git("sparse-checkout", "set", "j")
    assert "sparse checkout" in project.refused()
