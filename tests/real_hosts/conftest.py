"""The real agent CLIs, each driven by a scripted model, with no network but loopback.

`scripts/test-hosts` installs them and runs these tests. With CLIs of your own:

    AGENT_CLIS=FOLDER pytest tests/real_hosts

Do not run them in parallel: on a busy machine the hook gives up, by design, and says nothing.
"""

import os
from pathlib import Path

import pytest

from tests.real_hosts import namespace
from tests.real_hosts.claude import Claude
from tests.real_hosts.codex import Codex, CodexCodeMode
from tests.real_hosts.copilot import Copilot
from tests.real_hosts.gemini import Gemini
from tests.real_hosts.stage import CORRECT, FAULTY, FLOOD, Stage

HOSTS = {
    "claude": Claude(),
    "codex": Codex(),
    "codex-code-mode": CodexCodeMode(),
    "copilot": Copilot(),
    "gemini": Gemini(),
}
# Read at import, since a test may run in another folder.
CLIS = os.environ.get("AGENT_CLIS") and Path(os.environ["AGENT_CLIS"]).absolute()


@pytest.fixture(scope="session")
def new_stage(tmp_path_factory):
    if not CLIS:
        pytest.skip("AGENT_CLIS is unset: run scripts/test-hosts")
    if obstacle := namespace.obstacle():
        pytest.skip(f"cannot make a loopback-only network namespace: {obstacle}")

    def make(host, set_up_for=None):
        assert (CLIS / host.name).exists(), f"AGENT_CLIS holds no `{host.name}`"
        return Stage(host, tmp_path_factory.mktemp(host.name), CLIS, set_up_for or [host.name])

    return make


@pytest.fixture(scope="session", params=HOSTS)
def host(request):
    return HOSTS[request.param]


@pytest.fixture(scope="session")
def shared_stage(host, new_stage):
    return new_stage(host)


@pytest.fixture(scope="session")
def conversation(host, shared_stage):
    """One run for each host, which many tests look at."""
    calls = {
        "faulty": host.shell(FAULTY),
        "correct": host.shell(CORRECT),
        "flood": host.shell(FLOOD),
        "search_text": host.search_text("list[int]"),
    }
    if isinstance(host, Claude | Codex):
        calls["tools"] = host.list_tools()
    return shared_stage.converse(calls)
