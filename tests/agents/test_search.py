"""`search`, and the server through the SDK's own client."""

import os

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.helpers import PROGRAM

FILES = {
    "src/a.py": "one\nargv[0]\nthree\nargv0\nARGV[0]\n",
    "src/b.js": "argv[0]\n",
    ".github/ci.yml": "argv[0]\n",
    ".env": "argv[0] SECRET\n",
    ".gitignore": ".env\n",
    "data/big": "row\n" * 5001,
    "wide": "".join(f"{'x' * 9000} wide{n % 5}7 {'y' * 9000}\n" for n in range(500)),
}


def serve(project, *calls):
    """The server's tools, and (is_error, text) for each call."""

    async def talk():
        server = StdioServerParameters(
            command=PROGRAM[0],
            args=[*PROGRAM[1:], "mcp", str(project.folder)],
            env=dict(os.environ),
            cwd="/",
        )
        async with Client(server) as client:
            replies = [await client.call_tool(name, fields) for name, fields in calls]
            texts = [
                (reply.is_error, "".join(part.text for part in reply.content)) for reply in replies
            ]
            return (await client.list_tools()).tools, texts

    return anyio.run(talk)


def searches(project, *calls):
    return serve(project.write(FILES).commit(), *(("search_text", fields) for fields in calls))[1]


def test_the_tools_and_their_arguments(project):
    tools = {tool.name: tool for tool in serve(project)[0]}
    assert list(tools) == ["search_text", "remember", "recall"]
    assert "ONE call" in tools["search_text"].description
    schema = tools["search_text"].input_schema["properties"]
    assert {name: field.get("default") for name, field in schema.items()} == {
        "pattern": None,
        "path": "",
        "file_type": "",
        "case_sensitive": True,
        "context_lines": 0,
        "max_results": 100,
        "regex": False,
        "expect": None,
    }


def test_searches(project):
    literal, narrow, hidden, other, cut, json_like = searches(
        project,
        {"pattern": "argv[0]"},
        {
            "pattern": "argv[0]",
            "file_type": "py",
            "case_sensitive": False,
            "context_lines": 1,
            "max_results": 1,
        },
        {"pattern": "argv[0]", "path": ".github"},
        {"pattern": "one|three"},
        {"pattern": r"wide\d+", "regex": True, "max_results": 1},
        {"pattern": "[0]"},
    )
    assert literal == (
        False,
        "## argv[0] (literal): 2 lines in 2 of 4 files\nRead as regex, it finds 1 line instead.\n"
        "src/a.py:2:argv[0]\nsrc/b.js:1:argv[0]",
    )
    assert narrow[1].endswith(
        "src/a.py-1-one\nsrc/a.py:2:argv[0]\nsrc/a.py-3-three\n"
        "Showing 1 of 2 lines; 1 left out by the limit on the number of results."
    )
    assert hidden[1].endswith(".github/ci.yml:1:argv[0]")
    assert other[1].endswith("[only as regex] src/a.py:1:one\n[only as regex] src/a.py:3:three")
    assert "xxx wide07 yyy" in cut[1]
    assert len(cut[1]) < 600
    assert json_like[1].startswith("## [0] (literal): 3 lines")


def test_one_bad_pattern_does_not_lose_the_rest(project):
    [(is_error, text)] = searches(project, {"pattern": ["f(", "", "three"], "regex": True})
    assert not is_error
    assert text.count("ERROR") == 2
    assert text.endswith("src/a.py:3:three")


def test_the_reply_is_shared_fairly_within_its_budget(project):
    [(_, text)] = searches(project, {"pattern": ["wide0", "wide1", "wide2", "wide3", "three"]})
    assert 28_000 < len(text) <= 30_000
    shown = [block.count("\nwide:") for block in text.split("\n\n")]
    assert max(shown[:4]) - min(shown[:4]) <= 1
    assert text.count("of 100 lines;") == 4
    assert text.endswith("src/a.py:3:three")


def test_a_flood_gives_clusters_in_place_of_a_sample(project):
    ceiling, expect, meant = searches(
        project,
        {"pattern": "row"},
        {"pattern": "wide", "expect": 49},
        {"pattern": "row", "expect": 5000},
    )
    assert ceiling[1].endswith("cluster in:\n      5,001  data/big")
    assert "over 10 times the 49 expected" in expect[1]
    assert "Showing 100 of 5,001" in meant[1]


def test_an_error_is_never_an_empty_result(project, tmp_path):
    (tmp_path / "outside").write_text("x\n")
    (project.folder / "link").symlink_to(tmp_path)
    causes = {
        "split": {"pattern": [*"abcdef"]},
        "no pattern": {"pattern": []},
        "unclosed group": {"pattern": "f(", "regex": True},
        "`../outside` is outside": {"pattern": "x", "path": "../outside"},
        "`link` is outside": {"pattern": "x", "path": "link"},
        "`/` is outside": {"pattern": "x", "path": "/"},
        "does not exist": {"pattern": "x", "path": "gone"},
        "ignored": {"pattern": "SECRET", "path": ".env"},
        "file type": {"pattern": "x", "file_type": "nonsense"},
        "number of results": {"pattern": "x", "max_results": 0},
    }
    for cause, (is_error, text) in zip(causes, searches(project, *causes.values()), strict=True):
        assert (is_error, cause in text) == (True, True), text


def test_remember_and_recall(project):
    long_claims = [("remember", {"claim": "é" * 2000, "lines": "src/a.py:1-2"})] * 16
    _, (refused, kept, recalled, *_, bounded) = serve(
        project.write(FILES).commit(),
        ("remember", {"claim": "A guess"}),
        ("remember", {"claim": "It counts to three", "search": ["three f:src"]}),
        ("recall", {"words": "counts"}),
        *long_claims,
        ("recall", {}),
    )
    assert (refused[0], kept) == (True, (False, "Kept as note 1."))
    assert "now at: src/a.py:3" in recalled[1]
    assert len(bounded[1]) <= 30_000
    assert "left out" in bounded[1]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["argv[0] f:*.js"], 0, "src/b.js:1:argv[0]"),
        (["-E", "argv[0]"], 0, "src/a.py:4:argv0"),
        (["-E one|three", "->x"], 0, "## ->x (literal): 0 lines"),
        ([r"-E one\|three"], 0, "one|three finds 2"),
        (["row"], 1, "over the ceiling"),
        (["three expect:0"], 1, "0 expected"),
        (["three f:gone"], 2, "nothing was searched"),
    ],
)
def test_the_command_takes_query_file_syntax(project, arguments, code, said):
    done = project.write(FILES).run("search", *arguments)
    assert (done.returncode, said in done.stdout) == (code, True)


def test_json(project):
    [result] = project.write(FILES).json("search", "three")["results"]
    assert (result["total"], result["lines"][0]["number"]) == (1, 3)
