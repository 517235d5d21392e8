"""The command line: a thin file for each command, loaded only when it runs."""
