import json
import math

from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.match.stats import clean_stats, named
from arena_db.records import MoveRecord
from tests.strategies import JSON


@given(st.dictionaries(st.sampled_from([*arena.Stats.__slots__, "seconds", "ply"]), JSON))
def test_only_figures_that_sqlite_can_hold_survive(figures):
    cleaned = named(clean_stats([figures.get(name) for name in arena.Stats.__slots__]))
    clean = {name: stat for name, stat in cleaned.items() if stat is not None}
    assert set(clean) <= set(arena.Stats.__slots__)
    assert all(move.encode() for move in clean.pop("pv", []))
    json.dumps(clean.pop("extra", {}), allow_nan=False)
    assert math.isfinite(clean.pop("value", 0))
    assert all(type(count) is int and 0 <= count < 2**63 for count in clean.values())


def test_the_statistics_are_in_the_order_of_a_moves_columns():
    assert MoveRecord._fields[3:] == ("seconds", *arena.Stats.__slots__, "cpu_seconds")
