"""The hook on Gemini CLI's own search tool, which without ripgrep runs `git grep -E -i`."""

import pytest

from tests.real_hosts.gemini import Gemini
from tests.real_hosts.stage import REMARK


@pytest.fixture(scope="module")
def heard(new_stage):
    gemini = Gemini()
    calls = {
        "faulty": gemini.grep_search(r"TODO\|FIXME"),
        "correct": gemini.grep_search("TODO|FIXME"),
        "flood": gemini.grep_search("row", total_max_matches=10_000),
        "digits": gemini.grep_search(r"\d+ cents"),
    }
    return new_stage(gemini).converse(calls).heard


def test_a_faulty_search_gets_the_corrected_call(heard):
    assert 'Use: grep_search {"pattern": "TODO|FIXME"}' in heard["faulty"]


def test_a_correct_search_runs_without_a_remark(heard):
    assert "# TODO: add tax" in heard["correct"]
    assert REMARK not in heard["correct"]


def test_a_flood_is_denied_with_the_reason(heard):
    assert f"blocked: {REMARK}returns 6,00" in heard["flood"]


def test_an_escape_that_git_grep_lacks_does_not_miss_in_silence(heard):
    assert "5 cents" in heard["digits"] or REMARK in heard["digits"]
