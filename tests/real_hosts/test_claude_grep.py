"""The hook on Claude Code's Grep tool, and on the ugrep that stands in for it."""

import pytest

from tests.real_hosts.claude import Claude, ClaudeWithGrep
from tests.real_hosts.stage import REMARK


@pytest.fixture(scope="module")
def heard(new_stage):
    claude = ClaudeWithGrep()
    calls = {
        "faulty": claude.grep(r"TODO\|FIXME"),
        "correct": claude.grep("TODO|FIXME"),
        "two globs": claude.grep("TODO", glob="*.md,*.py"),
        "flood": claude.grep("row", path="data", head_limit=0),
        "first page": claude.grep("row", path="data"),
        "last page": claude.grep("row", path="data", head_limit=0, offset=5998),
        "glob from the top": claude.grep("row", path="data", glob="data/*.txt", head_limit=0),
    }
    return new_stage(claude).converse(calls).heard


def test_a_faulty_search_gets_the_corrected_call(heard):
    assert 'Use: Grep {"pattern": "TODO|FIXME"' in heard["faulty"]


@pytest.mark.parametrize("call", ["correct", "two globs"])
def test_a_correct_search_runs_without_a_remark(heard, call):
    assert "# TODO: add tax" in heard[call]
    assert REMARK not in heard[call]


def test_a_flood_is_denied_with_the_reason(heard):
    assert f"{Claude.denial}: {REMARK}returns 6,000 lines" in heard["flood"]


@pytest.mark.parametrize(("call", "lines"), [("first page", 250), ("last page", 2)])
def test_a_page_of_a_flood_runs(heard, call, lines):
    assert heard[call].count("row of the table") == lines


def test_a_glob_starts_at_the_path_so_one_from_the_top_is_no_flood(heard):
    assert "No matches found" in heard["glob from the top"]


def test_an_escape_that_ugrep_knows_runs_without_a_remark(new_stage):
    claude = Claude()
    heard = new_stage(claude).converse({"digits": claude.shell(r"grep -r '\d cents' src")}).heard
    assert "off by 5 cents" in heard["digits"]
    assert REMARK not in heard["digits"]
