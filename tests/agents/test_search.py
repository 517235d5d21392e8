"""`search`, and the server through the SDK's own client."""

import os

import anyio
import psutil
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root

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


def client_for(*arguments, cwd="/", env=None, **options):
    argv, env = [*PROGRAM[1:], "mcp", *map(str, arguments)], os.environ | (env or {})
    return Client(StdioServerParameters(command=PROGRAM[0], args=argv, env=env, cwd=cwd), **options)


def serve(project, *calls):
    """The server's tools, and (is_error, text) for each call."""

    async def talk():
        async with client_for(project.folder) as client:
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
        "glob": "",
        "exclude": "",
        "multiline": False,
        "hidden": False,
        "output_mode": "content",
        "offset": 0,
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
        "Showing 1 of 2 lines, definitions and source first. For more, pass offset 1. "
        "The rest is in:\n      1  src/a.py"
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
    assert 17_000 < len(text.encode()) <= 20_000
    shown = [block.count("\nwide:") for block in text.split("\n\n")]
    assert max(shown[:4]) - min(shown[:4]) <= 1
    assert text.count("of 100 lines,") == 4
    assert text.endswith("src/a.py:3:three")


def test_a_flood_gives_clusters_in_place_of_a_sample(project):
    ceiling, expect, meant = searches(
        project,
        {"pattern": "row"},
        {"pattern": "wide", "expect": 49},
        {"pattern": "row", "expect": 5000},
    )
    assert ceiling[1].endswith("cluster in:\n  5,001  data/big")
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
    assert len(bounded[1].encode()) <= 20_000
    assert "left out" in bounded[1]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["argv[0] f:*.js"], 0, "src/b.js:1:argv[0]"),
        (["-E", "argv[0]"], 0, "src/a.py:4:argv0"),
        (["-E one|three", "->x"], 0, "## ->x (literal): 0 lines"),
        ([r"-E one\|three"], 0, "-e 'one|three'"),
        (["argv[0]", "src/b.js"], 0, "1 line in 1 of 1 file"),
        (["-t", "js", "argv[0]"], 0, "1 line in 1 of 1 file"),
        (["-tpy", "-in", "argv[0]", "src"], 0, "2 lines in 1 of 1 file"),
        (["argv[0]", "-i", "-l"], 0, "\nsrc/a.py\nsrc/b.js\n"),
        (["ARGV[0]", "-i", "src"], 0, "3 lines in 2 of 2 files"),
        (["one", "src/gone.py"], 2, ""),
        (["-E ^one$ expect:0"], 1, "1 line in"),
        (["one", "-e", "src"], 0, "## src (literal)"),
        (["--force"], 0, "## --force (literal)"),
        (["-v", "one"], 2, ""),
        (["one", "gone/"], 2, ""),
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


def test_an_unknown_argument_is_an_error_that_lists_the_known_ones(project):
    [(is_error, text)] = searches(project, {"pattern": "one", "-i": True})
    assert is_error
    assert "`-i` (did you mean `case_sensitive`?); there are pattern, path, glob" in text


def files_found(project, *calls):
    calls = [{"pattern": "argv[0]", "output_mode": "files_with_matches"} | each for each in calls]
    return [text if failed else text.split("\n")[2:] for failed, text in searches(project, *calls)]


def test_globs_and_exclusions(project):
    project.write(
        {"lib/src/c.py": "argv[0]\n", "src/deep/d.py": "argv[0]\n", "my dir/e": "argv[0]\n"}
    )
    assert files_found(
        project,
        {"glob": "*.js,lib/**"},
        {"glob": "*.py", "path": "src", "exclude": "deep"},
        {"glob": "deep/*.py", "path": "src"},
        {"glob": "src/deep/*.py", "path": "src"},
        {"glob": ["*.{py,js}", "!a.py"], "path": ["src/b.js", "lib"]},
        {"glob": "*.yml", "hidden": True},
        {"glob": "**/src/*.py", "path": "src"},
        {"exclude": ["my dir", f"{project.folder}/src"]},
    ) == [
        ["lib/src/c.py", "src/b.js"],
        ["src/a.py"],
        ["src/deep/d.py"],
        ["src/deep/d.py"],
        ["lib/src/c.py", "src/b.js"],
        [".github/ci.yml"],
        ["src/a.py"],
        ["lib/src/c.py"],
    ]


def test_an_ignored_folder_is_searched_if_named_and_its_secrets_never(project):
    names = ["dist/index.js", ".env", "tls.pem", "credentials.json", ".npmrc"]
    project.write({f"node_modules/p/{name}": "argv[0]\n" for name in names})
    project.write({"src/.gitignore": "/local/\n", "src/local/x": "argv[0]\n"})
    project.write({"src/.env.local": "argv[0]\n", "src/.env.example": "argv[0]\n"})
    project.commit().write({".git/info/exclude": "node_modules\ndist\n"}).git(
        "rm", "-rq", "--cached", "node_modules"
    )
    named, hidden, file, source, secret = files_found(
        project,
        {"path": "node_modules"},
        {"path": "node_modules/p", "hidden": True},
        {"path": "node_modules/p/dist/index.js"},
        {"path": "src", "hidden": True, "glob": "*"},
        {"path": "node_modules/p/.env"},
    )
    assert named == hidden == file == ["node_modules/p/dist/index.js"]
    assert source == ["src/.env.example", "src/a.py", "src/b.js"]
    assert "may hold secrets" in secret


