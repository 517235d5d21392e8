"""Why an agent's search is empty: the hook names the sure causes, and `search` the likely ones."""

import json
import shlex
import subprocess

import pytest

from codesearch_drift.agents import hook

FILES = {
    "src/cart.ts": "export const addItem = (sku) => basket.push(sku);\nconst cartTotal = 0;\n",
    "src/index.html": "<title>Corner Shop</title>\n",
    "src/layouts/Post.tsx": "interface Order {\n  shippedAt: Date;\n}\nNewLang(name)\n",
    "lib/tax.go": "func (t *Tax) Round() {}\n\tName     string\n\tretryLimit int = 3\n",
    "lib/s.surql": "DEFINE TABLE a\n",
    "package.json": '{"name": "@shop/cart"}\n',
    "README.md": "Run the old-docs.\n",
    ".github/ci.yml": "run: old-plugin\n",
    ".gitignore": ".env\n",
    ".env": "private-token\n",
}


@pytest.fixture
def said(project):
    project.write(FILES).commit().write({".cache/x": "untracked-text\n"})

    def ask(fields):
        tool, fields = (
            ("Bash", {"command": fields}) if isinstance(fields, str) else ("Grep", fields)
        )
        payload = {"cwd": str(project.folder), "tool_name": tool, "tool_input": fields}
        reply = hook.respond("claude", json.dumps(payload).encode())
        return reply and json.loads(reply)["hookSpecificOutput"]["additionalContext"]

    return ask


