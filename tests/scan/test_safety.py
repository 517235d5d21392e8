"""Scanning a stranger's repository runs none of its text and shows none of its secrets."""

import pytest


def test_no_text_is_run(project, tmp_path):
    mark = tmp_path / "ran"
    project.write({"evil": f"#!/bin/sh\ntouch {mark}\n", "f": "a-b\na.b\n"})
    (project.folder / "evil").chmod(0o755)
    commands = [
        "rg --pre ./evil a.b f",
        "rg --hostname-bin ./evil a.b f",
        "git grep -O./evil a.b",
        "git -c core.fsmonitor=./evil grep a.b",
        "git grep --textconv a.b",
        "git grep a.b",
        'grep "$(./evil)" f',
        "grep a.b `./evil`",
        "PATH=. ./grep a.b f",
        "rg -e a.b -- --pre=./evil f",
        "! grep -r x gone",
    ]
    project.write({"a.sh": "\n".join(commands), ".gitattributes": "* diff=x\n"}).commit()
    for key in ("core.fsmonitor", "core.pager", "pager.grep", "diff.x.textconv"):
        project.git("config", key, "./evil")
    report = project.json("scan", "--strict")
    assert any(search["stray_lines"] for search in report["searches"] if search["line"] == 6)
    assert not mark.exists()


@pytest.mark.parametrize(
    "paths", ["../outside/f", "{outside}/f", "link/f", "file-link", "-R .", "link/*", "../*/f"]
)
def test_nothing_outside_the_root_is_read(project, tmp_path, paths):
    (outside := tmp_path / "outside").mkdir()
    (outside / "f").write_text("1x2 SECRET\n")
    (outside / "b.sh").write_text("grep 'SECRET|aa' f\n")
    (project.folder / "link").symlink_to(outside)
    (project.folder / "file-link").symlink_to(outside / "f")
    (project.folder / "b.sh").symlink_to(outside / "b.sh")
    project.write({"a.sh": f"grep 1.2 {paths.format(outside=outside)}\ncd link; rg -L 1.2\n"})
    done = project.run("scan", ".", "b.sh", "--fail-on", "warning")
    assert (done.returncode, "SECRET" in done.stdout) == (0, False)


@pytest.mark.parametrize("in_git", [True, False])
def test_no_line_of_an_ignored_file_is_shown(project, in_git):
    project.write({".env": "1x2 SECRET\n", ".gitignore": ".env\n", ".ignore": "!.env\n"})
    project.write({"f": "1y2 public\n", "a.sh": "grep -r 1.2 .\ngrep 1.2 .env\n"})
    output = (project.commit() if in_git else project).run("scan", "--format", "json").stdout
    assert ("SECRET" in output, "public" in output) == (False, True)


def test_a_search_that_runs_too_long_is_not_checked(project):
    project.write({"f": "a\n", "a.sh": "rg a.b f\n"})
    env = project.wrap_ripgrep('case "$*" in *--no-heading*) exec sleep 60;; esac')
    report = project.json("scan", "--search-timeout", "0.2", env=env)
    assert "within 0.2 s" in report["not_checked"][0]["reason"]


def test_a_backtracking_pattern_is_not_checked(project):
    report = project.scan({"f": "a" * 5000 + "!\n", "a.sh": "grep -P '^(a|aa)+$' f"})
    assert "could not be run" in report.not_checked[0].reason


def test_errors_do_not_depend_on_the_tree(project):
    script = "grep 'aa|bb' f\nrg 'f(x)' f\ngrep 1.2 f\n! grep -r x d\ngrep x d\nrg -F 'aa|bb' f\n"

    def errors():
        results = project.scan({"a.sh": script}).results
        return [(r.line, f.rule) for r in results for f in r.findings if f.severity == "error"]

    assert errors() == [(1, "DIALECT"), (2, "MISSING_F")]
    project.write({"f": "aa|bb\nfx\n1x2\n", "d/f": ""})
    assert errors() == [(1, "DIALECT"), (2, "MISSING_F")]


def test_nothing_to_scan_is_not_clean(project):
    assert "nothing to scan" in project.refused("scan")
    assert "no such file" in project.refused("scan", "gone")
    assert project.write({"a.py": "pass\n"}).run("scan", "a.py").returncode == 0


def test_workers_give_the_same_results_in_the_same_order(project, monkeypatch):
    from codesearch_drift.checks import scan

    files = {f"{n}.sh": "grep 'one|two' f\n" * n + 'grep "$(x)"\n' for n in range(1, 9)}

    def found():
        report = project.scan(files)
        return [(r.source.path, r.span, r.findings) for r in report.results], report.not_checked

    alone = found()
    monkeypatch.setattr(scan, "SHARE_CHARACTERS", 1)
    monkeypatch.setattr(scan, "cores", lambda: 3)
    assert found() == alone
    assert len(alone[0]) == 36
