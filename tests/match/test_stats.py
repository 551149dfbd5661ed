import math

from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.match.stats import clean_stats
from tests.strategies import JSON


@given(st.dictionaries(st.sampled_from([*arena.Stats.__slots__, "seconds", "ply"]), JSON))
def test_only_figures_that_sqlite_can_hold_survive(figures):
    clean = clean_stats(figures)
    assert set(clean) <= set(arena.Stats.__slots__)
    assert all(move.encode() for move in clean.pop("pv", []))
    assert math.isfinite(clean.pop("value", 0))
    assert all(type(count) is int and 0 <= count < 2**63 for count in clean.values())
