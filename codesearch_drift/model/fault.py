"""What a detector reports. It says what is wrong and how it knows, but gives no level."""

from typing import Literal, NamedTuple

from codesearch_drift.core.text import Edit, Span
from codesearch_drift.model.finding import Example, Witness
from codesearch_drift.model.search import Option, Reading, Search
from codesearch_drift.shell.words import Word

# What a fault rests on:
# - `command`: the command and its own file show it.
# - `tree`: other files of the repository, or an ordinary input, show it.
# - `rare input`: it matters only on unusual lines, which the tree may hold.
# - `principle`: it could go wrong, and nothing shows that it does.
# - `hint`: the tree suggests it, but the search may be just as meant.
Basis = Literal["command", "tree", "rare input", "principle", "hint"]


class Repair(NamedTuple):
    """What the search should be: another reading, other options or paths, or edits of its text.

    It is `safe` if it changes no output or status of a search that runs, or is the one possible
    repair of a search that cannot.
    """

    reading: Reading | None = None
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    options: tuple[Option, ...] | None = None
    paths: tuple[str, ...] | None = None

    def applied(self, search: Search) -> Search:
        """The search with these options and paths."""
        paths = search.paths if self.paths is None else tuple(map(Word.given, self.paths))
        options = search.options if self.options is None else self.options
        return search._replace(options=options, paths=paths)


class Fault(NamedTuple):
    """`label` says what the text at `span` means there. Several repairs are a choice."""

    message: str
    span: Span | None = None
    basis: Basis = "command"
    repairs: tuple[Repair, ...] = ()
    label: str = ""
    # The search does not run, or ends with an error.
    fatal: bool = False
    # The program gets other arguments than the command shows, so no later rule can judge them.
    garbles: bool = False
    # It misses lines that it is meant to find, as opposed to finding too many.
    loses_lines: bool = False
    # The pattern or path that is at fault, for the exceptions to look at.
    subject: str = ""
    examples: tuple[Example, ...] = ()
    # The examples are the lines that a guard forbids: the fault is theirs, not the search's.
    forbids: bool = False
    witness: Witness | None = None

    @property
    def meant(self) -> Reading | None:
        """The reading of its first repair."""
        return self.repairs[0].reading if self.repairs else None
