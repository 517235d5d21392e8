"""Editing JSON with comments."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from codesearch_drift.core import jsonc

KEYS = st.sampled_from(["a", "b", "c", "//", '"', "},"])
VALUES = st.recursive(
    st.integers(2, 4) | st.none() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
GAPS = st.sampled_from(["", " ", "\n  ", " /* note, ] */ ", " // note }\n"])


def written(value, draw):
    if not isinstance(value, list | dict):
        return json.dumps(value)
    is_list = isinstance(value, list)
    keys = [""] * len(value) if is_list else [f"{json.dumps(key)}:{draw(GAPS)}" for key in value]
    parts = zip(keys, value if is_list else value.values(), strict=True)
    entries = [draw(GAPS) + key + written(part, draw) + draw(GAPS) for key, part in parts]
    body = ",".join(entries) + "," * (bool(entries) and draw(st.booleans())) + draw(GAPS)
    return f"[{body}]" if is_list else f"{{{body}}}"


def changed(value, draw):
    """With parts taken out, and others added at the end, as `init` does."""
    if isinstance(value, list):
        return [each for each in value if draw(st.booleans())] + draw(
            st.lists(st.just({"new": 1}), max_size=1)
        )
    if isinstance(value, dict):
        kept = {key: changed(each, draw) for key, each in value.items() if draw(st.booleans())}
        return kept | draw(st.dictionaries(st.just("new"), VALUES))
    return value


@given(st.dictionaries(KEYS, VALUES, max_size=3), st.data())
def test_an_edit_gives_the_value_and_keeps_every_comment(old, data):
    text, new = written(old, data.draw), changed(old, data.draw)
    assert jsonc.loads(text) == old
    edited = jsonc.with_value(text, new)
    assert jsonc.loads(edited) == new
    assert re.findall("note", edited) == re.findall("note", text)


def test_an_entry_takes_the_files_indent_and_leaves_a_comment_on_its_line():
    text = '{\n\t"a": 1 // why\n}\n'
    added = jsonc.with_value(text, {"a": 1, "b": [2]})
    assert added == '{\n\t"a": 1, // why\n\t"b": [\n\t\t2\n\t]\n}\n'
    assert jsonc.with_value(added, {"a": 1}) == text
