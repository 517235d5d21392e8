"""Finding the commands of a script that name a search program, each with its flow."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from codesearch_drift.core.mapped_text import MappedText
from codesearch_drift.core.text import Unread
from codesearch_drift.shell import passing_on
from codesearch_drift.shell import words as shell_words
from codesearch_drift.shell.flow import Environment, Flow
from codesearch_drift.shell.script import Script
from codesearch_drift.shell.status import flow_of
from codesearch_drift.shell.variables import Binding, Variables
from codesearch_drift.shell.words import Simple, Unreadable, Word, read_command, read_regex
from codesearch_drift.shell.wrappers import Unwrapped, script_of, unwrap

_MAX_LAYERS = 6
_TEXT = ("string", "raw_string", "ansi_c_string", "heredoc_body", "variable_assignment")
_IN_A_TEST = r"(?:^|[\s;&|])(?:\[\[?|test) +(?:! +)?(git +)?\Z"
_LOCATED = r"""\"?(?:(?:\$\(|`)(?:which|command -v|type -[pP]) (\w+)[)`]|\$\{\w+:?-(\w+)\})\"?"""
_BEFORE_A_PROGRAM = r"(?:^|[|;&(`]|\b(?:if|git|sudo|xargs|then|do) )\s*\w?\Z"


class Command(NamedTuple):
    """A program about to be run. Its words' offsets are in the script's text."""

    unwrapped: Unwrapped
    script: Script
    environment: Environment
    # The same command with each set of values that a loop or a caller gives it.
    variants: Callable[[], Iterator["Command"]] = lambda: iter(())


def commands(
    text: MappedText, environment: Environment, keywords: str
) -> Iterator[Command | Unread]:
    """Each command that holds a keyword, also in `sh -c` and in backticks."""
    offsets = [found.start() for found in re.finditer(keywords, text.text)]
    if not offsets:
        return
    try:
        if environment.layers > _MAX_LAYERS:
            raise Unreadable(f"it nests deeper than {_MAX_LAYERS} scripts")
        finder = _Finder(text, environment, keywords)
    except Unreadable as error:
        yield Unread(text.starts[offsets[0]], str(error), end=text.ends[-1])
        return
    for offset in offsets:
        try:
            yield from finder.at(offset)
        except Unreadable as error:
            if _looks_like_a_search(text.text, offset):
                yield Unread(text.starts[offset], str(error))


def _looks_like_a_search(text: str, offset: int) -> bool:
    start = text.rfind("\n", max(offset - 200, 0), offset) + 1 or max(offset - 200, 0)
    has_arguments = re.match(r"[a-z]+\s+\S", text[offset : offset + 40])
    return bool(has_arguments and re.search(_BEFORE_A_PROGRAM, text[start:offset]))


def _has_an_option(text: str, offset: int) -> bool:
    """Whether an option follows a word, and not one of `test`'s own operators."""
    return bool(
        re.match(r"\w+ +-(?!(?:[ao]|eq|ne|[gl][te]|[no]t) )[A-Za-z]+ ", text[offset : offset + 30])
    )


