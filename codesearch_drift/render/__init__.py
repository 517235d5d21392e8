"""One module for each output format. Each has `render(report)`, which yields text."""

FORMATS = ("text", "json", "sarif", "github", "concise")
