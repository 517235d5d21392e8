"""The hook on Copilot CLI's own search tool. Copilot also runs the hook of Claude Code."""

import pytest

from tests.real_hosts.copilot import Copilot, CopilotWithRg
from tests.real_hosts.stage import REMARK

SET_UPS = {
    "grep": (Copilot(), ["copilot"]),
    "rg": (CopilotWithRg(), ["copilot"]),
    "hook-of-claude": (Copilot(), ["claude"]),
    "both-hooks": (Copilot(), ["claude", "copilot"]),
}


@pytest.fixture(scope="module", params=SET_UPS)
def heard(request, new_stage):
    copilot, agents = SET_UPS[request.param]
    calls = {
        "faulty": copilot.grep(r"TODO\|FIXME"),
        "correct": copilot.grep("TODO|FIXME"),
        "flood": copilot.grep("row", paths="data"),
        "glob from the top": copilot.grep("row", paths=["data"], glob="data/*.txt"),
        "limited": copilot.grep("row", paths="data", head_limit=3),
        "elsewhere": copilot.grep("row|TODO", paths=["src"]),
    }
    return new_stage(copilot, set_up_for=agents).converse(calls).heard


def test_a_faulty_search_gets_one_remark_with_the_corrected_call(heard):
    assert heard["faulty"].count(REMARK) == 1
    assert '{"pattern": "TODO|FIXME"' in heard["faulty"]


@pytest.mark.parametrize("call", ["correct", "elsewhere"])
def test_a_correct_search_runs_without_a_remark(heard, call):
    assert "# TODO: add tax" in heard[call]
    assert REMARK not in heard[call]


@pytest.mark.parametrize("call", ["flood", "glob from the top"])
def test_a_flood_is_let_through_since_the_tool_sums_it_up(heard, call):
    assert "[grep content: 6000 matches" in heard[call]
    assert REMARK not in heard[call]


def test_a_limited_flood_runs(heard):
    assert heard["limited"].count("row of the table") == 3
