"""Our reading of shell and of options, held equal to the real programs'; and fuzzing."""

import re
import subprocess

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from codesearch_drift import hosts
from codesearch_drift.core.settings import Settings
from codesearch_drift.core.text import Source
from codesearch_drift.evidence.interface import Evidence
from codesearch_drift.hosts.searches import in_file
from codesearch_drift.lint import Session, lint
from codesearch_drift.shell.words import Unreadable, quote, read_command
from codesearch_drift.tools import git_grep, grep, options, rg
from tests.helpers import RG, RG_MAJOR, scratch_project
from tests.scan.test_hosts import HOSTS

many = settings(max_examples=settings().max_examples * 5)
# Nothing here can make bash run anything but printf.
PIECES = [*"ab.=é'\"\\ {},#!", "$v", "${v}", "$e", "$'", "\\\n", "\\$", "\\n", "\\x41", "$ ", "\\`"]
VALUES = {"v": "x  y", "e": ""}


def bash_words(text):
    script = f"set -f; v='x  y'; e=; printf '%s\\0' start {text}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    return None if done.returncode else done.stdout.split("\0")[1:-1]


@many
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_words_are_decoded_as_bash_decodes_them(text):
    text += " end"
    try:
        command = read_command(text, 0, VALUES.get)
    except Unreadable as error:
        assert "braces" in str(error) or bash_words(text) is None
        return
    assume(all(word.known for word in command.words) and command.ending not in ("\n", "#"))
    assert [word.value for word in command.words] == bash_words(text)


@many
@given(st.text("a'\"\\$`! \n*({", max_size=6), st.booleans())
def test_a_quoted_value_comes_back_from_bash(value, double):
    assert bash_words(quote(value, double=double)) == [value]


def listed_options(argv):
    done = subprocess.run(argv, capture_output=True, text=True)
    entries = re.findall(r"(?m)^ {2,8}(-[-\w.].*?)(?: {2,}.*)?$", done.stdout + done.stderr)
    for entry in entries:
        spellings = re.findall(r"(?:^|, )(--?[A-Za-z0.][\w-]*)", entry.replace("[no-]", ""))
        if re.fullmatch(r"(?:-\S+(?: [A-Z<]\S*)?,? ?)+", entry) and entry != "-NUM":
            yield from (
                (each, bool(re.search(r"\w(?:=| <| [A-Z]{2})", entry))) for each in spellings
            )


@pytest.mark.parametrize(
    ("tool", "argv"),
    [(grep, ["grep", "--help"]), (git_grep, ["git", "grep", "-h"]), (rg, [RG, "--help"])],
)
def test_option_tables_agree_with_each_programs_help(project, tool, argv):
    project.commit()
    listed = dict(listed_options(argv))
    assert len(listed) > 50, RG_MAJOR
    ours = {each: (spec := options.find(tool.TOOL, each)) and spec.takes == "=" for each in listed}
    assert ours == listed


@pytest.mark.parametrize(("tool", "argv"), [(git_grep, ["git", "grep"]), (rg, [RG])])
def test_each_program_takes_every_option_of_its_table(project, tool, argv):
    project.commit()
    refused = []
    for spelling, spec in options.table(tool.TOOL.options).items():
        if spelling not in ("-NUM", "-O", "--open-files-in-pager", "--help"):
            words = [*argv, spelling, *["1"] * (spec.takes == "="), "-e", "x", "."]
            done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
            if re.search(
                "unknown (?:option|switch)|unrecognized flag|wasn't expected", done.stderr.decode()
            ):
                refused.append(spelling)
    newer = ["-d", "--generate", "--hostname-bin", "--hyperlink-format", "--stop-on-nonmatch"]
    assert {*refused} <= {*newer, "--no-byte-offset", "--no-include-zero", "--no-invert-match"}
    assert not refused or RG_MAJOR == 13


JUNK = [
    *"'\"`$(){}[]\\|&;<>#\n\r\t :-*!😀\udcff\0",
    "<<E\n",
    "grep ",
    "rg -",
    "$(",
    "```",
    "sh -c ",
]


@settings(max_examples=settings().max_examples * 20)
@given(
    st.sampled_from(sorted(HOSTS)),
    st.lists(st.tuples(st.integers(0, 90), st.integers(0, 3), st.sampled_from(JUNK)), max_size=5),
)
def test_damaged_files_never_crash_a_reader_or_a_rule(name, damage):
    text = HOSTS[name]
    for at, cut, junk in damage:
        text = text[:at] + junk + text[at + cut :]
    found, unread = in_file(Source(name, text), hosts.reader_for(name, HOSTS[name]), ".")
    for result in lint(found, Session(Settings(strict=True), lambda each: Evidence(each, 5))):
        assert 0 <= result.span[0] <= result.span[1] <= len(text)
    assert all(0 <= each.offset < len(text) for each in unread)


@pytest.mark.parametrize(
    "text",
    [
        "$(" * 5000 + "grep a f" + ")" * 5000,
        "grep " + '"$(' * 500,
        "grep a " + "{a,b}" * 40,
        "cat " + "<<A " * 500 + "\ngrep a f\n",
        "a=x\n" + "a=$a$a\n" * 100 + 'grep "$a" f',
        "sudo " * 5000 + "grep a f",
    ],
    ids=lambda text: text[:12],
)
def test_deep_nesting_is_refused(project, text):
    report = project.write({"a.sh": text}).json("scan")
    assert (report["summary"]["searches"], report["summary"]["not_checked"]) == (0, 1)


def test_backticks_still_halve_backslashes_in_a_script_that_does_not_parse(project):
    lines = [
        'export A="one',
        'two"',
        r"""B="`cat f | grep -v '^\\./$'| sed 1d`" """,
        "if [ a ];then",
    ]
    project.assert_quiet("\n".join(lines))


@pytest.mark.parametrize("quotes", ['"', ""])
def test_backticks_unescape_quotes_as_bash_does(project, quotes):
    line = rf"a={quotes}`PROGRAM \"x.\\.y\"`{quotes}"
    script = line.replace("PROGRAM", "printf %s") + '; printf %s "$a"'
    given = subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
    [result] = project.scan({"a.sh": line.replace("PROGRAM", "grep")}).results
    assert result.pattern == given


IN_BACKTICKS = st.lists(st.sampled_from([*"^.a (|'", "\\\\."]), max_size=5).map("".join)


@given(IN_BACKTICKS, st.sampled_from(["", "$"]))
@example("^a", "$")
def test_quotes_within_quoted_backticks_are_read_as_bash_reads_them(text, end):
    line = rf'if [ -n "`PROGRAM -- \"x{text}{end}\" >&3`" ]; then :; fi' + "\n"
    script = 'exec 3>&1; show() { printf %s "$2"; }; ' + line.replace("PROGRAM", "show")
    received = subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
    with scratch_project({"a.sh": 3 * line.replace("PROGRAM", "grep")}) as project:
        assert [result.pattern for result in project.scan().results] == [received] * 3


def test_backticks_that_are_text_hide_no_command(project):
    script = r"""echo '`'; grep 'up|down' f; echo "\"" '`'"""
    assert project.findings(script)[0] == [("DIALECT", "error")]
