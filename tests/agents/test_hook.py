"""The hook, through each host's contract."""

import json

import pytest

FILES = {"src/a.py": "# TODO SECRET\nadd_item(argv[0])\ncolour\n", "data/big": "row\n" * 5001}


@pytest.fixture
def call(project):
    project.write(FILES).commit()

    def run(host, tool, fields, event="PreToolUse", env=None, **extra):
        payload = {"cwd": str(project.folder), "hook_event_name": event, **extra}
        payload |= {"tool_name": tool, "tool_input": fields} if tool else fields
        env = {"SHELL": "/bin/bash"} | (env or {})
        done = project.run("hook", host, stdin=json.dumps(payload), env=env, cwd="/")
        assert done.returncode == 0
        assert not any(word in done.stdout for word in ('"allow"', "updatedInput", "SECRET"))
        return json.loads(done.stdout or "{}")

    return run


def remark(reply):
    assert set(reply["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    return reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (r"ls; cd src && rg 'TODO\|FIXME' | head", "as meant: 1 line). Use: rg 'TODO|FIXME'"),
        ("rg -n 'add_item(' src", "Use: rg -nF 'add_item(' src"),
        ("grep -r 'argv[0]' src", "as regex: 0 lines; as literal: 1 line"),
        ("grep -r 'colou?r' src", "Use: grep -rE 'colou?r' src"),
        ("rg 'add_item\"' src", "Use: rg 'add_item' src"),
        ("rg TODO gone", "`gone` does not exist"),
        ("git log | grep 'fix|feat'", "Use: grep -E 'fix|feat'"),
    ],
)
def test_a_faulty_shell_search_gets_a_remark(call, command, said):
    assert said in remark(call("codex", "Bash", {"command": command}))


@pytest.mark.parametrize(
    "command",
    [
        "ls -la",
        "rg 'TODO|FIXME' src",
        r"grep -rn 'TODO\|FIXME' src",
        "rg nothing_here",
        r"rg 'absent\|missing' src",
        "rg 'add_item.argv' src",
        "rg row | head",
        "rg -c row",
        "mkdir out && rg x out",
        "rg x gone 2>/dev/null",
        "rg row /",
        "rm -r data && rg row",
        "echo > data/big; rg row data",
    ],
)
def test_a_correct_search_gets_silence(call, command):
    assert call("claude", "Bash", {"command": command}) == {}


def test_an_escape_in_brackets_that_ugrep_knows_hides_no_other_fault(call):
    fields = {"command": r"grep -rE 'x[a-z\-_]+\|colour' src"}
    assert "`\\|` is a plain character" in remark(call("claude", "Bash", fields))
    assert "'x[a-z_-]+|colour'" in remark(call("codex", "Bash", fields))


def test_zsh_would_stop_at_a_glob(call):
    fields = {"command": "grep -r TODO --include=*.py ."}
    assert call("claude", "Bash", fields) == {}
    assert "--include='*.py'" in remark(call("claude", "Bash", fields, env={"SHELL": "/bin/zsh"}))


def test_the_hosts_own_tools(call):
    said = remark(call("claude", "Grep", {"pattern": "argv[0]", "glob": "*.{py,js}"}))
    assert r'Grep {"pattern": "argv\\[0\\]", "glob": "*.{py,js}"}' in said
    assert call("claude", "Grep", {"pattern": "argv[0]", "path": "data"}) == {}
    assert "1 line" in remark(call("gemini", "grep_search", {"pattern": "ARGV[0]"}, "AfterTool"))
    assert call("gemini", "grep_search", {"pattern": "argv[0]", "fixed_strings": True}) == {}


def test_only_an_unbounded_flood_is_denied(call):
    denial = call("claude", "Bash", {"command": "rg row"})["hookSpecificOutput"]
    assert denial["permissionDecision"] == "deny"
    assert "5,001 lines" in denial["permissionDecisionReason"]
    content = {"pattern": "row", "output_mode": "content"}
    assert call("claude", "Grep", content) == {}
    assert "deny" in str(call("claude", "Grep", content | {"head_limit": 0}))
    reply = call("gemini", "run_shell_command", {"command": "rg row"}, "BeforeTool")
    assert (reply["decision"], "narrow it" in reply["reason"]) == ("deny", True)


