"""`transcripts`."""

import hashlib
import json
import re

import pytest

from tests.agents import records
from tests.agents.records import claude_call, claude_result, jsonl

STEPS = [
    ("rg 'TODO|FIXME' src", "src/a:TODO"),
    ("touch ran; ls", "src"),
    ("rg 'f(' src", "rg: regex parse error:\nerror: unclosed group"),
    (r"rg 'north\|south'", ""),
    ("rg row", "row\n" * 5001),
    ("grep -r x --include=*.go .", "zsh:1: no matches found: --include=*.go"),
    ("rg x gone", "rg: gone: No such file or directory (os error 2)"),
    ("rg absent", ""),
]
EXPECTED = [[], ["SYNTAX"], ["DIALECT"], ["VOLUME"], ["QUOTING"], ["SCOPE"], []]
FORMATS = [
    "claude",
    "claude_subagent",
    "codex",
    "codex_items",
    "codex_stream",
    "gemini",
    "gemini_stream",
]


def rules(report):
    return [[finding["rule"] for finding in search["findings"]] for search in report["searches"]]


@pytest.mark.parametrize("name", FORMATS)
def test_each_format(project, name):
    text = jsonl(getattr(records, name)(STEPS))
    saved = "\ufeff" + text.replace("\n", "\r\n\r\n")
    project.write({"a b/clean.jsonl": text, "a b/saved.jsonl": saved})
    assert rules(project.json("transcripts", "a b")) == EXPECTED * 2
    assert rules(project.json("transcripts", "-", stdin=text)) == EXPECTED
    assert not (project.folder / "ran").exists()


def test_an_older_gemini_chat(project):
    head, *messages = records.gemini(STEPS)
    project.write({"session-1.json": json.dumps(head | {"messages": messages}, indent=2)})
    assert rules(project.json("transcripts", ".")) == EXPECTED


def test_the_grep_tool(project):
    calls = [
        ({"pattern": 'def load"'}, "No matches found", False),
        ({"pattern": '\\.jsonl"'}, "a:1:x", False),
        ({"pattern": "f("}, "No matches found", False),
        (
            {"pattern": "x", "path": "/r/gone"},
            "<tool_use_error>Path does not exist: /r/gone<",
            True,
        ),
        ({"pattern": "x"}, "spawn rg ENOENT", True),
        ({"pattern": "x"}, "<persisted-output>\nOutput too large", False),
    ]
    lines = [claude_call(f"t{n}", "Grep", call[0]) for n, call in enumerate(calls)]
    lines += [claude_result(f"t{n}", *call[1:]) for n, call in enumerate(calls)]
    report = project.write({"t.jsonl": jsonl(lines)}).json("transcripts", "t.jsonl")
    assert rules(report) == [["QUOTING"], [], ["SYNTAX"], ["SCOPE"], ["ARGS"], ["VOLUME"]]
    assert [search["line"] for search in report["searches"]] == [1, 2, 3, 4, 5, 6]


def test_another_commands_output_is_not_the_searchs(project):
    steps = [
        ("cat big; rg x f", "row\n" * 6000),
        ("ls gone; rg x f", "ls: gone: No such file or directory"),
    ]
    project.write({"t.jsonl": jsonl(records.claude(steps))})
    assert rules(project.json("transcripts", "t.jsonl")) == [[], []]


def test_root_replays_for_evidence(project):
    text = jsonl(records.claude([("cd /r/src && rg 'argv[0]' /r/src/a", "")]))
    project.write({"t.jsonl": text, "tree/src/a": "argv[0]\n"})
    assert project.json("transcripts", "t.jsonl")["searches"][0]["literal_lines"] is None
    assert (
        project.json("transcripts", "t.jsonl", "--root", "tree")["searches"][0]["literal_lines"]
        == 1
    )


def test_damage_is_counted_and_not_fatal(project):
    odd = [
        {"type": "new-kind"},
        {"type": "assistant", "message": 5},
        [1],
        claude_call("t", "Grep", 5),
    ]
    text = jsonl(
        [
            *records.claude([("rg x", "cut \ud83d")]),
            *odd,
            claude_call("u", "Grep", {"pattern": "y"}),
        ]
    )
    summary = project.write({"t.jsonl": text + '{"type": "us'}).json("transcripts", "t.jsonl")[
        "summary"
    ]
    assert [summary[key] for key in ("searches", "unknown_records", "unreadable_lines")] == [
        2,
        4,
        1,
    ]


@pytest.mark.parametrize(
    "text", ["", "hello\n", '{"a": 1}\n', '{"type": []}\n', "{}".encode("utf-16")]
)
def test_a_file_in_no_known_format_is_exit_2(project, text):
    project.write({"good.jsonl": jsonl(records.claude(STEPS)), "t.jsonl": text})
    done = project.run("transcripts", "good.jsonl", "t.jsonl")
    assert (done.returncode, done.stdout, "t.jsonl" in done.stderr) == (2, "", True)


