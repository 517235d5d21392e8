"""The set-up lines of the manual, in a real headless Neovim."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.helpers import CHECKOUT, ON_PATH

SESSION = """
local function wait_for(test) assert(vim.wait(30000, test), "nothing came") end
local seen = {}
vim.cmd.edit("check.sh")
wait_for(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "echo 'é😀日本'; grep 'one|two' f" })
wait_for(function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
seen.code, seen.marked = found.code, vim.fn.getline(1):sub(found.col + 1, found.end_col)

vim.api.nvim_win_set_cursor(0, { 1, found.col })
local encoding = vim.lsp.get_clients({ bufnr = 0 })[1].offset_encoding
local place = vim.lsp.util.make_position_params(0, encoding)
seen.page = vim.lsp.buf_request_sync(0, "textDocument/hover", place, 30000)[1].result.contents.value

for _, title in ipairs({ "^Use ", "^Ignore " }) do
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { "echo 'é😀日本'; grep 'one|two' f" })
  wait_for(function() return #vim.diagnostic.get(0) > 0 end)
  vim.api.nvim_win_set_cursor(0, { 1, found.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find(title) end })
  wait_for(function() return #vim.diagnostic.get(0) == 0 end)
  seen[title] = vim.api.nvim_buf_get_lines(0, 0, -1, false)
end
io.write(vim.json.encode(seen))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not on PATH")
def test_diagnostics_hover_and_actions_after_text_that_is_not_ascii(project, tmp_path):
    set_up = re.search(r"(?s)```lua\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text())[1]
    (script := tmp_path / "session.lua").write_text(set_up + SESSION)
    project.write({"check.sh": "true\n"}).commit()
    argv = ["nvim", "--headless", "--clean", "-n", "-l", script]
    done = subprocess.run(
        argv, env=os.environ | ON_PATH, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["code"], seen["marked"]) == ("bare-bar-in-basic-grep", "|")
    assert "# good" in seen["page"]
    assert seen["^Use "] == ["echo 'é😀日本'; grep -E 'one|two' f"]
    assert seen["^Ignore "][0] == "# codesearch-drift: ignore[bare-bar-in-basic-grep]"
    assert project.read("check.sh") == "true\n"
