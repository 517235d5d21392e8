"""The exceptions: the only reasons for which a fault gets a lower level than its basis earns.

None drops a finding. `--strict` shows each with the exception's name and its reason.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from codesearch_drift import rules
from codesearch_drift.core.settings import Severity
from codesearch_drift.model.fault import Fault
from codesearch_drift.model.finding import Lowered
from codesearch_drift.policy import meant_text
from codesearch_drift.rules.case import Case
from codesearch_drift.shell import programs
from codesearch_drift.shell.words import Word

_IN_A_PATTERN = r"(?<![$\\])\{\{?[A-Za-z][\w .-]*\}|\\\{[a-z]+\\\}"
_IN_A_PATTERN += r"|^\[[A-Za-z][\w -]*\]$|\[[a-z]{3,}-[a-z-]{3,}\]"
# For each code, what a document writes where the reader is to put a value.
_PLACEHOLDERS = {
    "invalid-regex": _IN_A_PATTERN,
    "bad-option-value": r"^(?:[A-Z]+|[nx]|\{.*\})$",
    "unknown-file-type": r"^(?:[A-Z_]+|[{<\[].*|type|lang(?:uage)?|ext)$",
    "brackets-as-set": r"(?i)^\[(?!(?:error|warn|warning|info|debug|fatal|todo)\])[a-z][^\]]+\]$",
    "dead-anchor": r"(?:^|[|/])\$[A-Z_]+\b.*\||\|\$[A-Z_]+\b",
}
_OF_PATHS = ("missing-path", "unquoted-space", "folder-without-recursion")
_MACOS_PROGRAMS = (
    r"\b(?:defaults (?:read|write)|diskutil|dscl|hdiutil|ioreg|launchctl|networksetup|osascript"
    r"|PlistBuddy|plutil|pmset|scutil|sw_vers|system_profiler|xcodebuild|xcrun|SRCROOT)\b"
    r"|\.(?:dmg|pkg|plist)\b|/Applications/"
)


def not_meant_to_run(code: str, fault: Fault, case: Case) -> str:
    """A document discusses the command, warns against it, or is a record of past work."""
    return case.search.context.not_run_because


def placeholder(code: str, fault: Fault, case: Case) -> str:
    """In a document, the text at fault stands for a value that the reader supplies."""
    found = code in _PLACEHOLDERS and re.search(_PLACEHOLDERS[code], fault.subject)
    return (
        f"`{found[0]}` reads as a placeholder"
        if found and case.search.context.kind == "document"
        else ""
    )


def markdown_table(code: str, fault: Fault, case: Case) -> str:
    """The command is right in a table's source, and only its rendering loses a backslash."""
    search = case.search
    written = search.context.file.source.text[slice(*(fault.span or (0, 0)))]
    # In basic grep, a bar inside bare brackets is wrong in the source too.
    grouped = search.dialect == "basic" and re.search(r"(?<!\\)\([^()]*\|[^()]*\)", search.pattern)
    right = search.context.in_table and re.fullmatch(r"\\+\|", written) and not grouped
    return "it is right if copied from the table's source" if right else ""


def test_would_fail(code: str, fault: Fault, case: Case) -> str:
    """A test needs this match, or asserts this error, so a real fault would have shown at once."""
    search, flow = case.search, case.search.flow
    if search.context.in_test and fault.fatal and flow.expects == "error":
        return "the test asserts that the search fails"
    if _test_needs_the_match(fault, case):
        reading = fault.meant
        both = reading and case.evidence.compare(reading)
        if not (both and both.missed and not both.written):
            return "a test needs this match, and would fail without it"
    return ""


def _test_needs_the_match(fault: Fault, case: Case) -> bool:
    search, flow = case.search, case.search.flow
    stands_alone = flow.output in ("shown", "captured") and not flow.status_reader
    needs = flow.expects != "absent" and (search.only_asks or stands_alone)
    return (
        search.context.in_test and fault.loses_lines and needs and not search.has("--invert-match")
    )