def test_only_this_projects_transcripts_are_found(project, home):
    assert "no transcripts found" in project.refused("transcripts")
    root, step = str(project.folder.resolve()), STEPS[:1]
    mangled = re.sub("[^A-Za-z0-9]", "-", root)
    digest = hashlib.sha256(root.encode()).hexdigest()
    places = {
        f".claude/projects/{mangled}/s/subagents/a.jsonl": records.claude(step),
        ".claude/projects/-other/s.jsonl": records.claude(step),
        ".codex/sessions/2026/rollout-1.jsonl": records.codex(step, root),
        ".codex/sessions/2026/rollout-2.jsonl": records.codex(step),
        f".gemini/tmp/{digest}/chats/session-1.jsonl": records.gemini(step),
    }
    project.write({str(home / path): jsonl(lines) for path, lines in places.items()})
    assert project.json("transcripts")["summary"]["files"] == 3


def test_a_pattern_that_no_program_can_be_given_is_not_checked(project):
    calls = [
        claude_call(f"t{n}", "Grep", {"pattern": p}) for n, p in enumerate(["a(\0", "(\ud83d", "x"])
    ]
    report = project.write({"t.jsonl": jsonl(calls)}).json("transcripts", "t.jsonl", "--root", ".")
    assert (report["summary"]["searches"], report["summary"]["not_checked"]) == (1, 2)


def test_a_rejection_in_another_language(project):
    steps = [("grep -rE 'i(' src 2>&1 | head", "grep: ( または \\( が不一致です")]
    project.write({"t.jsonl": jsonl(records.codex(steps))})
    assert rules(project.json("transcripts", "t.jsonl")) == [["SYNTAX", "SWALLOWED"]]


def test_a_resumed_session_is_not_counted_twice(project):
    text = jsonl([claude_call("toolu_" + "0" * 24, "Grep", {"pattern": "x"})])
    project.write({"a.jsonl": text, "b.jsonl": text})
    assert project.json("transcripts", ".")["summary"]["searches"] == 1


def batching(project, lines):
    summary = project.write({"t.jsonl": jsonl(lines)}).json("transcripts", "t.jsonl")["summary"]
    return [summary["batching"][key] for key in ("runs", "searches", "seconds")]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("rg alpha", "f:alpha"), ("rg beta", "f:beta"), ("rg gamma", "")], [1, 3, 14]),
        ([("rg alpha", ""), ("rg beta", "f:beta")], [0, 0, 0]),
        ([("rg alpha", "f:alpha"), ("rg -i 'def alpha'", "f:def alpha")], [0, 0, 0]),
        ([("rg alpha", "f:alpha = beta"), ("rg beta", "f:beta")], [0, 0, 0]),
        ([("rg alpha", "f:alpha"), ("cat f", "x"), ("rg beta", "f:beta")], [0, 0, 0]),
    ],
    ids=["independent", "retry", "refinement", "follow-up", "interrupted"],
)
def test_batching(project, steps, expected):
    assert batching(project, records.claude(steps)) == expected


def test_calls_in_one_message_are_parallel(project):
    lines = []
    for word in ("alpha", "beta"):
        lines += [claude_call(word, "Grep", {"pattern": word}, "m"), claude_result(word, word)]
    assert batching(project, lines) == [0, 0, 0]


def test_export_writes_a_query_file_that_passes(project):
    commands = [r"grep -r 'aa\|bb' .", "rg -i os.path", "rg -F '#x f:y'", "rg 'f('", "ls | grep z"]
    steps = [(command, "hit") for command in [*commands, *commands, "rg once"]]
    project.write({"t.jsonl": jsonl(records.codex(steps)), ".ignore": "t.jsonl", "f": "aa"})
    assert project.run("transcripts", "t.jsonl", "--export", "queries.txt").returncode == 0
    lines = re.findall(r"(?m)^-.*", project.read("queries.txt"))
    assert lines == ["-E aa|bb", "-F -i os.path", "-F '#x f:y'"]
    assert project.run().returncode == 0
    assert "exists already" in project.refused("transcripts", "t.jsonl", "--export", "queries.txt")


def test_a_file_of_unknown_format_in_a_folder_is_counted_and_stops_nothing(project):
    project.write(
        {"logs/a.jsonl": '{"level": "info"}\n', "logs/b.jsonl": jsonl(records.claude(STEPS))}
    )
    report = project.json("transcripts", "logs")
    assert (report["summary"]["files"], [each["path"] for each in report["not_checked"]]) == (
        1,
        ["logs/a.jsonl"],
    )
    assert "not a transcript" in project.refused("transcripts", "logs/a.jsonl")


def test_a_session_that_started_in_a_subfolder_belongs_to_the_project(project, tmp_path):
    root = str(project.commit().folder.resolve())
    for folder in (f"{root}/src", f"{root}-old"):
        place = tmp_path / "claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", folder)
        place.mkdir(parents=True)
        (place / "s.jsonl").write_text(
            jsonl([each | {"cwd": folder} for each in records.claude(STEPS)])
        )
    report = project.json("transcripts", env={"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")})
    assert report["summary"]["files"] == 1
