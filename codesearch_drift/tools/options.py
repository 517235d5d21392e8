"""Each program's options, as data.

An entry is its spellings joined by `/`; the last is its name. `=` marks one that takes a value,
and `=?` one whose value is optional.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from codesearch_drift.model import Dialect

_EVERYWHERE = """
-e/--regexp= -f/--file= -F/--fixed-strings -i/--ignore-case -w/--word-regexp -v/--invert-match
-a/--text -n/--line-number -o/--only-matching -c/--count -l/--files-with-matches -q/--quiet
-m/--max-count= -A/--after-context= -B/--before-context= -C/--context= -H/--with-filename
"""
_GREPS = """
-E/--extended-regexp -G/--basic-regexp -P/--perl-regexp -L/--files-without-match -I
-h/--no-filename --colour/--color=? --help
"""
_TABLES = {
    # GNU grep, then what only the BSD greps have.
    "grep": _GREPS
    + """
    -y/--ignore-case --no-ignore-case -x/--line-regexp -z/--null-data -s/--no-messages
    -V/--version -b/--byte-offset --line-buffered --label= --silent/--quiet --binary-files=
    -d/--directories= -D/--devices= -r/--recursive -R/--dereference-recursive --include=
    --exclude= --exclude-from= --exclude-dir= -T/--initial-tab -Z/--null --group-separator=
    --no-group-separator -U/--binary -u/--unix-byte-offsets --fixed-regexp/--fixed-strings
    --include-dir= --mmap -J -M -O -p -S -X
    """,
    "git grep": _GREPS
    + """
    --cached --index --no-index --untracked --exclude-standard --recurse-submodules --textconv
    -r/--recursive --max-depth= --column --full-name --name-only/--files-with-matches -z/--null
    --break --heading --threads= -p/--show-function -W/--function-context --and --or --not
    --all-match -O/--open-files-in-pager=? --ext-grep
    """,
    "rg": """
    --binary --block-buffered -b/--byte-offset -s/--case-sensitive --color= --colors= --column
    --context-separator= --count-matches --crlf --debug --dfa-size-limit= -E/--encoding= --engine=
    --field-context-separator= --field-match-separator= --files --files-without-match -L/--follow
    --generate= -g/--glob= --glob-case-insensitive --heading -h/--help -./--hidden --hostname-bin=
    --hyperlink-format= --iglob= --ignore-file= --ignore-file-case-insensitive --include-zero
    --json --line-buffered -N/--no-line-number -x/--line-regexp -M/--max-columns=
    --max-columns-preview -d/--maxdepth/--max-depth= --max-filesize= --mmap -U/--multiline
    --multiline-dotall --no-config --no-ignore --ignore --no-ignore-dot --ignore-dot
    --no-ignore-exclude --ignore-exclude --no-ignore-files --ignore-files --no-ignore-global
    --ignore-global --ignore-messages --no-ignore-parent --ignore-parent --no-ignore-vcs
    --ignore-vcs --messages --no-require-git --require-git --no-unicode --unicode -0/--null
    --null-data --one-file-system --path-separator= --passthrough/--passthru -P/--pcre2
    --pcre2-version --pre= --pre-glob= -p/--pretty --regex-size-limit= -r/--replace=
    -z/--search-zip -S/--smart-case --sort= --sortr= --stats --stop-on-nonmatch -j/--threads=
    --trace --trim -t/--type= -T/--type-not= --type-add= --type-clear= --type-list
    -u/--unrestricted -V/--version --vimgrep -I/--no-filename --auto-hybrid-regex
    --pcre2-unicode --sort-files
    """,
}

DIALECTS: dict[str, Dialect] = {
    "--fixed-strings": "fixed",
    "--basic-regexp": "basic",
    "--extended-regexp": "extended",
    "--perl-regexp": "perl",
    "--pcre2": "perl",
    "--auto-hybrid-regex": "perl",
}
NUMERIC = ("--max-count", "--after-context", "--before-context", "--context", "--max-columns")
# With one of these, the program does something other than search.
NO_SEARCH = ("--help", "--version", "--files", "--type-list", "--generate", "--pcre2-version")
# With one of these, it prints less than each matching line.
BRIEF = ("--quiet", "--count", "--count-matches", "--files-with-matches", "--files-without-match")
RECURSIVE = ("--recursive", "--dereference-recursive")

# The only options that are ever passed on. None can run a program, name a file or follow a link.
MATCHING = frozenset(
    """--ignore-case --no-ignore-case --smart-case --case-sensitive --word-regexp --line-regexp
    --multiline --multiline-dotall --crlf --no-unicode --text""".split()
)
SELECTING = frozenset(
    """--include --exclude --exclude-dir --glob --iglob --glob-case-insensitive --type --type-not
    --type-add --hidden --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent
    --unrestricted --max-depth --max-filesize --untracked""".split()
)
# These change what is found in ways that we do not repeat, so nothing is measured.
UNMEASURED = frozenset(
    """--file --null-data --exclude-from --include-dir --pre --search-zip --ignore-file --encoding
    --type-clear --stop-on-nonmatch --cached --no-index --recurse-submodules --textconv --and --not
    --all-match --follow""".split()
)


class Spec(NamedTuple):
    """An option's name, and whether it takes a value: "", "=" or "=?"."""

    name: str
    takes: str


@cache
def table(tool: str) -> dict[str, Spec]:
    """A program's options by each of their spellings."""
    specs = {}
    for entry in (_EVERYWHERE + _TABLES[tool]).split():
        spellings, equals, optional = entry.partition("=")
        for spelling in spellings.split("/"):
            specs[spelling] = Spec(spellings.split("/")[-1], equals + optional)
    return specs


def find(tool: str, spelling: str) -> Spec | None:
    """An option, also by a negation or an abbreviation where the program takes those."""
    specs = table(tool)
    if spelling in specs or not spelling.startswith("--"):
        return specs.get(spelling)
    if tool != "grep" and "--" + spelling.removeprefix("--no-") in specs:
        return Spec(spelling, "")
    longer = {spec for full, spec in specs.items() if full.startswith(spelling)}
    return longer.pop() if tool != "rg" and len(longer) == 1 else None
