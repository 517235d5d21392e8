"""Our reading of patterns and globs, held equal to the real programs'."""

import re
import subprocess

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from codesearch_drift.core import globs
from codesearch_drift.core.errors import CheckError
from codesearch_drift.core.globs import Scope
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.regex import basic_syntax, intent, repair, sets
from codesearch_drift.regex.literals import required_text
from codesearch_drift.regex.tokens import surely_valid, tokenize
from codesearch_drift.regex.translate import escape, translate
from tests.helpers import RG, scratch_project

PROGRAMS = {
    "basic": ["grep", "-G"],
    "extended": ["grep", "-E"],
    "perl": ["grep", "-P"],
    "rust": [RG, "--no-config"],
}
PIECES = [*"aabb.*+?|()[]{}^$- ", "{2}", "[ab]", r"\{2\}", *(f"\\{c}" for c in "|()+?.*[bsdw")]
PIECES += ["[^:{]", "[:a:]", "[[:digit:]a-f-]", "[|.-]", r"\{1,\}", "{1,}", r"\""]
patterns = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
LINES = [
    "",
    "a",
    "b",
    "ab",
    "aa",
    "a b",
    "a|b",
    "(a)",
    "a+",
    "a?b",
    "a{2}",
    "*a",
    "a.b",
    "a^b$",
    "d",
]
many = settings(max_examples=settings().max_examples * 4)


def matches(dialect, pattern, lines=LINES):
    argv = [*PROGRAMS[dialect], "-e", pattern, "-"]
    done = subprocess.run(argv, input="\n".join(lines) + "\n", capture_output=True, text=True)
    return None if done.returncode == 2 else done.stdout.splitlines()


@pytest.mark.parametrize("dialect", PROGRAMS)
@many
@given(patterns)
def test_what_we_take_for_valid_is_valid(dialect, pattern):
    assume(surely_valid(pattern, dialect))
    assert matches(dialect, pattern) is not None


@pytest.mark.parametrize("dialect", PROGRAMS)
@many
@given(patterns)
def test_what_we_take_for_plain_characters_matches_just_those(dialect, pattern):
    tokens = tokenize(pattern, dialect)
    assume(all(token.kind == "char" for token in tokens))
    # In a basic regex, GNU grep takes `$` before a plain bar or bracket for an anchor.
    assume(not re.search(r"\$[|)]", pattern))
    text = "".join(token.text[-1] for token in tokens)
    lines = [*LINES, text, pattern]
    assume((found := matches(dialect, pattern, lines)) is not None)
    assert found == [x for x in lines if text in x]


@pytest.mark.parametrize("dialect", PROGRAMS)
@given(patterns)
def test_escaped_text_matches_just_itself(dialect, text):
    lines = [*LINES, text]
    assert matches(dialect, escape(text, dialect), lines) == [x for x in lines if text in x]


@pytest.mark.parametrize("target", PROGRAMS)
@pytest.mark.parametrize("source", ["basic", "extended", "perl"])
@many
@given(patterns)
def test_a_translated_pattern_finds_the_same_lines(source, target, pattern):
    # POSIX leaves a repeat of nothing, of an anchor or of a repeat undefined.
    assume(not re.search(r"(?:^|[(|^$*+?}]|\\b)\\?[*+?{]", pattern))
    # In ripgrep 13, `^` after an edge or a `$` depends on the line before.
    assume(not re.search(r"(?:\\b|\$).*\^", pattern))
    # In basic syntax, GNU grep takes `$` for an anchor before a plain `)` or `|` too.
    assume(source != "basic" or not re.search(r"\$[)|]", pattern))
    # These stay as they are, for their own rules to report.
    assume(source == "perl" or not re.search(r"\\d|\[.*\\[sdw]", pattern))
    translated, found = translate(pattern, source, target), matches(source, pattern)
    assume(translated is not None and found is not None)
    assert matches(target, translated) in (found, None)


