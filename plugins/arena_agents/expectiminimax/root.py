"""What the depth-limited searches of chance and many-seat games share: the root and deepening.

Depth counts the seats' moves. A chance node costs none, and is left unexpanded at the horizon.
"""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

import arena

Path = tuple[Any, ...]
"""The best moves from a node, as far as the first chance node."""


def check_depth(depth: int | None) -> int | None:
    if depth is not None and not 1 <= depth <= arena.MAX_DEPTH:
        raise ValueError(f"depth runs from 1 to {arena.MAX_DEPTH}")
    return depth


class Lookahead(ABC):
    """One move's search. A subclass says what a position is worth."""

    def __init__(self, turn: arena.Turn) -> None:
        self.turn, self.game, self.seat = turn, turn.game, turn.seat
        self.low, self.high = turn.game.payoff_range
        self.leaves = self.cutoffs = 0
        self.guessed = False
        """Whether the current iteration has met its horizon."""

    @abstractmethod
    def worth(self, state: Any, depth: int, to_beat: float) -> tuple[float, Path]:
        """The value for the searching seat; only an upper bound if that is at most `to_beat`."""

    def choose(self, fixed_depth: int | None) -> Any:
        """Search once to a fixed depth, or else ever deeper until the budget is spent."""
        turn, stats = self.turn, self.turn.stats
        deepest = turn.budget.depth or arena.MAX_DEPTH
        depths = range(1, deepest + 1)
        if fixed_depth:
            turn.node_limit = math.inf
            depths = depths[:fixed_depth][-1:]
        # Among equal values the first move is kept, so a win at once must come first.
        moves = sorted(turn.moves, key=self._wins, reverse=True)
        stats.depth, stats.pv = 0, moves[:1]
        # Chance costs no depth, so a game that may roll again and again has no bottom.
        with suppress(arena.OutOfBudget, RecursionError):
            for depth in depths:
                if self.iterate(moves, depth):
                    break
                moves.insert(0, moves.pop(moves.index(stats.pv[0])))
        stats.leaves, stats.cutoffs = self.leaves, self.cutoffs
        return stats.pv[0]

    def _wins(self, move: Any) -> bool:
        state = self.game.play(self.turn.state, move)
        return self.game.is_over(state) and self.game.payoffs(state)[self.seat] >= self.high

    def iterate(self, moves: list[Any], depth: int) -> bool:
        """Search to one depth and report it. Returns whether the value is final."""
        turn, stats = self.turn, self.turn.stats
        turn.tick()
        self.guessed = False
        best, best_path = -math.inf, []
        for move in moves:
            value, path = self.worth(self.game.play(turn.state, move), depth - 1, best)
            if value > best:
                best, best_path = value, [move, *path]
                if not stats.depth:
                    # With no finished iteration to fall back on, part of one beats a blind move.
                    stats.value, stats.pv = best, best_path
        stats.depth, stats.value, stats.pv = depth, best, best_path
        return not (self.guessed and self.low < best < self.high)
