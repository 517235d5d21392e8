"""ripgrep has no file type of this name. `rg --type-list` shows those that it has.

rg useState --type tsx     # bad
rg useState --type ts      # good: it covers *.tsx
"""

from collections.abc import Iterator

from codesearch_drift.core.text import Edit
from codesearch_drift.model.fault import Repair
from codesearch_drift.model.search import Option, Search
from codesearch_drift.rules.case import Case, Faults
from codesearch_drift.shell.words import Word
from codesearch_drift.tools import rg

_BETTER = {"tsx": "ts", "jsx": "js", "rs": "rust", "yml": "yaml", "rb": "ruby", "kt": "kotlin"}
_BETTER |= {"javascript": "js", "golang": "go", "shell": "sh", "bash": "sh", "mjs": "js"}


def check(case: Case) -> Faults:
    search = case.search
    typed = [
        (option, option.value) for option in search.named("--type", "--type-not") if option.value
    ]
    for option, value in () if search.has("--type-add") else typed:
        if value.known and rg.refusal(f"--type={value.value}", "-ea"):
            better = _BETTER.get(value.value)
            message = f"ripgrep has no file type `{value.value}`"
            message += f"; `{better}` covers it" if better else ""
            fault = case.fault(
                message, value, _renamed(search, typed) if better else (), fatal=True
            )
            if search.context.kind == "agent" and not fault.repairs:
                fault = fault._replace(repairs=(_by_ending(search, option, value.value),))
            yield fault
            return


def _by_ending(search: Search, option: Option, name: str) -> Repair:
    """The better type; else a glob, since an unknown type is nearly always a file ending."""
    endings = name if "," not in name else f"{{{name}}}"
    glob = "!" * (option.name == "--type-not") + f"*.{endings.lstrip('*.')}"
    new = Option.of(option.name, _BETTER[name]) if name in _BETTER else Option.of("--glob", glob)
    return Repair(options=tuple(new if each is option else each for each in search.options))


def _renamed(search: Search, typed: list[tuple[Option, Word]]) -> Iterator[Edit]:
    """Name the better of each type, or drop the option if the command has that type already."""
    given = {(option.name, value.value) for option, value in typed}
    for option, value in typed if search.form == "shell" else ():
        if better := _BETTER.get(value.value):
            word = search.whole(option.spelled)
            before = search.words[search.words.index(word) - 1]
            alone = word.value.startswith(("--", "-t", "-T"))
            spaced = search.text.text[before.end : word.start].isspace()
            if (option.name, better) in given and alone and spaced:
                yield Edit(before.end, value.end, "")
            else:
                yield Edit(value.spans[0][0], value.spans[-1][1], better)
