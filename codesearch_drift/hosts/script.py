"""Shell scripts. All of the file is one snippet."""

from __future__ import annotations

import re

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.hosts import HEAD_SIZE, SHEBANG
from codesearch_drift.hosts.snippet import Snippet, Snippets
from codesearch_drift.model.context import Context
from codesearch_drift.shell.flow import Flow

_TEST_NAME = (
    r"(?i)(?:^|[/_.-])(?:tests?|spec|e2e|smoke)(?:\.\w+)?$|(?:^|/)(?:tests?|e2e|smoke)[_-]|\.bats$"
)


def read(text: MappedText, context: Context) -> Snippets:
    """The shebang, or else the file's name, tells the shell."""
    path, shebang = context.file.path, re.match(SHEBANG, text.text[:HEAD_SIZE])
    shell = "zsh" if path.endswith(("zsh", "zshrc")) else shebang[1] if shebang else "sh"
    errexit = path.endswith(".bats") or bool(shebang and re.search(r" -\w*e", shebang[2]))
    context = context._replace(in_test=context.in_test or bool(re.search(_TEST_NAME, path)))
    yield Snippet(text, context.starting(shell=shell, flow=Flow(errexit=errexit)))
