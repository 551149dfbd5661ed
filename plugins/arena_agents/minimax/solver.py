"""The exact solver: it narrows the bounds on the score with a series of null-window searches."""

import math
from contextlib import suppress
from typing import Any

import arena
from arena.kernel import ending
from arena_agents.compiled.adapters import PythonAdapter, adapter_for
from arena_agents.compiled.context import add_plies, payoff_of
from arena_agents.compiled.solver import MAX_PLY, CompiledSolver, Unsolved
from arena_agents.compiled.transposition import check_megabytes
from arena_agents.deepening import highest_priority_move
from arena_agents.evaluation import find_evaluation


class Solver(arena.Agent):
    """Searches to the end of the game, for the exact value and the distance to it.

    Where the budget runs out first, it reports no value and plays the move of highest priority.
    """

    name = "solver"
    plays = arena.Trait.NONE

    def __init__(self, table_mb: int = 128) -> None:
        self._table_mb = check_megabytes(table_mb)

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        self._new_solver(game)

    def choose(self, turn: arena.Turn) -> Any:
        game, stats, solver = turn.game, turn.stats, self._new_solver(turn.game)
        if turn.budget.nodes is None and turn.budget.seconds is None and turn.budget.depth:
            turn.node_limit = game.default_nodes  # A limit on depth alone would never stop it.
        with suppress(arena.OutOfBudget, Unsolved), solver.within_budget(turn):
            score = exact_score(solver)
            if isinstance(solver.adapter, PythonAdapter):
                solver.adapter.check_payoffs()  # The search looks for no score beyond the range.
            stats.pv = best_path(solver, turn.state, score)
            stats.value = solver.adapter.payoff(payoff_of(score))
            stats.ends_in = stats.depth = len(stats.pv)
            return stats.pv[0]
        return highest_priority_move(turn)

    def _new_solver(self, game: arena.Game[Any, Any]) -> CompiledSolver:
        return CompiledSolver(adapter_for(game, find_evaluation(self, game)), self._table_mb)


def exact_score(solver: CompiledSolver) -> int:
    """The root's terminal score, as `ending` makes it: the payoff and the plies to the end."""
    max_payoff = solver.adapter.max_payoff
    lower, upper = ending(-max_payoff, 1), ending(max_payoff, 1)

    def narrow(goal: int) -> None:
        nonlocal lower, upper
        if lower < goal <= upper:
            bound = solver.reach(goal)
            lower, upper = (bound, upper) if bound >= goal else (lower, bound)

    # Look for a quick win or loss first: it is cheap to find, and in a game such as chess nothing
    # else can be proven. This stage ends once a search has met no line longer than its goal.
    finite = solver.adapter.rules.finite
    plies: float = math.inf if finite and max_payoff > 1 else 2
    while plies < MAX_PLY and (payoff_of(upper) == max_payoff or payoff_of(lower) == -max_payoff):
        narrow(ending(max_payoff, int(plies)))
        narrow(ending(-max_payoff, int(plies)) + 1)
        if payoff_of(lower) == payoff_of(upper):
            break
        plies += plies if finite else max(2, plies // 8)
    while payoff_of(lower) < payoff_of(upper):
        payoff = (payoff_of(lower) + payoff_of(upper) + 1) // 2
        narrow(ending(payoff, MAX_PLY if payoff > 0 else 0))
    while lower < upper:
        # The known line's length is close to the truth; the other bound may be far from it.
        narrow(lower + 1 if lower > 0 else upper)
    return lower


def best_path(solver: CompiledSolver, state: Any, score: int) -> list[Any]:
    """A line to the end on which both seats keep the score."""
    game = solver.game
    path: list[Any] = []
    while not game.is_over(state):
        if len(path) > MAX_PLY:
            raise Unsolved
        path.append(solver.move_that_reaches(state, score))
        mover, state = game.to_move(state), game.play(state, path[-1])
        same_seat = game.is_over(state) or game.to_move(state) == mover
        score = add_plies(score if same_seat else -score, -1)
    return path
