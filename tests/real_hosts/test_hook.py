"""What the hook says reaches the model."""

from tests.real_hosts.stage import CORRECT, REMARK


def test_a_faulty_search_gets_one_remark_with_the_corrected_call(host, conversation):
    heard = conversation.heard["faulty"]
    assert heard.count(REMARK) == 1
    assert "as written: 0 lines; as meant: 2 lines" in heard
    assert f"Use: {CORRECT}" in heard
    assert host.denial not in heard


def test_a_correct_search_runs_without_a_remark(conversation):
    heard = conversation.heard["correct"]
    assert "# TODO: add tax" in heard
    assert REMARK not in heard


def test_a_flood_is_denied_with_the_reason(host, conversation):
    heard = conversation.heard["flood"]
    assert host.denial in heard
    assert f"{REMARK}returns 6,000 lines" in heard
    assert "row of the table" not in heard
