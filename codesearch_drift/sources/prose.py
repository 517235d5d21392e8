"""What a document's words say of a command: to run it, not to, or only something about it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from codesearch_drift.shell.words import BARE, Word, without_quoted

_WARNS_AGAINST = (
    r"(?i)\b(?:do not|don't|never|avoid|instead of|wrong|bad|buggy|broken)\b[^.,;`|]{0,40}\Z"
)
# Some words name a mistake only on their own: `Before:` does, and `Before you start` does not.
_LABEL = (
    r"(?i)\W*(?:[❌✗✘🚫]|(?:wrong|bad|incorrect|broken|don't|do not|never)\b"
    r"|(?:before|old|bug|buggy|fails|problem|trap|pitfall|anti-?pattern|avoid)\W*(?:[:(—-]|$))"
)
# Talk of how a search is read. `\n` shows text that was copied from a JSON string.
_ABOUT_GREP = r"\b(?:BSD|GNU|POSIX|BRE|ERE|PCRE2?|ugrep|[Bb]ackslash\w*|metachar\w*)\b|\\n"
_ABOUT_A_FAULT = (
    r"(?i)\b(?:literal|(?:un)?escap|(?:un)?quot(?:ing|es|ed)|alternation|silent|broken|bug\b|typo"
    r"|dialect|gotcha|footgun|pitfall|false (?:posi|nega)"
    r"|(?:parse|treat|interpret|reject|error)(?:s|e?d) (?:it|as|the|a|out|with)\b)"
)
_VERDICT = r"\W{0,3}(?:fail(?:s|ed)|error(?:s|ed)|was|(?:does|did|wo|can)(?:n't| ?not)|never)\b"
_REPLACED = r"(?i)\b(?:replace[sd]?|changed?|was)\W*\Z"
_LEADS_IN = r"(?i)(?::|\b(?:run|use|try|with|via|execute))[\W\d]*\Z"
_STANDS_FOR_MORE = r"\[(?:-|[A-Za-z]{4})[^\]]*\]?(?:\.\.\.)?|\.\.\.|[…←-⇿─-◿➔-➿⟵-⟿]+"
# What a run gave, as in a log of work done.
_RESULT = (
    r"\s*(?:=|(?:→|->)\W{0,3}(?:\d|(?i:no |only |empty))|returned|showed|found |gave )"
    r"|: *[\w./-]+:\d"
)
_LOGGED_ROW = r"\|\W{0,3}(?:PASS|FAIL)(?:ED)?\W{0,3}\|"
# Not for running, even where it was written for an agent.
_PAST = (
    r"(?i)(?:^|/)(?:(?:change(?:log|s)|history|news|release[-_]?notes|transcript)\.\w+$"
    r"|(?:\.specstory|transcripts|sessions|(?:prompt|chat|session)[-_]logs)/"
    r"|(?<!skills/)(?<!commands/)[._]?(?:archive[ds]?|backups?|deprecated|obsolete|retired|trash)/)"
)
_RECORD_FOLDERS = (
    "adrs?|analys[ei]s|artifacts|audits|bugs|decisions|evidence|findings|fixtures|incidents"
    "|increments|issues|memor(?:y|ies)|outputs|planning|plans?|postmortems|prds?|reports?"
    "|requirements|research|results|reviews|runs|snapshots?|solutions|specs?|tasks?|todo|verdicts"
    "|work-items"
)
_RECORD_NAMES = (
    "backlog|brief|ledger|log|phases|plan|postmortem|progress|report|research|results|spec|summary"
    "|tasks|tracker"
)
_RECORD_PATH = (
    rf"(?i)(?:^|/)[._]?(?:\d+-)?(?:{_RECORD_FOLDERS})/|(?:^|[/_.-])(?:{_RECORD_NAMES})\.mdx?$"
    r"|\d{4}-\d\d-\d\d|(?:^|[/_-])(?:20)?2\d[01]\d[0-3]\d(?!\d)"
)
# A record is dated, has a status, or says what it is in its title.
_RECORD_HEAD = (
    r"(?m)^\W{0,4}(?:Date|Created|Generated|Status|Reviewer)\W{0,2}:"
    r"|^# .*\b(?:(?:Report|Results|Plan|Spec|Retrospective) *(?:$|[:(—–-])"
    r"|(?:ADR|BUG|RFC)[- ]?\d)"
)
_INSTRUCTIONS = (
    r"(?:^|/)(?:agents?|commands?|instructions|prompts|references|rules|skills?|workflows)/"
    r"|(?:AGENTS|CLAUDE|GEMINI|SKILL|instructions)\.md$|\.mdc$|rules$"
)
_CHECKED = r"(?i)\b(?:verified|confirmed)\b|[✓✔✅]|\b[a-z]{3,}ed(?: command)?\W{0,2}:\W*\Z"
_OUTCOME = (
    r"(?i)\b(?:returns|shows|yields|gives|found|confirm(?:s|ed)|hits?|zero|remains?)\b|[✓✔✅]"
)
_SPECIMEN = r"(?i:\b(?:demonstrated|reproduc|repro\b|root cause|offending|buggy|vulnerable code))"
_EXPECTED = r"(?i)\b(?:should|must|expect\w*|run|use|try)\b|\[ \]"
# What a search prints, or an arrow to it.
_OUTPUT = r"\n[ \t]*(?:[\w./-]+:\d+\b|[-=]>|→)"
_LONG_PARAGRAPH = 200
# How much text around a command is read.
NEARBY = 500


def is_record(path: str, text: str) -> bool:
    """Whether a document is about one piece of work, or the past: a plan, a report, a log.

    Its commands are run once at most, and many are shorthand or quoted from elsewhere.
    """
    headed = re.search(_RECORD_HEAD, text[:NEARBY]) and not path.endswith("README.md")
    says_so = headed or re.search(_RECORD_PATH, path)
    return bool(re.search(_PAST, path) or (says_so and not is_instructions(path)))


def is_instructions(path: str) -> bool:
    """Whether it is written for an agent, which runs whatever it is shown."""
    return bool(re.search(_INSTRUCTIONS, path))


def warned_against(before: str) -> bool:
    """Whether the words that lead up to inline code say not to run it."""
    return bool(re.search(_WARNS_AGAINST, before[-80:]))


def discussed(before: str, after: str) -> bool:
    """Whether the paragraph around inline code talks about it, rather than giving it to run."""
    words = _words(before, after)
    if re.search(_ABOUT_GREP, words) or re.match(f"{_VERDICT}|{_RESULT}", after):
        return True
    if re.search(_LEADS_IN, before[-40:]):
        return False
    faulted = re.search(_ABOUT_A_FAULT, words) or re.search(_REPLACED, before[-40:])
    aside = re.search(r"\((?:e\.g\.,? )?\Z", before)
    return bool(faulted or aside) or len(words) > _LONG_PARAGRAPH


def _words(*texts: str) -> str:
    return " ".join(re.sub(r"`[^`]*`", "", text) for text in texts)


def states_a_result(before: str, after: str) -> bool:
    """Whether the words around inline code say what it gave, and not what it should give."""
    stated = re.search(_CHECKED, _words(before)) or re.search(_OUTCOME, _words(after))
    return bool(stated) and not re.search(_EXPECTED, _words(before, after))


def shows_a_fault(lead: str) -> bool:
    """Whether the paragraph before a block gives it as a specimen of something that goes wrong."""
    return bool(re.search(f"{_ABOUT_GREP}|{_SPECIMEN}", _words(lead[-NEARBY:])))


def output_follows(text: str, end: int) -> bool:
    """Whether the line after a command is one that it printed."""
    return bool(re.compile(_OUTPUT).match(text, end))


def row_discusses(before: str, after: str) -> bool:
    """Whether a table's row gives the outcome of a check, or tells how a search is read."""
    return bool(re.search(f"{_LOGGED_ROW}|{_ABOUT_GREP}", _words(before, after)))


