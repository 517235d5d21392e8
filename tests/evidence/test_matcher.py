"""The finder equals Python's `in`, also on texts long enough for Hyperscan's vectorised code."""

import random

import pytest

from codesearch_drift.evidence.batch import edges, matcher
from codesearch_drift.evidence.batch.chunks import Chunk
from codesearch_drift.evidence.batch.lines import Lines
from codesearch_drift.evidence.batch.matcher import Matcher, Needle


# Hyperscan has different engines for one needle, for a few and for many.
@pytest.mark.parametrize("count", [1, 2, 9, 60, 400])
@pytest.mark.parametrize("seed", range(4))
def test_every_line_with_a_needle_is_found_and_no_other(count, seed):
    rng = random.Random(seed * 1000 + count)
    for size in (9, 70, 600, 20_000):
        data = bytes(rng.choices(b"ab" * 8 + b"AB" * 2 + b"_[{\xc3\xe3\n", k=size)) + b"\n"
        rows = data.split(b"\n")[:-1]
        needles = set()
        while len(needles) < count:
            row = rng.choice([*rows[:50], bytes(rng.choices(b"abAB", k=12))])
            text = row[rng.randint(0, 3) :][: rng.choice([1, 2, 3, 5, 8, 9, 17, 40])] or b"a"
            kind = rng.choice(["plain", "plain", "plain", "fold", "common"])
            order = rng.sample(range(len(text)), len(text)) if kind == "common" else []
            needles.add(Needle(text, kind == "fold", tuple(order) if len(text) > 1 else ()))
        needles = sorted(needles)
        places = Matcher(needles, [False] * count).find(Lines(Chunk(data, len(data), [0], [0])))
        assert set(
            zip((places.kinds // edges.SURROUNDINGS).tolist(), places.lines.tolist(), strict=True)
        ) == {
            (at, number)
            for at, needle in enumerate(needles)
            for number, row in enumerate(rows)
            if (needle.text.lower() in row.lower() if needle.fold else needle.text in row)
        }


def test_the_needles_that_only_steer_hyperscan_are_never_reported():
    data = b"".join(matcher._FILLERS) + b" 3\n"
    needles = [Needle(b"%d" % number) for number in range(10)]
    places = Matcher(needles, [False] * 10).find(Lines(Chunk(data, len(data), [0], [0])))
    assert places.kinds.tolist() == [3 * edges.SURROUNDINGS]
