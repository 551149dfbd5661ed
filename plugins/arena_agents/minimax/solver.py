"""Exact values, by closing in on the score with searches that each ask only "at least this?"."""

import math
from contextlib import suppress
from typing import Any

import arena
from arena.kernel import ending
from arena_agents.compiled import has_kernel
from arena_agents.compiled.adapters import KernelAdapter, PythonAdapter
from arena_agents.compiled.context import later, payoff_in
from arena_agents.compiled.solver import MAX_PLY, Prover, Unsolved
from arena_agents.compiled.transposition import check_megabytes


class Solver(arena.Agent):
    """Searches to the end of the game, for the exact value and the distance to it.

    Where the budget runs out first, it reports no value and plays the likeliest move.
    """

    name = "solver"
    plays = arena.Trait.NONE

    def __init__(self, table_mb: int = 128) -> None:
        self._table_mb = check_megabytes(table_mb)

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self._new_prover(game)

    def choose(self, turn: arena.Turn) -> Any:
        game, stats, prover = turn.game, turn.stats, self._new_prover(turn.game)
        if turn.budget.nodes is None and turn.budget.seconds is None and turn.budget.depth:
            turn.node_limit = game.default_nodes  # A limit on depth alone would never stop it.
        with suppress(arena.OutOfBudget, Unsolved), prover.spending(turn):
            score = exact_score(prover)
            stats.pv = best_path(prover, turn.state, score)
            stats.value = prover.adapter.payoff(payoff_in(score))
            stats.ends_in = stats.depth = len(stats.pv)
            return stats.pv[0]
        return max(turn.moves, key=lambda move: game.priority(turn.state, move))

    def _new_prover(self, game: Any) -> Prover:
        adapter = KernelAdapter(game) if has_kernel(game) else PythonAdapter(game, game.evaluate)
        return Prover(adapter, self._table_mb)


def exact_score(prover: Prover) -> int:
    top = prover.adapter.top
    lower, upper = ending(-top, 1), ending(top, 1)

    def ask(goal: int) -> None:
        nonlocal lower, upper
        if lower < goal <= upper:
            bound = prover.reach(goal)
            lower, upper = (bound, upper) if bound >= goal else (lower, bound)

    # Look for a quick end first: it is cheap to find, and in a game such as chess the only hope.
    # That is over once a search has met no line that outlasts its goal.
    finite = prover.adapter.rules.finite
    plies: float = math.inf if finite and top > 1 else 2
    while plies < MAX_PLY and (payoff_in(upper) == top or payoff_in(lower) == -top):
        ask(ending(top, int(plies)))
        ask(ending(-top, int(plies)) + 1)
        if payoff_in(lower) == payoff_in(upper):
            break
        plies += plies if finite else max(2, plies // 8)
    while payoff_in(lower) < payoff_in(upper):
        payoff = (payoff_in(lower) + payoff_in(upper) + 1) // 2
        ask(ending(payoff, MAX_PLY if payoff > 0 else 0))
    while lower < upper:
        # The known line's length is close to the truth; the other bound may be far from it.
        ask(lower + 1 if lower > 0 else upper)
    return lower


def best_path(prover: Prover, state: Any, score: int) -> list[Any]:
    """A line to the end on which both seats keep the score."""
    game = prover.game
    path: list[Any] = []
    while not game.is_over(state):
        if len(path) > MAX_PLY:
            raise Unsolved
        path.append(prover.move_that_reaches(state, score))
        mover, state = game.to_move(state), game.play(state, path[-1])
        same_seat = game.is_over(state) or game.to_move(state) == mover
        score = later(score if same_seat else -score, -1)
    return path
