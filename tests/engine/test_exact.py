"""The plain path equals `rg -c`, and every faster path equals the plain path."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codesearch_drift.engine import identity, measure, needles, split, tree, walk
from codesearch_drift.engine.measure import Measurement
from codesearch_drift.engine.tree import Tree
from codesearch_drift.queries import from_argument
from tests.engine import strategies
from tests.helpers import plain_count, scratch_project

# Settings that send a tiny tree down each route that a large one may take.
WALKED = [(tree, "_ALWAYS_NAMED", 0), (tree, "_TINY_FILES", 0)]
ROUTES = {
    "named": [],
    "walked": WALKED,
    "narrowed": [*WALKED, (split, "_SMALL_POOL", 0), (split, "_GROUP_SHARE", 9)],
    "counted directly": [*WALKED, (needles, "_LINE_COST", 1_500_000), (split, "_SMALL_POOL", 0)],
    "several pools": [*WALKED, (walk, "MAX_POOL_BYTES", 8), (tree, "_MAX_ARGUMENT_BYTES", 20)],
}


def answers(root, lines, changes, cache=False):
    queries = [from_argument(line) for line in lines]
    with pytest.MonkeyPatch.context() as patch:
        for change in changes:
            patch.setattr(*change)
        found = Measurement(Tree(str(root)), queries, cache=cache, all_files=True)
        return [(found.evidence(q, 9999), found.examples(q), [*found.files(q)]) for q in queries]


PLAIN = [(measure, "PLAIN_BUDGET", 10**15)]
SIEVED = [(measure, "PLAIN_BUDGET", 0)]


@pytest.mark.parametrize("route", ["named", "walked"])
@given(strategies.trees, st.lists(strategies.patterns, min_size=1, max_size=3), strategies.flags)
def test_counts_equal_two_plain_runs(route, files, patterns, flag):
    with scratch_project(files) as project:
        lines = [f"{flag} -E '{pattern}'" for pattern in patterns]
        flags = flag.replace("/cs", "-S").split()
        found = answers(project.folder, lines, PLAIN + ROUTES[route])
        for pattern, (evidence, _, _) in zip(patterns, found, strict=True):
            assert evidence.counts[:2] == (
                plain_count(project.folder, *flags, "-e", pattern),
                plain_count(project.folder, *flags, "-F", "-e", pattern),
            )


@pytest.mark.parametrize("route", ROUTES)
@given(strategies.trees, st.lists(strategies.query_lines, min_size=1, max_size=8))
def test_sieve_equals_plain_path(route, files, lines):
    with scratch_project(files) as project:
        plain = answers(project.folder, lines, PLAIN)
        assert answers(project.folder, lines, SIEVED + ROUTES[route]) == plain


names = st.sampled_from(strategies.NAMES)
edits = st.one_of(
    st.tuples(st.just("write"), names, strategies.contents()),
    st.tuples(st.sampled_from(["rename", "remove", "disguise", "ignore"]), names, names),
)


def change(project, kind, name, other):
    path = project.folder / name
    if kind == "write":
        project.write({name: other})
    elif kind == "ignore":
        project.write({".ignore": f"{name}\n!{other}\n"})
    elif path.exists() and kind == "rename":
        (project.folder / other).parent.mkdir(exist_ok=True)
        path.rename(project.folder / other)
    elif path.exists() and kind == "remove":
        path.unlink()
    elif path.exists():
        before = path.stat()
        while path.stat().st_ctime_ns == before.st_ctime_ns:
            path.write_bytes(path.read_bytes().replace(b"a", b"k"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@given(
    strategies.trees,
    st.lists(strategies.query_lines, min_size=2, max_size=4),
    st.lists(edits, min_size=1, max_size=3),
)
def test_cached_equals_uncached_after_edits(files, lines, steps):
    cached = [*SIEVED, *WALKED, (identity, "SETTLE_SECONDS", 0.005)]
    with scratch_project(files) as project:
        answers(project.folder, lines[1:], cached, cache=True)
        for step in steps:
            change(project, *step)
            plain = answers(project.folder, lines, PLAIN)
            assert answers(project.folder, lines, cached, cache=True) == plain


@pytest.mark.parametrize("route", ROUTES)
def test_traps_of_the_sieve(project, route):
    notice = b'./log: binary file matches (found "\\0" byte around offset 3)\n'
    project.write(
        {
            "late": b"foo\n" + b"x\n" * 100_000 + b"\0",
            "early": b"foo\0",
            "log": b"foo\n" + notice,
            "unterminated": b"1 foo",
            "twice": b"\xef\xbb\xbf\xef\xbb\xbffoo\n\nfoo\nfoo\n",
            "foo": b"a|foo\n" + b"bar\n" * 50,
        }
    )
    lines = ["foo", "^foo$", "binary", "1", r"\d", "a|foo", "foo|bar", "zzz|bar", "^$", "bar("]
    found = answers(project.folder, lines, SIEVED + ROUTES[route])
    assert [evidence.lines for evidence, _, _ in found] == [6, 3, 1, 1, 2, 57, 56, 50, 1, 0]
    assert found == answers(project.folder, lines, PLAIN)


@pytest.mark.parametrize("changes", [PLAIN, SIEVED, SIEVED + WALKED])
def test_file_names_with_line_breaks_and_invalid_bytes(project, changes):
    project.write({"a\n\n./b": "a-b\n", os.fsdecode(b"\xff"): "a.b\n", "x\ny": b"a.b\0"})
    assert answers(project.folder, ["a.b"], changes)[0][0].counts == (2, 1, 1, 0)


@pytest.mark.parametrize("changes", [PLAIN, SIEVED + WALKED])
def test_output_larger_than_a_block(project, changes):
    project.write({"big": "a.b\na-b\n\n" * 200_000, "long": "x" * 3_000_000 + "a-b\n"})
    found = answers(project.folder, ["a.b", "^"], changes)
    assert found[0][0].counts == (400_001, 200_000, 200_001, 0)
    assert found[1][0].lines == 600_001