def test_claudes_grep_leaves_ignored_files_out(call, project):
    project.write({".gitignore": "data\n"})
    assert call("claude", "Bash", {"command": "grep -r row ."}) == {}
    assert "deny" in str(call("copilot", "Bash", {"command": "grep -r row ."}))


def test_cursor(call):
    assert call("cursor", "", {"command": "rg row"}, "beforeShellExecution")["permission"] == "deny"
    assert list(call("cursor", "", {"command": "rg 'f('"}, "beforeShellExecution")) == [
        "agent_message"
    ]
    assert list(call("cursor", "Grep", {"pattern": "f("}, "postToolUse")) == ["additional_context"]


def test_it_reads_nothing_outside_the_project(call, project):
    env = {"CLAUDE_PROJECT_DIR": str(project.folder / "src")}
    assert call("claude", "Bash", {"command": "rg row data"}, env=env) == {}


@pytest.mark.parametrize("trouble", ["exec sleep 30", "kill -9 $$", "kill -STOP $$"])
def test_trouble_with_ripgrep_lets_the_call_through(call, project, trouble):
    assert call("claude", "Bash", {"command": "rg row"}, env=project.wrap_ripgrep(trouble)) == {}


def test_the_deadline_holds_without_any_input(project):
    import subprocess

    from tests.helpers import PROGRAM

    with subprocess.Popen([*PROGRAM, "hook", "cursor"], stdin=-1, stdout=-1) as hook:
        assert (hook.stdout.read(), hook.wait()) == (b"{}", 0)


@pytest.mark.parametrize("arguments", [["claude"], ["nobody"], [], ["--bogus"]])
@pytest.mark.parametrize("payload", ["", "[1]", '{"tool_input": {"pattern": 5}}'])
def test_bad_usage_or_input_lets_the_call_through(project, arguments, payload):
    done = project.run("hook", *arguments, stdin=payload)
    assert (done.returncode, done.stdout) == (0, "")


def denies(reply):
    return "deny" in str(reply)


def test_codex_is_denied_only_where_the_folder_is_sure(call, project, tmp_path):
    def session(version):
        path = tmp_path / f"{version}.jsonl"
        path.write_text(json.dumps({"payload": {"cli_version": version}}))
        return {"transcript_path": str(path)}

    flood = {"command": "rg row"}
    assert denies(call("codex", "Bash", flood, **session("0.177.4")))
    for unsure in ({}, session("0.150.0")):
        assert "5,001 lines" in remark(call("codex", "Bash", flood, **unsure))
        assert call("codex", "Bash", {"command": "rg TODO a.py"}, **unsure) == {}
        assert call("codex", "Bash", {"command": "rg TODO big"}, **unsure) == {}
    assert denies(call("codex", "Bash", {"command": f"rg row {project.folder}"}))
    assert "src/a.py" in remark(
        call("codex", "Bash", {"command": "rg TODO a.py"}, **session("0.177.4"))
    )


def test_ripgreps_own_settings_count(call, project, tmp_path):
    def under(settings, command="rg row"):
        (tmp_path / "rc").write_text(settings)
        env = {"RIPGREP_CONFIG_PATH": str(tmp_path / "rc")}
        return call("claude", "Bash", {"command": command}, env=env)

    assert denies(under("# colours\n--smart-case\n"))
    assert denies(under("--glob=!data\n", "rg --no-config row"))
    assert under("--max-count\n5\n") == under("--fixed-strings\n", "rg 'f('") == {}
    assert not denies(under("--glob=!data\n"))
    assert call("claude", "Bash", {"command": "RIPGREP_CONFIG_PATH=rc rg row"}) == {}


def test_an_offset_leaves_less_to_count(call):
    fields = {"pattern": "row", "output_mode": "content", "head_limit": 0}
    assert call("claude", "Grep", fields | {"offset": 4900}) == {}


