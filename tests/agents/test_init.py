"""`init` merges, settles and undoes."""

import json
import subprocess

import pytest
import tomli

from tests.helpers import ON_PATH

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "their-hook é"}]}
SETTINGS = {"model": "x", "hooks": {"PreToolUse": [THEIRS]}, "mcpServers": {"theirs": {"url": "u"}}}
SAVED = (
    "\ufeff" + json.dumps(SETTINGS, indent="\t", ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
)
EXISTING = {
    **dict.fromkeys([".claude/settings.json", ".mcp.json", ".codex/hooks.json"], SAVED),
    **dict.fromkeys([".gemini/settings.json", ".cursor/mcp.json"], SAVED),
    **dict.fromkeys(["CLAUDE.md", "AGENTS.md", "GEMINI.md"], "# Ours\r\n"),
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": []\n  }\n}\n',
    ".codex/config.toml": '# why\nmodel = "x"\n\n[mcp_servers.theirs]\ncommand = "t"\n',
}
JSONC = """// Ours
{
  "theirs": "a // b", // why
  /* off */
  "hooks": {"stop": [{},],},
} // end
"""
COMMENTED = {
    name: JSONC
    for name in [*EXISTING, ".agents/hooks.json", ".agents/mcp_config.json"]
    if name.endswith(".json") and name != ".cursor/hooks.json"
}


def contents(project):
    files = (path for path in project.folder.rglob("*") if path.is_file())
    return {str(path.relative_to(project.folder)): path.read_bytes().decode() for path in files}


@pytest.mark.parametrize("before", [{}, EXISTING, COMMENTED], ids=["new", "existing", "commented"])
@pytest.mark.parametrize("agent", ["claude", "codex", "gemini", "cursor", "copilot", "antigravity"])
def test_add_twice_then_remove(project, agent, before):
    assert f"hook {agent}" in project.write(before).run("init", agent, "--diff").stdout
    assert contents(project) == before
    assert project.run("init", agent).returncode == 0
    added = contents(project)
    everything = "".join(added.values())
    assert all(part in everything for part in (f"hook {agent}", '"mcp"', "narrow it"))
    assert everything.count("theirs") == "".join(before.values()).count("theirs")
    project.run("init", agent)
    assert contents(project) == added
    project.run("init", agent, "--remove")
    assert contents(project) == before


def test_what_it_writes_runs(project):
    project.run("init", "codex")
    command = json.loads(project.read(".codex/hooks.json"))["hooks"]["PreToolUse"][0]["hooks"][0][
        "command"
    ]
    payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": "rg 'f('"}})
    done = subprocess.run(["sh", "-c", command], input=payload, capture_output=True, text=True)
    assert "unclosed group" in done.stdout
    assert (
        tomli.loads(project.read(".codex/config.toml"))["mcp_servers"]["codesearch-drift"]["args"][
            -1
        ]
        == "mcp"
    )


def test_remove_takes_only_what_init_wrote(project):
    hook = {"type": "command", "command": "./guard && codesearch-drift hook claude"}
    settings = json.dumps({"cut": "\ud83d", "hooks": {"PreToolUse": [{"hooks": [hook]}]}})
    block = "<!-- codesearch-drift: begin -->\nx\n<!-- codesearch-drift: end -->\n"
    project.write(
        {".claude/settings.json": settings, ".mcp.json": settings, "CLAUDE.md": f"a\n{block}b\n"}
    )
    assert project.run("init", "claude").returncode == 0
    project.run("init", "claude", "--remove")
    assert (project.read(".claude/settings.json"), project.read("CLAUDE.md")) == (
        settings,
        "a\nb\n",
    )
    assert json.loads(project.read(".mcp.json")) == json.loads(settings)
    project.write({"CLAUDE.md": "<!-- codesearch-drift: begin -->\n# Mine\n"})
    assert "not one pair" in project.refused("init", "claude")


def test_without_ripgrep_nothing_is_set_up(project):
    assert "ripgrep is needed" in project.refused(
        "init", "claude", env={"CODESEARCH_DRIFT_RG": "gone"}
    )
    assert contents(project) == {}


def test_shared_instructions_stay_until_the_last_host_goes(project):
    for arguments in (["codex"], ["cursor"], ["codex", "--remove"]):
        project.run("init", *arguments)
    assert project.read("AGENTS.md").count("narrow it") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n// why\n"a" 1}', "line 3: not JSON"),
        ('{"a": 1, "a": 2}', "appears twice"),
        ('{"mcpServers": []}', "unknown shape"),
        ("[]", "unknown shape"),
    ],
)
def test_settings_that_cannot_be_merged_change_nothing(project, text, cause):
    assert cause in project.write({".mcp.json": text}).refused("init", "claude")
    assert contents(project) == {".mcp.json": text}


HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/codesearch-drift.json",
}


def hook_lines(project, agent):
    events = json.loads(project.read(HOOK_FILES[agent]))["hooks"]
    groups = [group for each in events.values() for group in each]
    return [hook["command"] for group in groups for hook in group.get("hooks", [group])]


@pytest.mark.parametrize("agent", HOOK_FILES)
@pytest.mark.parametrize("older", [False, True])
def test_every_hook_line_is_harmless_without_the_program(project, agent, older):
    line = {"command": f"codesearch-drift hook {agent}", "timeout": 7}
    event = {"cursor": "beforeShellExecution", "gemini": "BeforeTool", "copilot": "preToolUse"}.get(
        agent, "PreToolUse"
    )
    group = line if agent in ("cursor", "copilot") else {"matcher": "Bash", "hooks": [line]}
    project.write({HOOK_FILES[agent]: json.dumps({"hooks": {event: [group]}})} if older else {})
    project.run("init", agent, env=ON_PATH)
    lines = hook_lines(project, agent)
    assert len(lines) == 1 + (agent == "gemini")
    for each in lines:
        done = subprocess.run(["/bin/sh", "-c", each], env={"PATH": "/gone"}, capture_output=True)
        assert (done.returncode, done.stdout, b"not found" in done.stderr) == (0, b"", True)
    assert "beforeShellExecution" not in project.read(HOOK_FILES[agent])


@pytest.mark.parametrize("more", [{"env": {"A": "b"}}, {"args": ["mcp", "src"]}, {"command": "uv"}])
def test_remove_keeps_a_server_entry_that_the_user_wrote(project, more):
    entry = {"command": "codesearch-drift", "args": ["mcp"]} | more
    text = json.dumps({"mcpServers": {"codesearch-drift": entry}})
    project.write({".mcp.json": text}).run("init", "claude")
    assert "Kept the entry in .mcp.json" in project.run("init", "claude", "--remove").stderr
    assert contents(project) == {".mcp.json": text}


def test_a_shared_server_stays_until_the_last_host_goes(project):
    for arguments in (["claude"], ["copilot"], ["claude", "--remove"]):
        assert "Kept" not in project.run("init", *arguments).stderr
    assert "codesearch-drift" in project.read(".mcp.json")
    project.run("init", "copilot", "--remove")
    assert [*project.folder.iterdir()] == []


def test_the_instructions_of_an_earlier_version_are_replaced(project):
    old = """<!-- codesearch-drift: begin -->
- Search for literal text (`search_text`, or `rg -F`) unless you mean a regex.
- Close the scope of every search: give a path or a file type.
- Say how many lines you expect. If you get ten times that, stop and report it.
<!-- codesearch-drift: end -->
"""
    project.write({"CLAUDE.md": old, "AGENTS.md": old.replace("ten", "five")})
    project.run("init", "claude")
    project.run("init", "codex")
    assert "stop and report" not in project.read("CLAUDE.md")
    assert "five times" in project.read("AGENTS.md")
