"""The plain path equals `rg -c`, and every faster path equals the plain path."""

import os
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codesearch_drift.evidence import measurement, tree
from codesearch_drift.evidence.batch import (
    candidates,
    chunks,
    matcher,
    needles,
    one_pass,
    sorter,
    stamps,
)
from codesearch_drift.evidence.batch import count as batch
from codesearch_drift.evidence.batch import lines as chunk_lines
from codesearch_drift.evidence.measurement import Measurement
from codesearch_drift.evidence.queries import QueryEvidence
from codesearch_drift.evidence.tree import Tree
from codesearch_drift.hosts.query_file import from_argument
from tests.evidence import strategies
from tests.helpers import plain_count, scratch_project

Found = namedtuple("Found", "counts lines size")
# Settings that send a tiny tree down each route that a large one may take.
WALKED = [(tree, "_ALWAYS_NAMED", 0), (tree, "_TINY_FILES", 0)]
READ = [*WALKED, (one_pass, "FEW_NEEDLES", 0)]
ROUTES = {
    "named": [],
    "walked": WALKED,
    "read": [
        *READ,
        (sorter, "COMMON_EVERY", 0),
        (needles, "SHARED_EVERY", 0),
        (chunk_lines, "LISTED_PER_SOUGHT", 0),
    ],
    "common needles": [*READ, (sorter, "COMMON_EVERY", 10**9), (sorter, "SIZED_LINES", 0)],
    "counted directly": [*READ, (batch, "EXACT_COST", 10**6), (batch, "CANDIDATE_COST", 10**6)],
    "small pieces": [
        *READ,
        (chunks, "CHUNK_BYTES", 16),
        (matcher, "WINDOW_BYTES", 7),
        (sorter, "HELD_BYTES", 200),
        (sorter, "MAX_PAIRS", 2),
        (candidates, "MAX_BYTES", 300),
        (candidates, "BATCH_BYTES", 12),
        (needles, "MAX_CHARACTERS", 2),
        (tree, "_MAX_ARGUMENT_BYTES", 20),
    ],
}
IN_PROCESSES = [*READ, (one_pass, "SHARE_BYTES", 1), (one_pass, "cores", lambda: 3)]


def fill_or_fail(*arguments, fill=batch._fill):
    """A batch that fails must not pass on the plain path's answer."""
    try:
        return fill(*arguments)
    except OSError as error:
        pytest.fail(str(error))


def answers(root, lines, changes, cache=False):
    queries = [from_argument(line) for line in lines]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "_fill", fill_or_fail)
        for change in changes:
            patch.setattr(*change)
        found = Measurement(Tree(str(root)), queries, cache=cache, all_files=True)
        evidence = [QueryEvidence(query, found, 9999) for query in queries]
        return [
            (
                Found(e.counts(), *e.volume(q.reading)[:2]),
                e.examples(q.reading),
                [*e.files(q.reading)],
            )
            for q, e in zip(queries, evidence, strict=True)
        ]


PLAIN = [(measurement, "PLAIN_BUDGET", 10**15)]
BATCHED = [(measurement, "PLAIN_BUDGET", 0)]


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
def test_batch_engine_equals_plain_path(route, files, lines):
    with scratch_project(files) as project:
        plain = answers(project.folder, lines, PLAIN)
        assert answers(project.folder, lines, BATCHED + ROUTES[route]) == plain


# Plain text with edges, and alternatives that queries share, are decided without ripgrep.
edged = st.builds(
    "{} -E '{}{}{}{}'".format,
    st.sampled_from(["", "", "-w", "-i", "-iw"]),
    st.sampled_from(["", "", "a|", "a|", "k|"]),
    st.sampled_from(["", "^", r"\b"]),
    st.sampled_from([*strategies.WORDS, r"a\(", r"\)", "a.*b", "b()"]),
    st.sampled_from(["", r"\b"]),
)


@pytest.mark.parametrize("route", [ROUTES["common needles"], ROUTES["small pieces"], IN_PROCESSES])
@given(strategies.trees, st.lists(edged, min_size=4, max_size=10))
def test_edges_and_shared_alternatives_equal_the_plain_path(route, files, lines):
    with scratch_project(files) as project:
        plain = answers(project.folder, lines, PLAIN)
        assert answers(project.folder, lines, BATCHED + route) == plain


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
    cached = [*BATCHED, *WALKED, (stamps, "SETTLE_SECONDS", 0.005)]
    with scratch_project(files) as project:
        answers(project.folder, lines[1:], cached, cache=True)
        for step in steps:
            change(project, *step)
            plain = answers(project.folder, lines, PLAIN)
            assert answers(project.folder, lines, cached, cache=True) == plain


@pytest.mark.parametrize("route", [*ROUTES.values(), IN_PROCESSES], ids=[*ROUTES, "processes"])
def test_traps_of_the_batch_engine(project, route):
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
    found = answers(project.folder, lines, BATCHED + route)
    assert [evidence.lines for evidence, _, _ in found] == [6, 3, 1, 1, 2, 57, 56, 50, 1, 0]
    assert found == answers(project.folder, lines, PLAIN)


