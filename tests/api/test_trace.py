import json
import math
import tracemalloc
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.api.trace import MAX_NODES, read_trace
from arena.process.protocol import MAX_REPLY


def search(trace, branching, depth, move=None, text=str):
    trace.enter(move, depth % 2 == 0, -1 / 3e200, 1 / 3e200)
    for index in range(branching if depth else 0):
        search(trace, branching, depth - 1, text(index), text)
    trace.leave(-1 / 3e200)


def through_json(trace):
    return read_trace(json.loads(json.dumps(trace.events)))


def test_a_large_search_keeps_its_top_levels_whole_and_counts_the_rest():
    search(trace := arena.Trace(), branching=7, depth=5)
    root = through_json(trace)
    assert root.nodes == sum(7**level for level in range(6))
    third = [c for a in root.children for b in a.children for c in b.children]
    assert len(third) == 7**3
    assert all(visit.nodes == 1 + 7 + 49 and not visit.children for visit in third)


def test_a_large_search_costs_no_more_memory_than_a_small_one():
    def peak(depth):
        tracemalloc.start()
        search(arena.Trace(), branching=6, depth=depth)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(6) < 1.5 * peak(4)


def test_the_longest_trace_fits_one_reply():
    search(trace := arena.Trace(), MAX_NODES - 1, 1, text=lambda _: "\N{GAME DIE}" * 200)
    assert len(trace.root.children) == MAX_NODES - 1
    assert len(json.dumps(trace.events)) < 0.9 * MAX_REPLY


def test_an_unfinished_iteration_leaves_the_last_finished_one():
    search(trace := arena.Trace(), branching=2, depth=1)
    trace.enter(None, True)
    trace.enter("0", False)
    assert through_json(trace).nodes == 3


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
events = st.one_of(
    st.tuples(st.just("enter"), st.none() | st.just("a"), st.booleans(), st.floats(), st.floats()),
    st.tuples(st.just("leave"), st.floats(), st.lists(scalars, max_size=2)),
    st.tuples(st.just("omit"), st.integers(), st.integers()),
    st.lists(scalars, max_size=5),
)


@given(st.lists(events, max_size=6) | scalars)
def test_any_reply_is_a_tree_or_a_clear_error(reply):
    with suppress(ValueError):
        root = read_trace(reply)
        assert root is None or (root.move is None and root.nodes >= 1)


def test_a_very_deep_trace_is_cut_and_overflows_no_stack():
    down = [["enter", "a", True, -math.inf, math.inf]] * 5_000
    root = read_trace([["enter", None, True, 0.0, 0.0], *down, *[["leave", 1.0, []]] * 5_001])
    assert root.nodes == 5_001