@pytest.mark.parametrize(
    ("pattern", "more", "cause", "corrected"),
    [
        ("addItem", {"glob": '"*.ts"'}, "a quote is part", {"glob": "*.ts"}),
        ("addItem", {"glob": '*.ts" -A 3'}, "a quote is part", {"glob": "*.ts"}),
        ("addItem", {"glob": "**/*.svelte"}, "selects no file", {}),
        (r"addItem\|none", {"glob": '*.ts"'}, "", {"pattern": "addItem|none", "glob": "*.ts"}),
        ('Order"', {"type": "tsx"}, "no file type", {"pattern": "Order", "type": "ts"}),
        ("addItem", {"type": "py"}, "the type `py` selects no file", {}),
        ("Order", {"glob": "layouts/*"}, "selects no file", {"glob": "**/layouts/*"}),
        ("Order", {"glob": "layouts"}, "selects no file", {"glob": "**/layouts/**"}),
        (
            "addItem",
            {"glob": "src/*.ts", "path": "src"},
            "no file in src",
            {"glob": "**/*.ts", "path": "src"},
        ),
        ("addItem", {"glob": "gone/*", "offset": 20}, "selects no file", {}),
        ("Corner Shop", {"glob": "*.ts"}, "1 line in src/index.html outside", {}),
        ("function addItem", {}, "at src/cart.ts:1", {"pattern": r"\baddItem\b"}),
        (r"^func Round\(", {}, "at lib/tax.go:1", {"pattern": r"\bRound\b"}),
        (
            "func Round",
            {"path": "src"},
            "elsewhere, at lib/tax.go:1",
            {"pattern": r"\bRound\b", "path": "lib/tax.go"},
        ),
        ("addItem", {"offset": 290}, "no line number", {}),
        ('addItem" -A 6', {}, "command line", {"pattern": "addItem"}),
        ("addItem --include=*.ts", {}, "command line", {"pattern": "addItem"}),
        ('rg -n "addItem"', {}, "command line", {"pattern": "addItem"}),
        ("Order", {"path": "src/ui/Post.tsx"}, "does not exist", {"path": "src/layouts/Post.tsx"}),
        ("addItem", {"path": "src/cart.js"}, "does not exist", {"path": "src/cart.ts"}),
        ("Round", {"path": "lib/layouts"}, "does not exist", {"path": "lib"}),
        ("DEFINE", {"type": "surql"}, "no file type", {"glob": "*.surql"}),
        ("Order", {"type": "tsx"}, "no file type", {"type": "ts"}),
    ],
)
def test_a_sure_cause_ends_in_a_call_that_gets_no_remark(said, pattern, more, cause, corrected):
    remark, _, call = said({"pattern": pattern} | more).partition(" Use: Grep ")
    assert cause in remark
    assert json.loads(call) == {"pattern": pattern} | corrected
    assert said(json.loads(call)) == ""


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("rg -n old-plugin .", "skips hidden files: 1 line in .github/ci.yml"),
        ("rg old-plugin | head", "skips hidden files"),
        ("rg -nt py addItem src", "selects no file"),
        ("rg addItem -g '*.vue' -g '!lib'", "selects no file"),
        ("grep -rn --include='*.ts' 'Corner Shop' .", "outside it"),
        ("grep -rn 'def addItem' src", "declared in another way"),
        ("grep -n Round lib/gone.py", "the nearest that does is lib"),
        ("grep -n 'def Round' src/cart.ts", "declared elsewhere"),
        ("grep Order src/*.tsx", "no file matches `src/*.tsx`"),
        ("rg addItem -g '*.ts,*.py'", "selects no file"),
        ("rg addItem src scr", "does not exist"),
        ("rg -t surql DEFINE", "no file type"),
    ],
)
def test_a_corrected_command_finds_lines(said, project, command, cause):
    remark, _, corrected = said(command).partition(" Use: ")
    assert cause in remark
    done = subprocess.run(shlex.split(corrected), stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode == 0, corrected


def test_a_path_that_is_right_from_another_folder(said):
    remark = said("cd src && grep -n addItem src/cart.ts")
    assert remark.endswith("src/cart.ts, from the project's top. Use: grep -n addItem 'cart.ts'")


@pytest.mark.parametrize(
    "call",
    [
        {"pattern": "add.{0,20}Item", "path": "src/cart.ts"},
        {"pattern": r"\$HOME|`id`", "path": "src"},
        {"pattern": '"shop"', "path": "package.json"},
        {"pattern": 'shop"'},
        {"pattern": r'NewLang\("'},
        "grep -n 'NewLang(\"' src/layouts/Post.tsx",
        {"pattern": "addItem", "glob": "*.html", "path": "src/cart.ts"},
        {"pattern": "addItem", "glob": "*.md"},
        {"pattern": "addItem", "glob": "**/Post.tsx"},
        {"pattern": "old-docs", "glob": "*.ts"},
        {"pattern": "function removeItem"},
        {"pattern": "const addItem.*async"},
        {"pattern": "git commit -C 3"},
        {"pattern": "Round", "path": "src"},
        {"pattern": "cart_total"},
        "mkdir new && echo x > new/a.vue && rg x -g '*.vue'",
        "rg private-token",
        "rg untracked-text",
    ],
)
def test_where_none_may_be_the_answer_the_hook_is_silent(said, call):
    assert said(call) == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Round", "src"], "elsewhere: 1 line in lib/tax.go"),
        (["AddItem"], "in another case, as `addItem`"),
        (["cart_total"], "in another naming style, as `cartTotal`"),
        (["retry-limit"], "as `retryLimit`"),
        (["Name string"], "with other spacing"),
        (["cartTotal=0"], "with other spacing"),
        (["-E Order.*shippedAt"], "split over several lines, as at src/layouts/Post.tsx:1"),
        (["-E", r"retryLimit\s*="], "`retryLimit` alone"),
        (["old-plugin"], "skips hidden files"),
        (["-g", "*.md", "addItem"], "outside it"),
        (["function addItem"], "declared in another way"),
    ],
)
def test_search_gives_a_likely_cause_and_a_command_that_finds_lines(
    said, project, arguments, cause
):
    remark, _, corrected = project.run("search", *arguments).stdout.partition(
        " Use: codesearch-drift "
    )
    assert cause in remark
    [result] = project.json(*shlex.split(corrected.partition(" Also, ")[0]))["results"]
    assert result["total"]


def test_a_hint_never_tells_of_an_ignored_file(said, project):
    for arguments in (
        ["private-token"],
        ["PRIVATE-TOKEN", "--hidden"],
        ["private-token", "-g", "*"],
    ):
        assert ".env" not in project.run("search", *arguments).stdout