def test_definitions_and_source_come_first_and_the_rest_is_listed(project):
    uses = "createServer()\n" * 40
    project.write({"a/README.md": uses, "a/x.test.ts": uses, "b/use.ts": uses})
    project.write({"z/server.ts": uses + "export async function createServer(\n"})
    call = {"pattern": "createServer", "max_results": 60}
    first, second, third, flood, counts = searches(
        project,
        call,
        call | {"offset": 60},
        call | {"offset": 120},
        call | {"expect": 2},
        call | {"output_mode": "count"},
    )
    assert first[1].split("\n")[1] == "z/server.ts:41:export async function createServer("
    assert first[1].endswith("     21  z/server.ts\n     40  a/x.test.ts\n     40  a/README.md")
    pages = [
        line
        for _, text in (first, second, third)
        for line in text.split("\n")
        if ".ts:" in line or ".md:" in line
    ]
    assert len(pages) == len({*pages}) == 161
    assert flood[1].endswith("z/server.ts:41:export async function createServer(")
    assert counts[1].split("\n")[1:3] == ["z/server.ts:41", "b/use.ts:40"]


def test_a_match_across_lines_is_shown_whole(project):
    regex, literal = searches(
        project,
        {"pattern": "one.*three", "regex": True, "multiline": True, "context_lines": 1},
        {"pattern": "one\nargv[0]", "multiline": True},
    )
    assert regex[1].endswith("a.py:1:one\nsrc/a.py-2-argv[0]\nsrc/a.py-3-three\nsrc/a.py-4-argv0")
    assert literal[1].endswith("src/a.py:1:one\nsrc/a.py-2-argv[0]")


@pytest.mark.parametrize("how", ["subfolder", "variable", "roots"])
def test_the_server_finds_the_projects_root_and_sends_instructions(project, how):
    below = project.write(FILES).commit().folder / "data"

    async def roots(_):
        return ListRootsResult(roots=[Root(uri=below.as_uri())])

    options = {
        "subfolder": {"cwd": below},
        "variable": {"env": {"CLAUDE_PROJECT_DIR": str(below)}},
        "roots": {"list_roots_callback": roots},
    }

    async def talk():
        async with client_for(**options[how]) as client:
            assert "search_text" in client.instructions
            return await client.call_tool("search_text", {"pattern": "three"})

    assert anyio.run(talk).content[0].text.endswith("src/a.py:3:three")


def test_a_cancelled_call_stops_ripgrep_and_the_next_one_runs(project, tmp_path):
    noted = tmp_path / "pid"
    env = project.write(FILES).wrap_ripgrep(
        f'case "$*" in *slow*) echo $$ >{noted}; exec sleep 60; esac'
    )

    async def talk():
        async with client_for(project.folder, env=env) as client:
            async with anyio.create_task_group() as calls:
                calls.start_soon(client.call_tool, "search_text", {"pattern": "slow"})
                with anyio.fail_after(30):
                    while not (noted.exists() and noted.read_text()):
                        await anyio.sleep(0.02)
                calls.cancel_scope.cancel()
            with anyio.fail_after(30):
                while psutil.pid_exists(int(noted.read_text())):
                    await anyio.sleep(0.02)
            return await client.call_tool("search_text", {"pattern": "three"})

    assert anyio.run(talk).content[0].text.endswith("src/a.py:3:three")


@pytest.mark.parametrize("in_git", [True, False])
def test_however_a_folder_is_ignored_it_is_searched_only_if_named(project, in_git):
    ignored = [".venv/lib/a.py", "build/a.js", "priv/a.js", "local/a.js"]
    private = ["local/secrets.prod.yml", "local/prod.env.local", "local/secrets.py", "conf/a.json"]
    project.write(dict.fromkeys([*ignored, *private, "conf/b.js"], "needle\n"))
    project.write({".gitignore": "build/\npriv/*\nlocal\n*.json\n", ".venv/.gitignore": "*\n"})
    if in_git:
        project.commit().git("add", "--force", "build/a.js")

    def found(*arguments):
        return project.run("search", "-l", "needle", *arguments).stdout.split("\n")[1:-1]

    assert found() == found("--hidden") == found("conf") == ["conf/b.js"]
    for name in ignored:
        folder = name.split("/")[0]
        assert found(folder) == found(name) == found("-g", f"{folder}/**") == [name]


def test_no_hint_tells_what_a_secret_holds(project):
    project.write({".npmrc": "TOKEN=aB3\n", ".env.production": "KEY=aB3\n", "a": "x\n"}).commit()
    assert "may hold secrets" in project.refused("search", "token=ab3", ".npmrc")
    for more in ([], ["--hidden"]):
        assert "aB3" not in project.run("search", "token=ab3", "key=ab3", *more).stdout
        assert ".env" not in project.run("search", "KEY=aB3", *more).stdout


def test_a_match_is_shown_even_if_its_context_does_not_fit(project):
    wide = ("語" * 300 + "\n") * 20
    project.write({name: f"{wide}{name}\n" for name in ("Q1", "Q2", "Q3")})
    assert project.run("search", "-C", "20", "-F Q1", "-F Q2", "-F Q3").stdout.count(":21:Q") == 3
