"""`transcripts` finds and reads what the real CLI saved."""

import pytest

from tests.real_hosts.stage import CORRECT, READABLE

pytestmark = pytest.mark.parametrize("host", READABLE, indirect=True)


@pytest.fixture(scope="session")
def report(shared_stage, conversation):
    return shared_stage.transcripts()


def test_each_search_that_ran_is_read_once_and_judged(report):
    judged = [
        (search["pattern"], [(f["rule"], f["fix"]) for f in search["findings"]])
        for search in report["searches"]
        if search["pattern"] != "row"  # Denied, so it never ran.
    ]
    assert judged == [
        (r"TODO\|FIXME", [("DIALECT", CORRECT)]),
        ("TODO|FIXME", []),
        ("list[int]", []),
    ]
    assert (report["summary"]["files"], report["not_checked"]) == (1, [])


def test_every_record_is_known(report):
    summary = report["summary"]
    assert (summary["unknown_records"], summary["unreadable_lines"]) == (0, 0)


def test_searches_for_different_prompts_could_not_have_been_batched(host, new_stage):
    stage = new_stage(host)
    stage.converse({"first": host.shell("rg TODO src")})
    stage.converse({"second": host.shell("rg items src")}, resume=True)
    report = stage.transcripts()
    assert [search["pattern"] for search in report["searches"]] == ["TODO", "items"]
    assert report["summary"]["batching"]["runs"] == 0
