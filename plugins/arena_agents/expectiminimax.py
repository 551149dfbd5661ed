"""Expectiminimax (Michie, 1966), with Star1 pruning (Ballard, 1983)."""

import math
from typing import Any

import arena
from arena import Trait
from arena_agents.lookahead import Lookahead, Path, check_depth


class ExpectiminimaxSearch(Lookahead):
    """The searching seat maximises its payoff, every other minimises it, and chance averages."""

    def __init__(self, turn: arena.Turn, prune: bool) -> None:
        super().__init__(turn)
        self.prune = prune

    def worth(self, state: Any, depth: int, to_beat: float) -> tuple[float, Path]:
        return self.value(state, depth, to_beat, math.inf)

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> tuple[float, Path]:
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
        if mover == arena.CHANCE:
            return self.average(state, depth, alpha, beta), ()
        maximising = mover == self.seat
        best = -math.inf if maximising else math.inf
        best_path: Path = ()
        for move in game.moves(state):
            value, path = self.value(game.play(state, move), depth - 1, alpha, beta)
            if value > best if maximising else value < best:
                best, best_path = value, (move, *path)
                if maximising:
                    alpha = max(alpha, best)
                else:
                    beta = min(beta, best)
                if self.prune and alpha >= beta:
                    self.cutoffs += 1
                    break
        return best, best_path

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
            value, _ = self.value(game.play(state, outcome), depth, floor, ceiling)
            if self.prune and not floor < value < ceiling:
                self.cutoffs += 1
                return alpha if value <= floor else beta
            gained += weight * value
        return gained / total


class Expectiminimax(arena.Agent):
    """Minimax that averages over dice and draws; with one player it is expectimax.

    `depth` searches once to that many moves, whatever the node budget. `star1` prunes.
    """

    name = "expectiminimax"
    plays = Trait.CHANCE | Trait.SOLO

    def __init__(self, depth: int | None = None, star1: bool = True) -> None:
        self.depth, self.star1 = check_depth(depth), star1

    def choose(self, turn: arena.Turn) -> Any:
        return ExpectiminimaxSearch(turn, prune=self.star1).choose(self.depth)
