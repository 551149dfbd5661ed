"""Expectiminimax (Michie, 1966), with Star1 pruning (Ballard, 1983)."""

import math
from collections.abc import Callable
from typing import Any

import arena
from arena import Trait
from arena_agents.expectiminimax.root import Lookahead, Path, check_depth

Search = Callable[[Any, int, float, float], float]

UNKNOWN = (-math.inf, math.inf)
TABLE_SIZE = 200_000


class ExpectiminimaxSearch(Lookahead):
    """The searching seat maximises its payoff, every other minimises it, and chance averages."""

    def __init__(self, turn: arena.Turn, prune: bool = True, table: bool = True) -> None:
        super().__init__(turn)
        self.prune, self.table = prune, table
        self.bounds: dict[tuple[Any, int], tuple[float, float]] = {}
        """What is known of the chance nodes and their outcomes so far, by state and depth."""

    def iterate(self, moves: list[Any], depth: int) -> bool:
        self.bounds.clear()  # Or a guess made in an earlier iteration would pass for a proof.
        return super().iterate(moves, depth)

    def worth(self, state: Any, depth: int, to_beat: float) -> tuple[float, Path]:
        return self.value(state, depth, to_beat, math.inf)

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> tuple[float, Path]:
        """Exact between `alpha` and `beta`; at or beyond either, only a bound."""
        game = self.game
        self.turn.tick()
        if game.is_over(state):
            self.leaves += 1
            return game.payoffs(state)[self.seat], ()
        if depth == 0:
            self.leaves += 1
            self.guessed = True
            return game.evaluate(state, self.seat), ()
        mover = game.to_move(state)
        if not self.prune:
            alpha, beta = UNKNOWN
        if mover == arena.CHANCE:
            return self.recall(self.average, state, depth, alpha, beta), ()
        maximising = mover == self.seat
        best_path: Path = ()
        for move in game.moves(state):
            value, path = self.value(game.play(state, move), depth - 1, alpha, beta)
            if maximising and value > alpha:
                alpha, best_path = value, (move, *path)
            elif not maximising and value < beta:
                beta, best_path = value, (move, *path)
            if alpha >= beta:
                self.cutoffs += 1
                break
        return alpha if maximising else beta, best_path

    def recall(self, search: Search, state: Any, depth: int, alpha: float, beta: float) -> float:
        """A value whose path nobody needs, searched only if no earlier visit has settled it."""
        if not self.table:
            return search(state, depth, alpha, beta)
        low, high = self.bounds.get((state, depth), UNKNOWN)
        if low == high or low >= beta or high <= alpha:
            self.turn.stats.table_hits = (self.turn.stats.table_hits or 0) + 1
            return high if high <= alpha else low
        value = search(state, depth, alpha, beta)
        if len(self.bounds) < TABLE_SIZE:
            self.bounds[state, depth] = (
                value if value > alpha else low,
                value if value < beta else high,
            )
        return value

    def average(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Star1: stop once no values of the remaining outcomes could bring it into the window."""
        game = self.game
        weights = game.weights(state)
        total = rest = sum(weights)
        gained = 0.0
        for outcome, weight in zip(game.moves(state), weights, strict=True):
            if not weight:
                continue
            rest -= weight
            floor = (alpha * total - gained - rest * self.high) / weight
            ceiling = (beta * total - gained - rest * self.low) / weight
            value = self.recall(self.outcome, game.play(state, outcome), depth, floor, ceiling)
            if not floor < value < ceiling:
                self.cutoffs += 1
                return alpha if value <= floor else beta
            gained += weight * value
        return gained / total

    def outcome(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        return self.value(state, depth, alpha, beta)[0]


class Expectiminimax(arena.Agent):
    """Minimax that averages over dice and draws; with one player it is expectimax.

    `depth` searches once to that many moves, whatever the node budget. `star1` prunes.
    `table` remembers the positions that several orders of play lead to.
    """

    name = "expectiminimax"
    plays = Trait.CHANCE | Trait.SOLO

    def __init__(self, depth: int | None = None, star1: bool = True, table: bool = True) -> None:
        self.depth, self.star1, self.table = check_depth(depth), star1, table

    def choose(self, turn: arena.Turn) -> Any:
        return ExpectiminimaxSearch(turn, self.star1, self.table).choose(self.depth)
