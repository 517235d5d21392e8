"""A test for a state also passes on the opposite state, whose name holds it.

ufw status | grep -q active        # bad: matches inactive
ufw status | grep -qw active       # good
"""

from codesearch_drift.regex.tokens import branches
from codesearch_drift.rules.case import Faults, Pattern
from codesearch_drift.rules.partial_match import is_a_test, partial_match

# What programs print for the opposite of a state.
_OPPOSITES = """inactive unhealthy disconnected invalid NotReady unreachable unsuccessful incomplete
    unlocked unmounted unsealed unauthorized unauthenticated unsynchronized""".split()


def check_pattern(pattern: Pattern) -> Faults:
    search = pattern.search
    if search.has("--word-regexp", "--line-regexp") or search.reads_tree:
        return
    for branch in branches(pattern.tokens):
        word = "".join(token.text for token in branch)
        fold = str.lower if search.has("--ignore-case") else str
        for opposite in _OPPOSITES:
            prefix = fold(opposite).removesuffix(fold(word)).lower()
            if len(word) > 3 and prefix in ("in", "un", "dis", "not", "de") and is_a_test(search):
                # A script that names the opposite has dealt with it.
                if opposite.lower() not in search.pattern.lower() and not any(
                    search.context.file.mentions(f"(?i){opposite}")
                ):
                    yield partial_match(
                        pattern, f"`{word}` is also found in `{opposite}`", opposite
                    )
                    return
