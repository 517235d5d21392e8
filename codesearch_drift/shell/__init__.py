"""Reading shell: words as the shell decodes them, and commands in their context."""
