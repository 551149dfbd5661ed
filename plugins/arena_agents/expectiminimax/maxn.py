"""Max^n (Luckhardt and Irani, 1986), and paranoid search (Sturtevant and Korf, 2000)."""

from collections.abc import Sequence
from typing import Any

import arena
from arena import Trait
from arena_agents.compiled.scale import end_value
from arena_agents.deepening import check_depth
from arena_agents.evaluation import EvaluatingAgent, find_evaluation
from arena_agents.expectiminimax.expectiminimax import ExpectiminimaxSearch
from arena_agents.expectiminimax.root import Path, PythonSearch
from arena_agents.simulation import expectation


class MaxnSearch(PythonSearch):
    """A position's value is a payoff for each seat, and the mover maximises its own."""

    def child_value(self, state: Any, depth: int, alpha: float) -> tuple[float, Path]:
        values, path = self.values(state, depth)
        return values[self.seat], path

    def values(self, state: Any, depth: int) -> tuple[Sequence[float], Path]:
        game = self.game
        self.turn.tick()
        if game.is_over(state):
            self.leaves += 1
            return [end_value(self.scale, payoff, depth) for payoff in game.payoffs(state)], ()
        if depth == 0:
            self.leaves += 1
            self.reached_horizon = True
            return [self.evaluate(state, seat) for seat in range(game.players)], ()
        mover, moves = game.to_move(state), game.moves(state)
        if mover == arena.CHANCE:
            outcomes = [self.values(game.play(state, move), depth)[0] for move in moves]
            return expectation(outcomes, game.weights(state)), ()
        best: Sequence[float] = ()
        best_path: Path = ()
        for move in moves:
            values, path = self.values(game.play(state, move), depth - 1)
            if not best or values[mover] > best[mover]:
                best, best_path = values, (move, *path)
        return best, best_path


class Maxn(EvaluatingAgent):
    """Search for any number of seats, each of which maximises its own payoff.

    `depth` searches once to that many moves, whatever the node budget. `paranoid` assumes instead
    that all the others play against this seat, which lets it prune.

    Subclass it and define `evaluate_board` or `evaluate` to search with your own evaluation.
    `compiled=false` keeps `evaluate_board` in Python.
    """

    name = "maxn"
    plays = Trait.CHANCE | Trait.GENERAL_SUM | Trait.SOLO | Trait.MULTIPLAYER
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one.
    depth: int | None = None
    paranoid, compiled = False, True

    def __init__(
        self, depth: int | None = None, paranoid: bool = False, compiled: bool = True
    ) -> None:
        self.depth, self.paranoid, self.compiled = check_depth(depth), paranoid, compiled

    def choose(self, turn: arena.Turn) -> Any:
        self.game = turn.game
        search = ExpectiminimaxSearch if self.paranoid else MaxnSearch
        return search(turn, find_evaluation(self, turn.game)).choose(self.depth)