@many
@given(patterns)
@example("a(b|ab)+")
def test_every_matching_line_holds_required_text(pattern):
    needed = required_text(pattern, lambda text: -len(text))
    assume(found := needed and matches("rust", pattern))
    assert all(any(text in line for text in needed) for line in found)


@many
@given(st.text("a\\[]()|^$*+?{},:.-<=!Q1\ud800\n", max_size=12), st.sampled_from([*PROGRAMS]))
def test_any_text_can_be_read(pattern, dialect):
    tokens = tokenize(pattern, dialect)
    assert "".join(token.text for token in tokens) == pattern
    assert all(token.meaning for token in tokens if token.kind != "unknown")
    assert intent.intent(pattern, dialect) in ("regex", "text", "either")
    repair.diagnose(pattern, dialect)
    basic_syntax.as_basic_meant(pattern, dialect)
    basic_syntax.bare_repeats(pattern)
    required_text(pattern, len)


@pytest.mark.parametrize(
    ("meant", "samples"),
    [
        (
            "text",
            ["a.b", "f(x)", "argv[0]", "$HOME", "c++", "a || b", "[ERROR]", "char *p", "a?.b"],
        ),
        ("regex", ["a.*b", "^a", "a$", "[a-z]x", "a{2}", "(?i)a", "[^a]", "a.+"]),
        ("either", ["ja|en", "colou?r", "[Ff]oo", "xox[baprs]-", "gr[ae]y", "(ab)+"]),
    ],
)
def test_intent(meant, samples):
    assert {s: intent.intent(s, "rust") for s in samples} == dict.fromkeys(samples, meant)


FILES = ["a.py", "b.c", "a/b", "a/a.py", "b/a/b.c", "b/ab/a", "ab/b.py/c", "a,b", "a*"]
GLOB_PIECES = [
    "a",
    "b",
    "a",
    "/",
    "/",
    "*",
    "**",
    "?",
    ".py",
    "[ab]",
    "[!a]",
    "{a,b.c}",
    ",",
    "\\*",
]


@many
@given(st.lists(st.sampled_from(GLOB_PIECES), min_size=1, max_size=4).map("".join))
def test_a_scope_holds_what_ripgrep_would_exclude_by_that_glob(glob):
    assume("//" not in glob and "***" not in glob and glob.strip("/"))
    with scratch_project(dict.fromkeys(FILES, "")) as project:
        tree = Tree(str(project.folder))
        rest = Tree(str(project.folder), walk_flags=["-g", f"!{glob}"]).files
        assert [tree.files[at] for at in globs.select(tree.files, Scope((), (glob,)))] == rest


@pytest.mark.parametrize("glob", ["[a", "{a", "a}", "[z-a]", "a\\", "*a" * 13])
def test_bad_globs(glob):
    with pytest.raises(CheckError):
        globs.compile_glob(glob)


IN_SETS = ["a", "a-c", "_", ".", "=", ":", " ", r"\d", r"\w", *(f"\\{c}" for c in "][-^.\\*")]
ONE_EACH = [*"abz5_.=: ][-^\\*"]


@many
@given(st.sampled_from(["[", "[^"]), st.lists(st.sampled_from(IN_SETS), min_size=1, max_size=5))
@example("[", [r"\^"])
@example("[", [r"\-", r"\^"])
@example("[", [":", "a", ":"])
def test_a_portable_set_matches_what_perl_makes_of_it(opening, items):
    written = f"{opening}{''.join(items)}]"
    assume((meant := matches("perl", f"^{written}$", ONE_EACH)) is not None)
    assert matches("extended", f"^{sets.portable(written)}$", ONE_EACH) == meant


@many
@given(st.lists(st.sampled_from([i for i in IN_SETS if i[-1] not in "dw"]), max_size=4))
def test_a_set_that_we_call_misread_is_misread(items):
    written = f"^[a{''.join(items)}]$"
    assume(sets.misread(written))
    assert matches("extended", written, ONE_EACH) != matches("perl", written, ONE_EACH)
