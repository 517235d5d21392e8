"""What a file's path says of its part in a project."""

import re

SOURCE, TEST, DOCUMENT, MADE = range(4)
_PATHS = {
    MADE: r"(?:^|/)(?:vendor|third.party|node_modules|dist|generated)/"
    r"|(?:\.min\.\w+|\.map|\.snap|[.-]lock(?:\.\w+)?|\.pb\.\w+)\Z",
    DOCUMENT: r"\.(?:mdx?|rst|txt|adoc|po|jsonl|log|csv|svg)\Z|(?:^|/)(?:docs?|documentation)/",
    TEST: r"(?:^|/)_*(?:tests?|specs?|e2e|testing|fixtures?|mocks?|examples?|samples?|bench\w*"
    r"|playground|testdata)_*/|(?:^|[/_.-])(?:test|spec)s?[_.-][^/]*\Z",
}


def kind(path: str) -> int:
    """SOURCE; TEST, examples too; DOCUMENT, data too; or MADE, for what is generated or copied."""
    return next((each for each, regex in _PATHS.items() if re.search(regex, path, re.I)), SOURCE)
