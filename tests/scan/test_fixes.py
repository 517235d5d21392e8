"""Fixes, held to the real programs: a safe one changes nothing that works, and any is right."""

import itertools
import re
import shlex
import shutil
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.helpers import scratch_project

many = settings(max_examples=settings().max_examples * 5)
PIECES = [*"aab.*+?|()[]{}^$ ", "{2}", "[ab]", "[^a", "ab(", *(f"\\{c}" for c in "|()+.[dtsb")]
PROGRAMS = ["grep", "grep -E", "grep -oE", "grep -c", "grep -F", "rg", "rg -o"]
LINES = [
    "".join(each) for size in range(4) for each in itertools.product("ab1d(.| \t", repeat=size)
]


def run(command, text):
    """Only commands that these tests have built are run."""
    done = subprocess.run(["sh", "-c", command], input=text, capture_output=True, text=True)
    return done.returncode, done.stdout


def fixes(command, files=None):
    with scratch_project({"a.sh": command + "\n", "empty": ""} | (files or {})) as project:
        return [fix for result in project.scan(strict=True).results for fix in result.fixes]


@settings(max_examples=settings().max_examples * 10)
@given(
    st.sampled_from(PROGRAMS),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join),
)
def test_a_safe_fix_is_the_only_one_and_changes_no_search_that_runs(program, pattern):
    command, text = f"{program} {shlex.quote(pattern)}", "\n".join(LINES) + "\n"
    assume(found := fixes(f"{command} empty"))
    before = run(command, text)
    for fix in found:
        after = run(fix.text.removesuffix(" empty"), text)
        assert after[0] != 2
        assert not fix.safe or (len(found) == 1 and (before[0] == 2 or before == after))


TEXTS = st.lists(
    st.sampled_from(["if (debug) {", "f(x)", "c++", "a[.]b", "ab", "x{"]),
    min_size=1,
    max_size=2,
).map(" ".join)


@many
@given(st.lists(TEXTS, min_size=2, max_size=3), st.sampled_from(["", "-e 'p(q)+' ", "-f more "]))
def test_a_fix_of_a_bar_keeps_every_other_character_and_pattern(texts, others):
    found = fixes(f"ls | grep {others}-e '{'|'.join(texts)}'", {"more": "p(q)+\n"})
    wanted = [*(text.replace("[.]", ".") for text in texts), *["p(q)+"] * bool(others)]
    lines = [*wanted, "pq", "if debug {", "fx", "c", "a-b"]
    with scratch_project({"more": "p(q)+\n"}) as project:
        [fix] = found
        printed = run(f"cd {project.folder}; {fix.text}", "\n".join(lines) + "\n")[1]
    assert printed.splitlines() == [line for line in lines if any(text in line for text in wanted)]


PERL = [r"\d", r"\d+", r"\t", "(?:a|b)", r"[\d.]", r"[^\s]", r"\D", "1", "b?", r"\.", r"\(", "^"]


@many
@given(
    st.lists(st.sampled_from(PERL), min_size=1, max_size=4).map("".join),
    st.sampled_from(["-E", "-oE"]),
)
def test_a_fix_of_perl_syntax_is_portable_and_finds_what_perl_finds(pattern, flags):
    assume("^" not in pattern.replace("[^", "")[1:] and re.search(r"\\[dDts]|\(\?", pattern))
    text = "\n".join(LINES) + "\n"
    [fix] = fixes(f"ls | grep {flags} '{pattern}'")
    assert "P" not in fix.text
    meant = run(f"grep {flags.replace('E', 'P')} '{pattern}'", text)
    for prefix in ("", *["busybox "] * bool(shutil.which("busybox") and flags == "-E")):
        assert run(prefix + fix.text, text) == meant


@pytest.mark.parametrize(
    ("command", "unsafe"),
    [
        (r"grep -oE 'v\d*' f", "grep -oE 'v[0-9]*' f"),
        ("grep -E 'colo(u)r' f", "grep -F 'colo(u)r' f"),
        ("grep '[^@:' f", "grep '[^@:]' f"),
        ("grep -E '[^@:+' f", None),
        ("grep 'if (debug) {|if (test) {' f", r"grep 'if (debug) {\|if (test) {' f"),
        ("grep 'colou?r|shade' f", None),
        ("rg 'f(a+' f", "rg -F 'f(a+' f"),
        (r"rg 'a\nb' f", r"rg -U 'a\nb' f"),
        ("grep '-v' f", "grep -e '-v' f"),
        ("grep --include='*.c' x", "grep -r --include='*.c' x"),
        ("grep -f more -e '[0-9]+' f", r"grep -f more -e '[0-9]\+' f"),
    ],
)
def test_plain_fix_does_not_guess(project, command, unsafe):
    project.write({"a.sh": command, "f": ""})
    assert project.run("scan", "--fix").returncode == 1
    assert project.read("a.sh") == command
    project.run("scan", "--unsafe-fixes")
    assert project.read("a.sh") == (unsafe or command)


def test_plain_fix_does_not_narrow_a_guard(project):
    project.write({"queries.txt": "api.key expect:0\napi.key\neval( expect:0\n", "f": "x"})
    project.run("--fix")
    assert project.read("queries.txt") == "api.key expect:0\n-F api.key\n-F eval( expect:0\n"