def other_grep(code: str, fault: Fault, case: Case) -> str:
    r"""It may run under macOS's grep, ugrep or another locale, where `\d` or `[a-Z]` works."""
    search, context = case.search, case.search.context
    if code == "invalid-regex" and search.dialect in ("basic", "extended"):
        if re.search(r"\[\[:[<>]:\]\]", fault.subject):
            return "it is written for BSD grep"
        if search.tool.name == "sed" and "Unmatched )" in fault.message and _other_build(case):
            return "it is written for macOS, whose sed takes a lone `)` as text"
        by_locale = re.search(r"\[[^\]]*(?:a-Z|[^\0-\x7f]-|-[^\0-\x7f])", fault.subject)
        if re.search("range|collation", fault.message) and (by_locale or _other_build(case)):
            return "whether its range is valid depends on the locale"
    if search.tool.name in ("find", "pgrep") and code in (
        "unsupported-option",
        "long-process-name",
    ):
        return "it is written for macOS" if _other_build(case) == "macOS's grep" else ""
    in_both = code in ("perl-escape", "lazy-repeat") or (
        code == "perl-group" and not re.search(r"\(\?[^:]", fault.subject)
    )
    in_ugrep = code in ("escape-in-set", "set-misread") and context.kind == "agent"
    build = _other_build(case) if search.tool.name == "grep" and (in_both or in_ugrep) else ""
    return build and f"it may run under {build}, which knows this syntax"


def _other_build(case: Case) -> str:
    context = case.search.context
    if context.platforms or context.kind != "script":
        return "macOS's grep" if context.platforms == ("macos",) else context.other_grep
    named = re.search(r"(?i)mac[ _-]?os|osx|darwin", context.file.path)
    return "macOS's grep" if named or any(context.file.mentions(_MACOS_PROGRAMS)) else ""


def platform_is_checked(code: str, fault: Fault, case: Case) -> str:
    """The script asks which system it is on, or whether the option works, before it uses it."""
    flow = case.search.flow
    if (
        code not in ("unsupported-option", "in-place-of-another-build", "syntax-of-another-build")
        or not flow.stage
    ):
        return ""
    if flow.hides_errors and flow.fallback and flow.fallback[0].name not in ("true", ":", "echo"):
        return "it has a fallback"
    conditions = " ".join(flow.stage.script.conditions_around(flow.stage.node))
    return (
        "it runs only on some systems"
        if re.search(r"(?i)uname|os\b|ostype|linux|darwin|platform", conditions)
        else ""
    )


def options_may_differ(code: str, fault: Fault, case: Case) -> str:
    """A file that is read into another shell, or reads one in, may run under other options."""
    context = case.search.context
    if code != "status-lost-in-pipe" or not context.script:
        return ""
    text = context.file.source.text
    is_library = context.script.text == text and not text.startswith("#!")
    shares = context.script.variables.sourcings or (
        context.in_make and re.search(r"(?m)^-?include ", text)
    )
    unsure = is_library or shares or "pipefail" in text or context.environment.elsewhere
    return "pipefail may be set elsewhere" if unsure else ""


def is_only_an_example(code: str, fault: Fault, case: Case) -> str:
    """A document's command is run by someone who reads its output."""
    for_a_reader = (
        code in ("status-lost-in-pipe", "finds-own-process", "suffix-dot")
        and not case.search.flow.capture
    )
    tested = case.search.flow.status_reader in ("`if`", "`elif`", "`while`")
    return (
        "whoever runs it sees the output"
        if for_a_reader and not tested and case.search.context.kind == "document"
        else ""
    )


def text_is_meant(code: str, fault: Fault, case: Case) -> str:
    """The punctuation is the very text that is wanted, as in a record such as `name|state`."""
    if code in meant_text.BARS:
        return meant_text.why_bar_is_text(fault, case) or meant_text.why_tree_holds_it(fault, case)
    if code == "backslash-doubled":
        return meant_text.why_tree_holds_it(fault, case)
    if code == "glob-as-regex":
        return meant_text.why_star_is_text(fault, case)
    lists_processes = any(stage.name in ("ps", "pgrep") for stage in case.search.flow.upstream)
    if code == "brackets-as-set" and len(fault.subject) == 3 and lists_processes:
        return "the brackets keep the search from finding its own process"
    return ""