class _Finder:
    def __init__(self, text: MappedText, outer: Environment, keywords: str) -> None:
        self.is_program = re.compile(rf"git|[a-z]?(?:{keywords})").fullmatch
        self.commands = partial(commands, keywords=keywords)
        options = frozenset(name for name in ("errexit", "pipefail") if getattr(outer.flow, name))
        self.script, self.text = Script(text, outer.lookup, outer.folder, options), text.text
        self.outer = outer._replace(
            layers=outer.layers + 1, flow=outer.flow._replace(statement=None)
        )
        self.prose_broke_it = outer.mixed_with_prose and self.script.syntax.has_error
        self.seen: set[tuple[str, int]] = set()

    def first_time(self, kind: str, offset: int) -> bool:
        new = (kind, offset) not in self.seen
        self.seen.add((kind, offset))
        return new

    def at(self, offset: int) -> Iterator[Command | Unread]:
        nodes = self.script.syntax.around(offset)
        if nodes[0].type == "comment":
            yield Unread(self.script.mapped.starts[offset], "")
            return
        if backticks := self.backticks_around(offset, nodes):
            yield from self.in_backticks(*backticks, nodes)
            return
        holder = next((n for n in nodes if n.type in ("command", "heredoc_body", "ERROR")), None)
        # In `$(which grep) -r a .`, the search is the outer command.
        named = next(
            (at for at, node in enumerate(nodes[2:7], 2) if node.type == "command_name"), 0
        )
        if named and re.fullmatch(_LOCATED, self.script.source(nodes[named])):
            holder = nodes[named + 1]
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        is_text = nodes[0].type in (*_TEXT, "string_content", "heredoc_content")
        if self.text.startswith("=~", offset) and not is_text:
            if test := next((node for node in nodes if node.type == "test_command"), None):
                yield from self.with_variants(offset, nodes[nodes.index(test) :])
            elif "[[" in line:
                yield from self.with_variants(offset, [])
        elif (
            not is_text
            and (opening := re.search(_IN_A_TEST, line))
            and _has_an_option(self.text, offset)
        ):
            yield from self.in_test(offset - len(opening[1] or ""))
        elif holder is None and not self.prose_broke_it:
            if not any(node.type in _TEXT for node in nodes):
                yield from self.line_alone(offset)
        elif holder is not None and holder.type == "heredoc_body" and not self.prose_broke_it:
            if not (script := passing_on.here_script(self.script, holder)):
                raise Unreadable("it is inside a here-document")
            if self.first_time("script", holder.start_byte):
                yield from self.commands(script, self.elsewhere("sh"))
        elif holder is None or holder.type != "command" or self.misparsed(holder, offset, nodes):
            yield from self.line_alone(offset)
        elif self.first_time("command", holder.start_byte):
            yield from self.with_variants(holder.start_byte, nodes[nodes.index(holder) :])

    def misparsed(self, command: Node, offset: int, nodes: list[Node]) -> bool:
        """Whether the node that holds a keyword is not the command that the shell would see."""
        spans_lines = re.search(r"(?<!\\)\n", self.text[command.start_byte : offset])
        if any(node.type == "ERROR" for node in nodes):
            # Inside an error, tree-sitter loses track of which quotes and backticks are open.
            line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
            if spans_lines or line.count("`") % 2:
                return True
        try:
            simple = self.script.command(command.start_byte)
        except Unreadable:
            if not spans_lines:
                raise
            return True
        # An apostrophe in prose opens a quote that swallows the commands after it.
        swallowed = any(w.start < offset < w.end and "\n" in w.value for w in simple.words)
        return simple.end <= offset or (self.prose_broke_it and swallowed)

    def elsewhere(self, shell: str) -> Environment:
        """What is known of a script that something else runs."""
        return Environment(
            shell,
            None,
            Flow("inherited", output="captured"),
            layers=self.outer.layers,
            elsewhere=True,
        )

    def in_test(self, start: int) -> Iterator[Command]:
        words = [word for word in self.script.command(start).words if word.value not in ("]", "]]")]
        environment = self.outer._replace(flow=Flow("inherited", inside_test=True))
        yield Command(Unwrapped(words), self.script, environment)

    def with_variants(self, start: int, nodes: list[Node]) -> Iterator[Command | Unread]:
        def variants(place: int) -> Iterator[Command]:
            from codesearch_drift.shell.choices import choices

            every = choices(self.script, start) if self.may_vary(start) else []
            for bound in {(*each.items(),): each for each in every}.values() if any(every) else ():
                found = list(self.read(start, nodes, self.script.variables.given(bound)))
                for each in found[place : place + 1]:
                    if isinstance(each, Command):
                        yield each._replace(
                            environment=each.environment._replace(one_of_several=bool(bound))
                        )

        for place, each in enumerate(self.read(start, nodes, self.script.variables)):
            own = isinstance(each, Command) and each.script is self.script
            yield (
                each._replace(variants=partial(variants, place))
                if own and isinstance(each, Command)
                else each
            )

    def may_vary(self, start: int) -> bool:
        """Whether a command's words rest on a function's arguments, or on a loop's variable."""
        around = {node.type for node in self.script.syntax.around(start)}
        if "for_statement" in around or "function_definition" not in around:
            return "for_statement" in around
        probe = self.script.variables.given(
            {name: Binding("\1", 0, len(self.text)) for name in "123456789@"}
        )
        return self.simple(start, probe).words != self.simple(start, self.script.variables).words

    def simple(self, start: int, variables: Variables) -> Simple:
        lookup = partial(variables.value, start)
        if self.text.startswith("=~", start):
            blank = re.compile(r"=~(?:[ \t]|\\\n)*").match(self.text, start)
            regex = read_regex(self.text, blank.end() if blank else start, lookup)
            return Simple([Word.given("=~", start), regex], [], regex.end, "")
        if variables is self.script.variables:
            return self.script.command(start)
        return read_command(self.text, start, lookup)

    def read(
        self, start: int, nodes: list[Node], variables: Variables
    ) -> Iterator[Command | Unread]:
        simple = self.simple(start, variables)
        flow = flow_of(self.script, nodes, self.outer.flow) if nodes else self.outer.flow
        if not nodes:
            piped = self.text[:start].rstrip(" \\\n").endswith("|")
            flow = flow._replace(input="pipe" if piped else "inherited", output="captured")
        flow = flow.redirected(simple.redirects)
        here = self.outer._replace(folder=self.script.variables.folder(start), flow=flow)
        yield from self.run(self.located(simple.words), here)

    def located(self, words: list[Word]) -> list[Word]:
        """The words, with `$(which grep)` and `${GREP:-grep}` taken for the program."""
        found = (
            words and not words[0].known and re.fullmatch(_LOCATED, self.script.source(words[0]))
        )
        if not found:
            return words
        name, first = found[1] or found[2], words[0]
        spans = (first.spans[0],) * len(name)
        return [
            Word(name, shell_words.VARIABLE * len(name), spans, first.start, first.end),
            *words[1:],
        ]

    def run(self, words: list[Word], here: Environment) -> Iterator[Command | Unread]:
        flow = here.flow
        if words and words[0].value == "not" and not self.script.function("not"):
            flow = flow._replace(status_reader="`not`", expects="absent")
        for each in unwrap(words):
            names = flow.gets_file_names or bool(each.feeder)
            own = flow._replace(gets_file_names=names, run_by_find=each.feeder == "find")
            if word := script_of(each):
                own = Flow(flow.input or "inherited", output=flow.output, expects=flow.expects)
                inner = here._replace(shell=each.name, flow=own, lookup=lambda _: None)
                yield from self.commands(_script_in(self.script.mapped, word), inner)
            elif self.is_program(each.name) and each.name != "git":
                yield Command(each, self.script, here._replace(flow=own))
            elif wrapped := passing_on.by_function(self.script, each):
                # What the function does with the status and the output is not followed.
                own = Flow(flow.input or "inherited", output="captured")
                own = (
                    own._replace(status_reader=f"`{each.name}`", expects="absent")
                    if wrapped.negates
                    else own
                )
                yield from self.run(wrapped.words, here._replace(flow=own))
            elif rest := passing_on.as_words(each, self.is_program):
                yield from self.run(rest, self.elsewhere(here.shell))
            elif word := passing_on.as_script(each):
                yield from self.commands(_script_in(self.script.mapped, word), self.elsewhere("sh"))
            else:
                yield Command(each, self.script, here._replace(flow=own))
        finder = next(unwrap(words, into_find=False), None)
        if finder and finder.name == "find":
            yield Command(finder, self.script, here)

    def backticks_around(self, offset: int, nodes: list[Node]) -> tuple[int, int, bool] | None:
        """Their content's span, and whether they stand in double quotes."""
        opening = None
        for node, outer in pairwise(nodes):
            if node.type == "command_substitution" and node.children[0].type.endswith("`"):
                opening = node.children[0].end_byte - 1, outer.type == "string"
        whole = opening and shell_words.BACKTICKS.match(self.text, opening[0])
        if opening and whole and whole.end() > offset:
            return whole.start() + 1, whole.end() - 1, opening[1]
        return None

    def in_backticks(
        self, start: int, end: int, quoted: bool, nodes: list[Node]
    ) -> Iterator[Command | Unread]:
        if self.first_time("backticks", start):
            # Within double quotes, the shell also takes the backslash from `\"`.
            mark, script = '"' * quoted, self.script
            text = script.mapped.slice(start, end).sub(rf"\\([$`\\{mark}])", lambda found: found[1])
            text = text.inside(partial(re.sub, rf"[`{mark}]|\\(?=[$`\\{mark}]|\Z)", r"\\\g<0>"))
            pipefail = script.option("pipefail", start)
            at = max(
                at
                for at, node in enumerate(nodes)
                if node.type == "command_substitution" and node.children[0].end_byte == start
            )
            inner = self.outer._replace(
                folder=script.variables.folder(start),
                flow=self.outer.flow._replace(
                    output="captured",
                    errexit=False,
                    pipefail=pipefail,
                    capture=(script, nodes[at:]),
                ),
                lookup=partial(script.variables.value, start),
            )
            yield from self.commands(text, inner)

    def line_alone(self, offset: int) -> Iterator[Command | Unread]:
        """Where the whole does not parse, the line that holds the search often does."""
        start = end = offset
        while (start := self.text.rfind("\n", 0, start)) > 0 and self.text[start - 1] in "\\|":
            pass
        while (end := self.text.find("\n", end + 1)) > 0 and self.text[end - 1] in "\\|":
            pass
        line = self.script.mapped.slice(start + 1, len(self.text) if end < 0 else end)
        if line.text.strip() == self.text.strip():
            yield from self.from_keyword(offset)
        elif self.first_time("line", start):
            pipefail = self.script.option("pipefail", start)
            flow = self.outer.flow._replace(input="inherited", errexit=False, pipefail=pipefail)
            yield from self.commands(line, self.outer._replace(folder=None, flow=flow))

    def from_keyword(self, offset: int) -> Iterator[Command | Unread]:
        """A line such as `if grep -q a b; then` is no script, but its command is whole."""
        head = re.search(r"(?:^|\||&&|;|\$\()([^|&;'\"`(]*)\Z", self.text[:offset])
        quotes = re.sub(r"\\.|'[^']*'|\"[^\"]*\"", "", self.text[: head.start(1)] if head else "'")
        if head is None or re.search("['\"`]", quotes):
            raise Unreadable("the shell around it could not be parsed")
        if self.first_time("command", head.start(1)):
            yield from self.with_variants(head.start(1), [])


def _script_in(outer: MappedText, word: Word) -> MappedText:
    """The value of a word, as a script whose fixes are quoted as the word is."""
    text = outer.assemble((*span, char) for span, char in zip(word.spans, word.value, strict=True))
    if shell_words.DOUBLE in word.quoting:
        return text.inside(partial(re.sub, r'[$`"\\]', r"\\\g<0>"))
    return text.inside(lambda new: new.replace("'", "'\\''"))
