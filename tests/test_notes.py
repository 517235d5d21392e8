"""Notes."""

import hashlib
import os
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from codesearch_drift.notes import database as notes_database
from tests.helpers import PROGRAM, Project

CODE = "import os\ndef price():\n    return cents_SECRET\n"


@pytest.fixture
def repo(project):
    return project.write({"src/a.py": CODE, ".env": "KEY=1\n", ".gitignore": ".env\n"}).commit()


def add(repo, claim, *evidence, **options):
    assert repo.run("notes", "add", claim, *evidence, **options).returncode == 0


def claims(repo, *words, **options):
    return [note["claim"] for note in repo.json("notes", "find", *words, **options)["notes"]]


def database(home):
    [path] = home.rglob("notes/*.sqlite")
    return path


def test_a_note_has_its_source_provenance_and_uses(repo, home):
    add(
        repo,
        "Prices are cents",
        "--search",
        "cents f:src",
        "--lines",
        "a.py:2-3",
        cwd=repo.folder / "src",
    )
    repo.run("notes", "find")
    [note] = repo.json("notes", "find", "prices")["notes"]
    assert note["source"] == ["cents f:src", "src/a.py:2-3"]
    assert note["places"] == ["src/a.py:3", "src/a.py:2-3"]
    assert note["provenance"]["who"] == "Tester"
    assert note["provenance"]["commit"] == repo.git("rev-parse", "HEAD").stdout.strip()
    assert (note["confidence"], note["fresh"], note["uses"]) == (0.8, True, 2)
    assert b"SECRET" not in database(home).read_bytes()
    assert database(home).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ([], "needs evidence"),
        (["--search", "absent"], "finds nothing"),
        (["--search", "price("], "SYNTAX"),
        (["--search", "import.os"], "INVERT"),
        (["--search", "price expect:0"], "EXPECT"),
        (["--search", "x f:gone expect:0"], "SCOPE"),
        (["--search", "KEY"], "finds nothing"),
        (["--lines", ".env:1-1"], "ignored"),
        (["--lines", "../outside:1-1"], "outside"),
        (["--lines", "src/a.py:3-4"], "has 3 lines"),
        (["--lines", "src/a.py"], "PATH:A-B"),
    ],
)
def test_no_guesses(repo, evidence, cause):
    assert cause in repo.refused("notes", "add", "A claim", *evidence)
    assert claims(repo) == []


@pytest.mark.parametrize(
    ("evidence", "change", "said"),
    [
        (
            ["--search", "cents"],
            {"src/a.py": CODE.replace("SECRET", "x")},
            "other lines in src/a.py",
        ),
        (["--search", "cents"], {"b": "cents"}, "now matches in b"),
        (["--search", "eval expect:0"], {"b": "eval"}, "now matches in b"),
        (["--search", "cents f:src"], {".ignore": "src"}, "no longer search"),
        (["--search", "eval expect:0"], {".github/a.yml": "eval"}, "now matches in .github/a.yml"),
        (["--search", "eval expect:0"], {"src/a.py": "a = '\0'\neval"}, "now matches in src/a.py"),
        (
            ["--lines", "src/a.py:1-3"],
            {"src/a.py": CODE.replace("price", "cost")},
            "1-3 of src/a.py changed",
        ),
        (["--lines", "src/a.py:1-3"], {".gitignore": "src"}, "ignored"),
    ],
)
def test_a_stale_note_is_withheld_until_its_evidence_is_back(repo, evidence, change, said):
    add(repo, "A claim", *evidence)
    report = repo.write(change).json("notes", "find")
    assert (report["notes"], report["stale"]) == ([], 1)
    assert said in repo.run("notes", "find", "--stale").stdout
    repo.git("stash", "--include-untracked")
    assert claims(repo) == ["A claim"]


def test_settings_cannot_let_a_guess_or_an_ignored_file_in(repo):
    repo.write({"codesearch-drift.toml": 'ignore = ["EXPECT"]', ".ignore": "!.env"})
    assert "EXPECT" in repo.refused("notes", "add", "A claim", "--search", "cents expect:0")
    assert "ignored" in repo.refused("notes", "add", "A claim", "--search", "KEY")


