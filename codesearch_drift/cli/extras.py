"""What to say when an optional part of the package is not installed."""

from __future__ import annotations

from importlib.util import find_spec

_MODULES = {"mcp": "mcp", "lsp": "pygls"}


def missing(extra: str) -> str:
    """How to get an extra; or "" if it is there."""
    if find_spec(_MODULES[extra]):
        return ""
    return (
        f"the server needs the `{extra}` extra: run pipx install --force '.[lsp,mcp]' in a clone, "
        "or pipx install --force 'codesearch-drift[lsp,mcp] @ git+URL'"
    )