def labels_a_mistake(line: str) -> bool:
    """Whether a comment, or the line before a block, says that what follows is wrong."""
    return bool(re.match(_LABEL, line.strip()))


def commented_as_wrong(text: str, at: int) -> bool:
    """By a comment on the command's line, or by the nearest ones above it in its stanza."""
    *above, line = text[max(at - NEARBY, 0) : at].split("\n")
    line += text[at : at + NEARBY].partition("\n")[0]
    comments = re.findall(r"\s#\s.*", line)
    heading = re.search(r"(?m)((?:^[ \t]*#.*\n)+)(?:^[ \t]*[^#\s].*\n)*\Z", "\n".join([*above, ""]))
    return any(map(labels_a_mistake, [*comments, *(heading[1].splitlines() if heading else ())]))


def is_synopsis(text: str, words: Sequence[Word]) -> bool:
    """A usage line, a diagram, or a rule for an agent's permissions such as `Bash(rg *)`."""
    start = words[0].start
    if re.search(r"\w\(\Z", text[max(start - 2, 0) : start]):
        return True
    if re.search(r" [-=]+> ", without_quoted(text[start : words[-1].end + 2])):
        return True
    bare = [word.value if set(word.quoting) == {BARE} else "" for word in words]
    # `grep a / b` is short for two searches, and `a|b|...` for a longer one.
    joined = any(word in ("+", "/") and after[:1] != "-" for word, after in pairwise(bare))
    abridged = any(word.value.endswith("|...") for word in words)
    return joined or abridged or any(re.fullmatch(_STANDS_FOR_MORE, word) for word in bare)
