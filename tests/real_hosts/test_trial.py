"""`trial` runs the real CLI and reads its event stream."""

import pytest

from tests.real_hosts.gemini import Gemini
from tests.real_hosts.stage import CORRECT, FAULTY, READABLE, REMARK


@pytest.mark.parametrize("host", READABLE, indirect=True)
def test_a_good_search_passes(host, new_stage):
    code, report = new_stage(host).trial({"correct": host.shell(CORRECT)})
    [run] = report["runs"]
    assert run["reasons"] == []
    assert (code, report["passed"], run["searches"], run["kept"]) == (0, True, 1, None)


@pytest.mark.parametrize("host", READABLE, indirect=True)
def test_a_faulty_search_fails(host, new_stage):
    stage, calls = new_stage(host), {"faulty": host.shell(FAULTY)}
    code, report = stage.trial(calls)
    assert REMARK in stage.conversation(calls).heard["faulty"], "no hook in the worktree"
    [run] = report["runs"]
    assert run["reasons"] == ["1 search was faulty"]
    assert (code, report["passed"]) == (1, False)
    [search] = run["findings"]
    assert [(f["rule"], f["fix"]) for f in search["findings"]] == [("DIALECT", CORRECT)]


def test_a_worktree_that_gemini_distrusts_is_named_as_the_cause(new_stage):
    code, report = new_stage(Gemini()).trial({}, trust=False)
    [run] = report["runs"]
    assert code == 1
    assert "GEMINI_CLI_TRUST_WORKSPACE" in " ".join(run["reasons"])