def path_may_be_made(code: str, fault: Fault, case: Case) -> str:
    """A path is wrong today, but the script or a build may make it before the search runs."""
    if code not in _OF_PATHS or fault.basis != "tree":
        return ""
    search, evidence, path = case.search, case.evidence, fault.subject.rstrip("/")
    mentions = search.context.file.mentions
    if code == "folder-without-recursion":
        return (
            "the script writes a file of that name"
            if any(mentions(rf"> *{re.escape(path)}(?![\w./-])"))
            else ""
        )
    if (
        evidence.is_ignored(Word.given(path))
        or evidence.path_kind(Word.given(f"{path}.in")) == "file"
    ):
        return "git ignores the path, or it has a template, so a build makes it"
    if search.context.kind == "agent":
        return ""
    parts = path.split("/")
    gone = (
        at
        for at in range(len(parts))
        if evidence.path_kind(Word.given("/".join(parts[: at + 1]))) == "missing"
    )
    lines = mentions(rf"(?<![\w-]){re.escape(parts[next(gone, -1)])}(?![\w-])")
    if any(">" in line or not re.search(r"\b(?:echo|printf|name:) ", line) for line in lines):
        return "the file names the path elsewhere, and may make it"
    moves = search.flow.input == "inherited" and any(mentions(r"(?<![\w/-])(?:cd|pushd) "))
    return "its caller may have changed the folder" if moves else ""


def call_may_change_the_tree(code: str, fault: Fault, case: Case) -> str:
    """An earlier command of the agent's call may make or remove the files that are searched."""
    search, script = case.search, case.search.context.script
    rests_on_files = code in _OF_PATHS or rules.GROUP_OF[code] in ("VOLUME", "EMPTY")
    if search.context.kind != "agent" or not script or fault.basis != "tree" or not rests_on_files:
        return ""
    if search.context.outcome.kind == "flooded":
        return ""
    for stage in script.stages():
        redirects = stage.simple.redirects if stage.simple else []
        saves = any(">" in how and not re.fullmatch(r"\d|/dev/\w+", to) for _, how, to in redirects)
        if stage.node.start_byte < search.words[0].start and (
            saves or stage.name not in programs.READ_ONLY
        ):
            return f"`{stage.name}` runs before it, and may change the files"
    return ""


def folder_is_unknown(code: str, fault: Fault, case: Case) -> str:
    """The agent's host does not say where the call runs, and the word may be a path there."""
    is_doubtful = code == "unquoted-space" and case.search.folder_is_guess
    return "it may run in another folder" if is_doubtful else ""


def tool_retries(code: str, fault: Fault, case: Case) -> str:
    """The agent's tool tries the other reading by itself when it finds nothing."""
    search = case.search
    if not search.context.call.retries or fault.fatal or not case.finds_nothing:
        return ""
    other = search.reading._replace(dialect="rust" if search.dialect == "fixed" else "fixed")
    return "the tool's second try finds lines" if case.evidence.finds_any(other) else ""


def may_be_text(code: str, fault: Fault, case: Case) -> str:
    """A test, or a yes-or-no question about unknown input, may want the text as it is."""
    if _test_needs_the_match(fault, case):
        return "only the files that the test searches show that it fails"
    is_text = code in (*meant_text.BARS, "backslash-doubled") and meant_text.is_in_doubt(
        fault, case
    )
    return "its input is not known, and may hold this very text" if is_text else ""


# Each exception, and the level to which it lowers a fault.
EXCEPTIONS: dict[Callable[[str, Fault, Case], str], Severity] = {
    not_meant_to_run: "note",
    placeholder: "note",
    markdown_table: "note",
    other_grep: "note",
    platform_is_checked: "note",
    options_may_differ: "note",
    is_only_an_example: "note",
    test_would_fail: "note",
    text_is_meant: "note",
    path_may_be_made: "note",
    call_may_change_the_tree: "note",
    folder_is_unknown: "note",
    tool_retries: "note",
    may_be_text: "warning",
}


def applying(code: str, fault: Fault, case: Case) -> Iterator[tuple[Severity, Lowered]]:
    """The exceptions that apply to a fault, each with its level."""
    for exception, level in EXCEPTIONS.items():
        if reason := exception(code, fault, case):
            yield level, Lowered(exception.__name__.replace("_", "-"), reason)
