"""What an agent is told about searching: in the project's instructions, and by the server."""

INSTRUCTIONS = """\
- Search with `search_text`. It takes several patterns at once, as literal text unless you set
  `regex`, puts definitions first, and says why a search found nothing.
- In a shell, use `rg -F` unless you mean a regex.
- If a search returns too much, narrow it with a path, a glob or a longer pattern, and go on.
"""