def test_lines_that_only_moved_still_hold(repo):
    add(repo, "A claim", "--search", "cents", "--lines", "src/a.py:2-3")
    repo.write({"src/a.py": "\ufeff" + ("# new\n\n" + CODE).replace("\n", "\r\n")})
    assert repo.json("notes", "find")["notes"][0]["places"] == ["src/a.py:5", "src/a.py:4-5"]


def test_low_confidence_is_withheld(repo):
    add(repo, "Sure enough", "--search", "cents", "--confidence", "0.5")
    add(repo, "Unsure", "--search", "cents", "--confidence", "0.49")
    assert claims(repo) == ["Sure enough"]
    assert len(claims(repo, "--min-confidence", "0.4")) == 2


def test_finding_by_words_and_forgetting(repo):
    for claim in (
        "価格はセント単位で保存する",
        "Prices are stored in cents",
        'Cents "OR" (dollars*',
    ):
        add(repo, claim, "--search", "cents")
    assert claims(repo, "価格") == claims(repo, "セント単位") == ["価格はセント単位で保存する"]
    assert claims(repo, "how are CENTS stored")[0] == "Prices are stored in cents"
    assert claims(repo, '"OR" (dollars*') == ['Cents "OR" (dollars*']
    assert repo.json("notes", "find", "--limit", "1")["not_checked"] == 2
    assert repo.run("notes", "forget", "3").returncode == 0
    assert "no note 3" in repo.refused("notes", "forget", "3")
    assert claims(repo, "dollars") == []


def test_worktrees_share_notes_and_other_repositories_do_not(repo, tmp_path):
    add(repo, "A claim", "--search", "cents")
    repo.git("worktree", "add", str(tmp_path / "tree"))
    repo.git("clone", ".", str(tmp_path / "clone"))
    assert claims(repo, cwd=tmp_path / "tree") == ["A claim"]
    assert claims(repo, cwd=tmp_path / "clone") == []


def test_concurrent_writers_lose_nothing(repo):
    argv = [*PROGRAM, "notes", "add", "--search", "cents"]
    writers = [
        subprocess.Popen([*argv, f"claim {n}"], stdout=subprocess.DEVNULL) for n in range(12)
    ]
    assert [writer.wait() for writer in writers] == [0] * 12
    assert len(set(claims(repo))) == 12


def test_a_kill_in_mid_write_loses_nothing(repo, home):
    add(repo, "A claim", "--search", "cents")
    script = (
        "import os, sqlite3, sys; d = sqlite3.connect(sys.argv[1]);"
        "d.execute('PRAGMA cache_size = 1');"
        "d.execute('UPDATE notes SET claim = randomblob(3000000)'); os.kill(os.getpid(), 9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, database(home)]).returncode == -signal.SIGKILL
    )
    assert claims(repo) == ["A claim"]


def test_a_damaged_database_is_left_and_stops_nothing_else(repo, home):
    add(repo, "A claim", "--search", "cents")
    database(home).write_bytes(b"damaged" * 500)
    assert "left as it is" in repo.refused("notes", "find")
    assert "left as it is" in repo.refused("notes", "add", "More", "--search", "cents")
    assert database(home).read_bytes() == b"damaged" * 500
    assert repo.run("search", "cents").returncode == repo.run("-e", "cents").returncode == 0


def test_a_later_format_is_refused(repo, home):
    add(repo, "A claim", "--search", "cents")
    with sqlite3.connect(database(home)) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert "format version 2" in repo.refused("notes", "find")


def test_absence_is_not_proved_by_hiding_a_tracked_file(repo):
    repo.write({".github/run.py": "eval(x)\n"}).commit()
    assert "EXPECT" in repo.refused("notes", "add", "No eval", "--search", "-F eval( expect:0")


FUNCTIONS = "def may_read():\n    return True\n\n\ndef may_write():\n    return {}\n"
SECTIONS = "[live]\ndebug = {}\n"


