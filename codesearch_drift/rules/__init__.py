"""The registry of rules. A rule finds one kind of fault, and is one module of its group's folder.

The module's docstring is its page. It defines `check(case)` or `check_pattern(pattern)`, which
yields faults. The order here is the order in which findings are shown and fixes are chosen.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType

# Each code has the traits that a search needs, any one of them, for the rule to be loaded and
# run. `rules.case.traits` lists what a search has: its kind, options, punctuation and so on.
_REGISTRY = {
    "ARGS": {
        "program-missing": "recorded",
        "encoding-meant-extended": "--encoding",
        "replace-meant-recursive": "--replace",
        "follow-meant-without-match": "--follow",
        "pattern-read-as-option": "misuse",
        "unknown-option": "misuse",
        "conflicting-dialects": "misuse",
        "bad-option-value": "misuse value",
        "unsupported-option": "platform find",
        "unknown-file-type": "--type --type-not",
        "recursion-ignores-pipe": "reads-pipe",
        "filter-without-files": "--include --exclude --exclude-dir",
        "folder-without-recursion": "no-recursion",
        "braces-in-include": "--include --exclude --exclude-dir",
        "folder-in-include": "--include --exclude --exclude-dir",
        "quiet-before-pipe": "piped",
        "fallback-before-pipe": "fallback",
        "anchor-after-prefix": "reads-pipe",
        "count-with-fallback": "fallback",
        "ripgrep-reads-stdin": "rg",
        "in-place-of-another-build": "sed",
        "long-process-name": "pgrep",
        "regex-misses-path-start": "find",
        "expr-tests-first-character": "expr",
        "value-as-option": "unknown",
        "offset-past-end": "--offset",
    },
    "QUOTING": {
        "quoted-regex": "=~",
        "escape-taken-by-language": "in-source",
        "backslash-lost-in-string": "awk",
        "quotes-are-escaped": "shell-escape",
        "make-takes-dollar": r"$ \$",
        "quotes-end-elsewhere": "odd-quotes",
        "backslash-lost": "shell-escape",
        "dollar-unescaped": "shell-escape",
        "variable-in-single-quotes": "$",
        "backslash-doubled": r"\\",
        "backticks-run": "unknown",
        "unset-variable": "unknown",
        "braces-expanded": "unquoted",
        "unquoted-space": "unquoted",
        "stray-quote": "\" '",
        "unquoted-glob": "glob recorded",
    },
    "SYNTAX": {
        "syntax-in-pattern": "doubt",
        "delimiter-in-value": "sed",
        "no-such-group": "sed",
        "broken-substitution": "sed",
        "ampersand-in-replacement": "sed",
        "invalid-regex": "query command",
    },
    "DIALECT": {
        "tool-fell-back": "recorded",
        "regex-under-fixed": "fixed",
        "set-misread": r"\] \-",
        "empty-alternative-in-basic-grep": r"\|",
        "escaped-brackets-in-basic-grep": r"\(",
        "escaped-plus-in-basic-grep": r"\+",
        "perl-group": "?",
        "bare-bar-in-basic-grep": "|",
        "bare-repeat-in-basic-grep": "+ ? {",
        "lazy-repeat": "?",
        "perl-escape": r"\letter",
        "escape-in-set": r"\letter",
        "escaped-bar": r"\|",
        "escaped-repeat": r"\+ \{",
        "class-without-brackets": "[",
        "words-in-set": "[",
        "misread-by-pygrep": "pygrep",
        "other-dialect-finds-lines": "query agent",
        "bar-in-table": "|",
        "edge-before-punctuation": r"\b \< \>",
        "syntax-of-another-build": "platform awk",
        "stray-backslash": r"\other",
    },
    "INVERT": {"text-not-found": r"query * + ? ( [ { ^ $ \letter", "only-regex-matches": "query"},
    "DRIFT": {"readings-differ": "query * + ? ( [ { ^ $ |", "dot-matches-wrong-lines": "."},
    "MISSING_F": {
        "undeclared-query": "query",
        "glob-as-regex": "*",
        "dead-anchor": "^ $",
        "brackets-as-set": "[",
        "call-as-group": "(",
        "text-as-repeat": "* +",
        "empty-alternative": "|",
        "suffix-dot": "$",
        "star-as-wildcard": "*",
        "bare-dot": ".",
        "value-as-regex": "unknown",
    },
    "PARTIAL": {
        "anchor-binds-one-alternative": "^",
        "class-without-anchors": "[",
        "word-in-its-opposite": "script",
        "number-in-a-longer-one": "script",
        "name-in-a-longer-one": "script",
    },
    "STATUS": {
        "search-inside-test": "inside-test",
        "quiet-output-used": "captured",
        "negation-under-errexit": "negated",
        "no-match-ends-script": "errexit",
        "status-lost-in-pipe": "piped sed awk",
        "finds-own-process": "reads-pipe",
        "invert-as-absence": "--invert-match",
        "quiet-under-pipefail": "--quiet",
    },
    "VOLUME": {
        "too-much-output": "query shown recorded",
        "cut-by-host": "cut",
        "long-line": "shown",
    },
    "EXPECT": {
        "forbidden-lines": "guard",
        "ratchet-exceeded": "ratchet",
        "example-not-matched": "example",
        "guard-misses-lines": "guard",
        "ratchet-can-tighten": "ratchet",
        "unexpected-count": "query",
        "finds-nothing": "query",
    },
    "SCOPE": {
        "empty-scope": "query",
        "missing-path": "path recorded",
        "filter-selects-nothing": "--include --glob git-grep",
        "skips-matching-files": "rg",
    },
    "UNSCOPED": {"unscoped-query": "query"},
    "EMPTY": {
        "quote-in-glob": "filter",
        "command-in-pattern": "remnant",
        "no-file-selected": "filter",
        "other-declaration": "words",
        "matches-only-hidden": "skips-hidden",
        "matches-outside-filter": "filter",
        "other-spelling": "hints",
        "matches-elsewhere": "hints",
        "split-over-lines": "hints",
        "name-alone": "hints",
    },
    # These are made from other findings, by the policy.
    "SWALLOWED": {"failure-read-as-no-match": ""},
    "UNUSED_IGNORE": {"unused-ignore-comment": "", "stale-baseline-entry": ""},
}
# These hold for a regex in any program. The others are only for the programs that list lines.
_FOR_ANY_REGEX = """unsupported-option long-process-name regex-misses-path-start
    expr-tests-first-character quoted-regex backslash-lost-in-string backslash-lost
    delimiter-in-value no-such-group invalid-regex set-misread escaped-brackets-in-basic-grep
    empty-alternative-in-basic-grep perl-group bare-bar-in-basic-grep bare-repeat-in-basic-grep
    lazy-repeat perl-escape escape-in-set escaped-bar escaped-repeat class-without-brackets
    words-in-set edge-before-punctuation syntax-of-another-build glob-as-regex dead-anchor
    brackets-as-set call-as-group empty-alternative suffix-dot star-as-wildcard value-as-regex
    anchor-binds-one-alternative no-match-ends-script name-in-a-longer-one class-without-anchors
    variable-in-single-quotes ampersand-in-replacement status-lost-in-pipe
    broken-substitution in-place-of-another-build""".split()
GROUPS = tuple(_REGISTRY)
GROUP_OF = {code: group for group, codes in _REGISTRY.items() for code in codes}
NAMES = (*GROUPS, *GROUP_OF)
# A search with one of these traits is spared these groups and codes.
_SPARED = {
    # How an agent's one call uses a status is its own affair.
    "agent": ("STATUS", "PARTIAL", "filter-selects-nothing", "skips-matching-files"),
    # No shell reads the arguments of an agent's own tool.
    "own-tool": tuple({*_REGISTRY["QUOTING"]} - {"stray-quote", "backslash-doubled"}),
}
_NEEDS = {code: needs.split() for codes in _REGISTRY.values() for code, needs in codes.items()}


@lru_cache(maxsize=1000)
def codes_for(traits: frozenset[str]) -> list[str]:
    """The rules that may apply to a search."""
    spared = {name for trait in traits & _SPARED.keys() for name in _SPARED[trait]}
    codes = [
        code
        for code, needs in _NEEDS.items()
        if not traits.isdisjoint(needs) and spared.isdisjoint((code, GROUP_OF[code]))
    ]
    return [code for code in codes if code in _FOR_ANY_REGEX] if "embedded" in traits else codes


@cache
def module(name: str) -> ModuleType:
    """The module of a code, or the package of a group."""
    path = f"{GROUP_OF[name]}.{name}" if name in GROUP_OF else name
    return import_module(f"{__name__}.{path.lower().replace('-', '_')}")


def summary(name: str) -> str:
    """What a rule or a group finds, in a line."""
    return (module(name).__doc__ or "").strip().partition("\n")[0]


def page(name: str) -> str:
    """The page of a code, in Markdown; for a group, a list of its codes."""
    codes = "".join(f"\n- `{code}`: {summary(code)}" for code in _REGISTRY.get(name, ()))
    # The formatter takes the indent from examples if no other line of a docstring has less.
    text = re.sub(
        r"(?m)^ *(?=\S.*  # (?:bad|good|empty|corrected))", "    ", module(name).__doc__ or ""
    )
    return f"{text.strip()}\n{codes}".strip()
