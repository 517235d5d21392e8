"""The language server: findings, fixes and rule pages for the text in an editor."""