@pytest.mark.parametrize("changes", [PLAIN, *(BATCHED + route for route in ROUTES.values())])
def test_file_names_with_line_breaks_and_invalid_bytes(project, changes):
    project.write({"a\n\n./b": "a-b\n", os.fsdecode(b"\xff"): "a.b\n", "x\ny": b"a.b\0"})
    found = answers(project.folder, ["a.b", "^"], changes)
    assert [evidence.counts for evidence, _, _ in found] == [(2, 1, 1, 0), (2, 0, 2, 0)]


@pytest.mark.parametrize("changes", [PLAIN, BATCHED + WALKED, BATCHED + IN_PROCESSES])
def test_output_larger_than_a_block(project, changes):
    project.write({"big": "a.b\na-b\n\n" * 200_000, "long": "x" * 3_000_000 + "a-b\n"})
    found = answers(project.folder, ["a.b", "^"], changes)
    assert found[0][0].counts == (400_001, 200_000, 200_001, 0)
    assert found[1][0].lines == 600_001


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("query", "found", "missed"),
    [
        ("kiss", "\u212aIſS", "kİss"),
        ("\u212aiſs", "KISS", "kıss"),
        ("straße", "STRAẞE", "STRASSE"),
        ("достопримечательность", "\u1c81ОСТОПРИМЕЧАТЕЛЬНОСТЬ", "достопримечательности"),
        ("ὀδυσσεύς", "ὈΔΥΣΣΕΎΣ", "οδυσσευς"),
        ("日本é", "日本É", "日本e"),
    ],
)
def test_case_is_folded_as_ripgrep_folds_it(project, route, query, found, missed):
    project.write({"found": f"{found}\n", "missed": f"{missed}\n"})
    [(_, _, files)] = answers(project.folder, [f"-i {query}"], BATCHED + ROUTES[route])
    assert files == [(0, 1)]


def test_every_ascii_character_folds_as_in_ripgrep(project):
    every = (chr(code) for code in range(32, 0x20000) if not 0xD800 <= code < 0xE000)
    project.write({"f": "\n".join(every)})
    lines = [f"-i -F '{chr(code)}'" for code in range(33, 127) if chr(code) != "'"]
    assert answers(project.folder, lines, BATCHED + READ) == answers(project.folder, lines, PLAIN)


def test_a_text_too_long_to_be_a_needle(project):
    project.write({"f": "日本" * 4000 + "c\n" + "日本" * 4000 + "d\n"})
    assert answers(project.folder, ["日本" * 4000 + "c"], BATCHED + READ)[0][0].lines == 1


@pytest.mark.parametrize("end", [lambda: 1 / 0, lambda: os.kill(os.getpid(), 9)])
def test_a_worker_that_dies_costs_no_lines(project, monkeypatch, end):
    project.write({f"f{number}": "a.b\n" for number in range(9)})
    parent = os.getpid()

    def read(_root, files, _skipped):
        # This process takes no files, so they all go to the workers that die.
        return iter([]) if os.getpid() == parent else [[*files], end()]

    for change in [*BATCHED, *IN_PROCESSES, (chunks, "read", read)]:
        monkeypatch.setattr(*change)
    query = from_argument("a.b")
    assert (
        QueryEvidence(query, Measurement(Tree(str(project.folder)), [query]))
        .volume(query.reading)
        .lines
        == 9
    )


@pytest.mark.parametrize("before", [b"", b"x\nx\n"])
def test_whole_words_on_a_line_that_starts_with_a_stray_byte(project, before):
    project.write({"f": before + b"\x80k\n"})
    [(evidence, _, _)] = answers(project.folder, ["-w -E k|-"], BATCHED)
    assert evidence.lines == plain_count(project.folder, "-w", "-e", "k|-")


def test_runs_of_one_character(project):
    project.write({"f": "".join("0" * length + "\n" for length in range(1, 10))})
    found = answers(project.folder, ["0" * length for length in range(1, 11)], BATCHED + READ)
    assert [evidence.lines for evidence, _, _ in found] == list(range(9, -1, -1))


def test_a_rare_reading_is_measured_beside_a_common_one(project, monkeypatch):
    project.write({"a": "v[0]\n" * 50, "b": "v0 = 1\n"})
    for change in [*BATCHED, *READ, (sorter, "SIZED_LINES", 5), (chunks, "CHUNK_BYTES", 16)]:
        monkeypatch.setattr(*change)
    monkeypatch.setattr(measurement.plain, "compare", lambda *_: pytest.fail("it searched again"))
    query = from_argument("v[0]")
    assert (
        QueryEvidence(query, Measurement(Tree(str(project.folder)), [query]), 5)
        .volume(query.reading)
        .size
        == 7
    )


@pytest.mark.parametrize("route", ROUTES)
def test_a_guard_that_takes_crlf_for_a_line_end(project, route):
    project.write({"a": "x \r\ny\r\n", "b": "z \n"})
    [(evidence, _, _)] = answers(project.folder, [r"-E '\s$' expect:0"], BATCHED + ROUTES[route])
    assert evidence.lines == 2
