"""Iterative deepening, the one loop behind every depth-limited search."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import arena


class SearchResult(NamedTuple):
    """The result of a search to one depth."""

    value: float
    path: Sequence[Any]
    """The principal variation."""
    ends_in: int | None
    """The plies to the end of the game, if the value is proven and they are known."""
    is_final: bool
    """Whether a deeper search would find the same value."""


def check_depth(depth: int | None) -> int | None:
    if depth is not None and not 1 <= depth <= arena.MAX_DEPTH:
        raise ValueError(f"depth runs from 1 to {arena.MAX_DEPTH}")
    return depth


def plan_depths(
    turn: arena.Turn, fixed_depth: int | None, *, always_from_one: bool = False
) -> range:
    """The depths of a turn's iterations. A fixed depth lifts its node budget."""
    last = min(fixed_depth or arena.MAX_DEPTH, turn.budget.depth or arena.MAX_DEPTH)
    if fixed_depth:
        turn.node_limit = math.inf
    return range(last if fixed_depth and not always_from_one else 1, last + 1)


def deepen(
    turn: arena.Turn,
    search_to: Callable[[int], SearchResult],
    fixed_depth: int | None,
    *,
    always_from_one: bool = False,
) -> Any:
    """Search one ply deeper each time, until the budget is spent or the value is final.

    Each finished iteration is written to `turn.stats`, and an unfinished one is dropped.

    :param search_to: Searches to one depth, or raises `OutOfBudget`.
    :param fixed_depth: Search once, to this depth, whatever the node budget.
    :param always_from_one: Deepen from depth 1 even to a fixed depth.
    :returns: The first move of `turn.stats.pv`, or with no such path the move of highest priority.
    """
    stats = turn.stats
    stats.leaves = stats.cutoffs = stats.depth = 0
    with suppress(arena.OutOfBudget):
        for depth in plan_depths(turn, fixed_depth, always_from_one=always_from_one):
            stats.value, stats.pv, stats.ends_in, is_final = search_to(depth)
            stats.depth = depth
            # An end beyond the depth came from an extension or quiescence; a quicker one may exist.
            if is_final or (stats.ends_in is not None and stats.ends_in <= depth):
                break
    return stats.pv[0] if stats.pv else highest_priority_move(turn)


def highest_priority_move(turn: arena.Turn) -> Any:
    """The move to play when a search has no result."""
    return max(turn.moves, key=lambda move: turn.game.priority(turn.state, move))