@pytest.mark.parametrize(
    ("before", "line", "after", "now"),
    [
        (FUNCTIONS.format(True), 6, FUNCTIONS.format(False), None),
        (FUNCTIONS.format(True), 2, FUNCTIONS.format(True).replace("True", "False", 1), None),
        (FUNCTIONS.format(False), 6, FUNCTIONS.format(True).replace("True", "False", 1), None),
        (SECTIONS.format(0), 2, SECTIONS.format(1) + "[test]\ndebug = 0\n", None),
        (FUNCTIONS.format(True), 2, FUNCTIONS.format(False), 2),
        (FUNCTIONS.format(True), 6, "# new\n" + FUNCTIONS.format(True), 7),
        (SECTIONS.format(0), 2, "[test]\ndebug = 0\n" + SECTIONS.format(0), 4),
        ("a = 1\nb = 2\nc = 3\n", 2, "a = 1\n# why\nb = 2\nc = 3\n", 3),
    ],
)
def test_a_line_is_not_mistaken_for_an_equal_one(repo, before, line, after, now):
    add(repo.write({"f": before}), "A claim", "--lines", f"f:{line}")
    notes = repo.write({"f": after}).json("notes", "find")["notes"]
    assert [note["places"] for note in notes] == [[f"f:{now}-{now}"]] * bool(now)


def move_and_replace(repo, tmp_path):
    """Move the repository, and start an unrelated one with the same files in its place."""
    moved = repo.folder.rename(tmp_path / "moved")
    repo.folder.mkdir()
    repo.write({"src/a.py": CODE, "other": ""}).commit()
    return moved


def test_notes_follow_their_repository(repo, tmp_path):
    add(repo, "A claim", "--search", "cents")
    moved = move_and_replace(repo, tmp_path)
    assert (claims(repo), claims(repo, cwd=moved)) == ([], ["A claim"])


def store_by_path(repo, home):
    """A note on line 3 of src/a.py, as version 0.3.0 stored it."""
    key = hashlib.sha256(os.fsencode(repo.folder.resolve() / ".git")).hexdigest()[:24]
    line = hashlib.sha256(b"    return cents_SECRET").hexdigest()[:20]
    item = {"path": "src/a.py", "start": 3, "end": 3, "first": line, "last": line, "all": line}
    commit = repo.git("rev-parse", "HEAD").stdout.strip()
    note = notes_database.Note(0, "Old", [item], 0.8, "Tester", "2026", commit, "2026", 0)
    path = home / f".local/share/codesearch-drift/notes/{key}.sqlite"
    notes_database.insert(str(path), note)
    time.sleep(0.02)


@pytest.mark.parametrize("opened_first", [True, False])
def test_notes_that_were_stored_by_path_open_and_follow(repo, home, tmp_path, opened_first):
    store_by_path(repo, home)
    repo.git("clone", ".", str(tmp_path / "clone"))
    assert claims(repo, cwd=tmp_path / "clone") == []
    assert not opened_first or claims(repo) == ["Old"]
    moved = Project(move_and_replace(repo, tmp_path))
    assert (claims(repo), claims(moved)) == ([], ["Old"])
    add(moved, "New", "--search", "price")
    assert claims(moved.write({"src/a.py": "# new\n" + CODE})) == ["New", "Old"]
    changed = CODE.replace("cents", "euros") + "def cost():\n    return cents_SECRET\n"
    assert claims(moved.write({"src/a.py": changed})) == ["New"]


def test_a_line_that_only_kept_its_number_does_not_hold(project):
    project.write({"b.ini": "[prod]\ndebug = false\n"}).commit()
    assert project.run("notes", "add", "prod has debug off", "--lines", "b.ini:2-2").returncode == 0
    assert "prod has debug off" in project.run("notes", "find", "prod").stdout
    project.write({"b.ini": "[dev]\ndebug = false\n[prod]\ndebug = true\n"})
    assert "prod has debug off" not in project.run("notes", "find", "prod").stdout


def test_notes_from_before_git_init_stay(project):
    project.write({"a": "word\n"}).run("notes", "add", "a has the word", "--search", "word")
    assert "a has the word" in project.commit().run("notes", "find", "word").stdout


def test_a_note_that_the_old_version_adds_later_is_taken_over(repo, home):
    add(repo, "New", "--search", "price")
    for _ in range(2):
        store_by_path(repo, home)
        assert claims(repo) == ["Old", "New"]
