"""Hypothesis strategies for whatever a parser may be fed."""

import re

from hypothesis import strategies as st

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=30)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=8,
)
MARKS = [*"\n\t \"'\\/:;,=()[]{}<>#%$*.-+0\0\xa0\ud800²٣", "..", "...", "1.", "-1", "nan", "inf"]
MARKS += ["1e999", "9" * 5_000, "moves", "fen", "startpos", "pass", "true", "[]", "{}", '""']


@st.composite
def damaged(draw, samples, alphabet=""):
    """A sample in which a few words or characters are dropped, replaced or added.

    What is put in comes from the sample, from `alphabet` or `MARKS`, or is any text.
    """
    part = draw(st.sampled_from([r"\w+|\W", r"\w|\W"]))
    parts = re.findall(part, draw(st.sampled_from(samples)))
    others = st.sampled_from(["", *parts, *alphabet]) | st.sampled_from(MARKS) | ANY_TEXT
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(parts)))
        parts[at : at + draw(st.integers(0, 3))] = [draw(others)]
    return "".join(parts)
