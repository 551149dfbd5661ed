"""Finds the fault, if there is one, in what a search visited and in the move that it chose.

No list of visits is expected. Any order of moves is taken as it comes, and a tie may prune or not.
"""

import math
from collections.abc import Iterator, Set
from typing import NamedTuple

from arena.api.game import CHANCE
from arena.checks.search.cases import Case, Position
from arena.checks.search.visits import Visits

_TOLERANCE = 1e-9


class Fault(NamedTuple):
    problem: str
    marked: Set[Position] = frozenset()
    mark: str = ""
    """What to write beside the marked positions."""


def wrong_depth(case: Case, visits: Visits) -> Fault | None:
    """An evaluation of the agent's own may itself look one move ahead."""
    reached = visits.deepest_evaluated or min(visits.deepest, max(case.depth, visits.deepest - 1))
    if reached == case.depth:
        return None
    return depth_fault(case, visits.deepest_evaluated or visits.deepest)


def depth_fault(case: Case, reached: int) -> Fault:
    if not reached:
        return Fault("it never calls turn.game.play, so no search can be seen")
    return Fault(
        f"asked for depth {case.depth}, it searches to depth {reached}; take the depth from "
        "turn.budget.depth or from an option `depth`, and count each seat's move as one"
    )


def wrong_move(case: Case, visits: Visits) -> Fault | None:
    moves = case.root.children
    if moves[visits.move].value >= case.root.value - _TOLERANCE:
        return None
    best = max(moves, key=lambda move: moves[move].value)
    return Fault(
        f"it plays {visits.move}, worth {moves[visits.move].value:.3g}, where {best} is worth "
        f"{case.root.value:.3g}"
    )


def unproven_move(case: Case, visits: Visits) -> Fault | None:
    """The move is right only by luck, if the leaves that were not seen could make it wrong."""
    seat, chosen = case.root.mover, case.root.children[visits.move]

    def bound(position: Position, unseen: float) -> float:
        if not visits.has_searched(position):
            return unseen
        values = [bound(each, unseen) for each in position.children.values()]
        if position.mover == CHANCE and values:
            return sum(odds * value for odds, value in zip(position.odds, values, strict=True))
        return (max if position.mover == seat else min)(values, default=position.value)

    for rival in case.root.children.values():
        if rival is not chosen and bound(rival, 1) > bound(chosen, -1) + _TOLERANCE:
            skipped = {each for top in (chosen, rival) for each in _skipped(top, visits)}
            problem = "it prunes positions that could have changed its move"
            return Fault(problem, skipped, "pruned, and one of these was needed")
    return None


def missing_visit(case: Case, visits: Visits) -> Fault | None:
    """Minimax visits everything. It may stop at a win, and look a position up in a table."""
    seen, seat = {each.state for each in visits.played}, case.root.mover

    def missing(position: Position) -> Iterator[Position]:
        if position.value != (1 if position.mover == seat else -1):
            for child in position.children.values():
                yield from missing(child) if child.state in seen else [child]

    if skipped := set(missing(case.root)):
        return Fault("it prunes, and minimax visits every position", skipped, "should be visited")
    return None


def missed_cutoff(case: Case, visits: Visits) -> Fault | None:
    """Alpha-beta is played through in the agent's own order, and prunes only beyond a tie.

    Leaves count only where the agent can't have made or evaluated them just to order them.
    """
    seat, counts_leaves = case.root.mover, visits.uses_evaluation and not visits.sorts

    def excess(position: Position, alpha: float, beta: float) -> Iterator[Position]:
        for child in visits.in_order(position):
            if alpha > beta:
                yield from [child] if child.children or counts_leaves else []
                continue
            yield from excess(child, alpha, beta)
            if position.mover == seat:
                alpha = max(alpha, child.value)
            else:
                beta = min(beta, child.value)

    if visited := set(excess(case.root, -math.inf, math.inf)):
        return Fault("it visits what alpha-beta prunes", visited, "should have been pruned")
    return None


def missing_outcome(case: Case, visits: Visits) -> Fault | None:
    """The chosen move's value is an average, which takes every outcome."""
    chosen = case.root.children[visits.move]
    outcomes = set(chosen.children.values()) if chosen.mover == CHANCE else set()
    if skipped := outcomes - visits.played:
        return Fault("it leaves out outcomes of chance", skipped, "should be visited")
    return None


def _skipped(position: Position, visits: Visits) -> Iterator[Position]:
    if not visits.has_searched(position):
        yield position
    else:
        for child in position.children.values():
            yield from _skipped(child, visits)
