"""The index saves work, and no state of the cache folder fails or changes a run."""

import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from codesearch_drift.evidence import measurement
from codesearch_drift.evidence.batch import cache_file, stamps
from codesearch_drift.evidence.batch import count as batch
from tests.evidence.test_exact import BATCHED, WALKED
from tests.helpers import PROGRAM, heed_interrupts

QUERIES = ("a.b", "secret_word")
COUNTS = [(60, 30, 30, 0), (30, 30, 0, 0)]


@pytest.fixture
def searched(project, monkeypatch):
    """A tree that is audited through the index, and the files that each run had to search."""
    project.write({f"f{n}": "a.b\na-b secret_word\n" for n in range(30)})
    monkeypatch.setattr(measurement, "PLAIN_BUDGET", 0)
    monkeypatch.setattr(stamps, "SETTLE_SECONDS", 0)
    calls, real = [], batch.count

    def count(tree, jobs, files, progress):
        calls.extend([tree.name(file) for file in files if jobs])
        return real(tree, jobs, files, progress)

    monkeypatch.setattr(batch, "count", count)
    return calls


def counts(project):
    return [result.counts for result in project.audit(*QUERIES, cache=True)]


def test_only_changed_files_are_searched(project, searched):
    assert counts(project) == COUNTS
    searched.clear()
    assert counts(project) == COUNTS
    assert searched == []
    project.write({"f3": "a.b\n", "new": "a+b\n"})
    assert counts(project)[0] == (60, 30, 30, 0)
    assert searched == ["f3", "new"]


def test_files_changed_a_moment_ago_are_not_trusted(project, searched, monkeypatch):
    monkeypatch.setattr(stamps, "SETTLE_SECONDS", 1000)
    counts(project)
    counts(project)
    assert len(searched) == 60


def test_other_flags_or_another_ripgrep_search_again(project, searched, monkeypatch):
    project.audit("A.B", cache=True)
    assert project.audit("-i A.B", cache=True)[0].counts.regex_lines == 60
    other = project.wrap_ripgrep('[ "$1" = --version ] && echo "ripgrep 99" && exit')
    monkeypatch.setenv(*other.popitem())
    project.audit("A.B", cache=True)
    assert len(searched) == 90


def test_it_is_private_and_holds_no_text(project, searched):
    counts(project)
    path = Path(cache_file.location())
    assert b"secret_word" not in path.read_bytes()
    assert path.parent.stat().st_mode & 0o077 == 0


def test_no_cache_writes_nothing(project, searched):
    project.audit(*QUERIES, cache=False)
    assert not os.path.exists(cache_file.location())


def flip_results(path):
    with sqlite3.connect(path) as database:
        for key, data in database.execute("SELECT key, data FROM blobs").fetchall():
            if len(data) != 30 * 8:
                database.execute("UPDATE blobs SET data = ? WHERE key = ?", (data[:-24], key))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"garbage" * 1000),
        lambda path: path.write_bytes(path.read_bytes()[:40_000]),
        lambda path: path.write_bytes(b""),
        lambda path: (path.unlink(), path.mkdir()),
        lambda path: (path.unlink(), path.parent.rmdir(), path.parent.touch()),
        flip_results,
    ],
)
def test_damage_changes_nothing(project, searched, damage):
    counts(project)
    damage(Path(cache_file.location()))
    assert counts(project) == counts(project) == COUNTS


def test_a_locked_cache_changes_nothing(project, searched):
    counts(project)
    other = sqlite3.connect(cache_file.location())
    other.execute("BEGIN EXCLUSIVE")
    assert counts(project) == COUNTS
    other.close()


def test_its_size_is_bounded(project, searched, monkeypatch):
    monkeypatch.setattr(cache_file, "MAX_BYTES", 3000)
    for number in range(10):
        project.audit(f"a.b|{number}", cache=True)
    with sqlite3.connect(cache_file.location()) as database:
        assert 0 < database.execute("SELECT sum(length(data)) FROM blobs").fetchone()[0] <= 3000


def test_without_room_for_temporary_files_the_answer_is_the_same(project, searched, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/nonexistent")
    assert counts(project) == COUNTS


def many_queries(project):
    lines = "".join(f"w{n}.x\n" for n in range(60))
    project.write({"queries.txt": lines, **{f"f{n}": lines * 20 for n in range(40)}})


def test_concurrent_runs_agree(project):
    many_queries(project)
    expected = project.run("--format", "json", "--no-cache").stdout.encode()
    runs = [subprocess.Popen([*PROGRAM, "--format", "json"], stdout=-1) for _ in range(4)]
    assert [run.communicate()[0] for run in runs] == [expected] * 4
    assert os.path.exists(cache_file.location())


def test_a_full_disk_changes_nothing(project):
    import resource

    many_queries(project)
    expected = project.run("--no-cache").stdout
    full = project.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert full.stdout == expected


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_file_and_no_process(project, tmp_path, number):
    many_queries(project)
    # Only ripgrep reads UTF-16, and it gets the needles in a temporary file.
    project.write({"marked": "w1.x\n".encode("utf-16")})
    (scratch := tmp_path / "tmp").mkdir()
    pid = tmp_path / "pid"
    env = project.wrap_ripgrep(f'case "$*" in *" -f "*) echo $$ >{pid}; exec sleep 60;; esac')
    env = os.environ | env | {"TMPDIR": str(scratch)}
    run = subprocess.Popen(PROGRAM, env=env, stderr=-1, preexec_fn=heed_interrupts)
    while not (pid.exists() and pid.read_text()):
        assert run.poll() is None
        time.sleep(0.02)
    assert [path.stat().st_mode & 0o077 for path in scratch.iterdir()] == [0]
    run.send_signal(number)
    assert run.communicate()[1] == b""
    assert run.returncode == 128 + number
    assert list(scratch.iterdir()) == []
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


@pytest.mark.parametrize("how", ["moved", "ignored"])
def test_a_file_that_a_walk_missed_is_not_stored_as_clean(project, monkeypatch, how):
    for change in [*BATCHED, *WALKED, (stamps, "SETTLE_SECONDS", 0)]:
        monkeypatch.setattr(*change)
    project.write({"sub/f": "secret\n", "g": "", ".ignore": ""})
    time.sleep(0.03)
    real, folder = batch.count, project.folder

    def count_while_hidden(*arguments):
        monkeypatch.setattr(batch, "count", real)
        if how == "moved":
            (folder / "sub").rename(folder / ".away")
        project.write({".ignore": "sub"} if how == "ignored" else {})
        yield from real(*arguments)
        if how == "moved":
            (folder / ".away").rename(folder / "sub")
        project.write({".ignore": ""} if how == "ignored" else {})

    monkeypatch.setattr(batch, "count", count_while_hidden)
    assert project.audit("secret", cache=True)[0].counts.regex_lines == 0
    assert project.audit("secret", cache=True)[0].counts.regex_lines == 1