def test_the_agent_is_told_when_its_host_will_cut_the_result(call, project):
    project.write({"a/x": ("cell " * 20 + "\n") * 120, "a/y": ("cell " * 20 + "\n") * 120})
    fields = {"command": "rg cell a"}
    assert (
        call("claude", "Bash", fields) == call("copilot", "bash", {"command": "rg cell a/x"}) == {}
    )
    assert "limit is 20,480. Use: rg --count cell a" in remark(call("copilot", "bash", fields))
    said = remark(call("claude", "Grep", {"pattern": "cell", "output_mode": "content"}))
    assert said.endswith('"head_limit": 50}')


def test_a_worktree_of_the_project_is_evidence(call, project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "other"))
    env, cwd = {"CLAUDE_PROJECT_DIR": str(project.folder)}, str(tmp_path / "other")
    payload = {"cwd": cwd, "tool_name": "Bash", "tool_input": {"command": "rg 'argv[0]'"}}
    assert (
        "as literal: 1" in project.run("hook", "claude", stdin=json.dumps(payload), env=env).stdout
    )


@pytest.mark.parametrize("fields", [{}, {"include_pattern": "*.txt *.py"}])
def test_geminis_own_filters_are_not_blamed_on_its_fallback(call, project, fields):
    project.write({"run.log": "took 15 ms\n", "b.txt": "took 15 ms\n" * bool(fields)})
    empty = {"tool_response": {"llmContent": "No matches found"}}
    reply = call("gemini", "grep_search", {"pattern": r"\d+ ms"} | fields, "AfterTool", **empty)
    assert "fell back" not in str(reply)


def test_cursors_working_directory_and_its_use_of_claudes_hook(call):
    fields = {"command": "rg 'argv[0]' a.py", "working_directory": "src"}
    assert "as literal: 1" in call("cursor", "Shell", fields, "postToolUse")["additional_context"]
    assert call("claude", "Shell", {"command": "rg row"}, "preToolUse", cursor_version="3") == {}


@pytest.mark.parametrize("as_given", [dict, json.dumps])
def test_copilot_cli(call, as_given):
    def ask(tool, fields):
        return call("copilot", "", {"toolName": tool, "toolArgs": as_given(fields)})

    assert ask("bash", {"command": "rg row"})["permissionDecision"] == "deny"
    said = ask("grep", {"pattern": "argv[0]", "paths": ["src"]})
    assert said["additionalContext"].endswith(r'grep {"pattern": "argv\\[0\\]", "paths": ["src"]}')
    assert ask("grep", {"pattern": "row", "output_mode": "content"}) == {}


def test_copilot_hears_a_remark_once_though_it_runs_claudes_hook_too(call, project):
    fields, env = {"command": "rg 'f('"}, {"CLAUDE_PROJECT_DIR": str(project.folder)}
    assert "unclosed" in remark(call("claude", "Bash", fields, env=env, timestamp="t"))
    project.run("init", "copilot")
    assert call("claude", "Bash", fields, env=env, timestamp="t") == {}
    assert "unclosed" in remark(call("claude", "Bash", fields, env=env))


def test_vs_code(call):
    assert "5,001 lines" in remark(call("copilot", "run_in_terminal", {"command": "rg row"}))
    # It tries the other reading by itself, and has Perl's engine.
    for query, is_regex in (("argv[0]", True), ("TODO|colour", False), ("add(?=_)", True)):
        assert call("copilot", "grep_search", {"query": query, "isRegexp": is_regex}) == {}
    said = remark(call("copilot", "grep_search", {"query": "add_item(", "isRegexp": True}))
    assert said.endswith('{"query": "add_item(", "isRegexp": false}')
    assert call("copilot", "read_file", {"filePath": "grep.py"}) == {}


def test_antigravity(call, project):
    def ask(**payload):
        return call(
            "antigravity",
            "",
            payload,
            "",
            workspacePaths=[str(project.folder)],
            conversationId="../1",
        )

    flood = {"name": "run_command", "args": {"CommandLine": "rg row", "Cwd": str(project.folder)}}
    assert ask(toolCall=flood)["decision"] == "deny"
    fields = {"Query": "TODO|colour", "SearchPath": str(project.folder / "src")}
    assert ask(toolCall={"name": "grep_search", "args": fields}) == {}
    [step] = ask(invocationNum=2)["injectSteps"]
    assert '"IsRegex": true' in step["ephemeralMessage"]
    assert ask(invocationNum=3) == {}
