"""The root of the search, which expectiminimax and max^n share.

Depth counts the seats' moves. A chance node costs none, and is left unexpanded at the horizon.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import arena
from arena_agents.deepening import SearchResult, deepen
from arena_agents.evaluation import Evaluation

Path = tuple[Any, ...]
"""The best moves from a node, as far as the first chance node."""


class RootSearch(ABC):
    """One move's search. A subclass gives the value of each child of the root."""

    def __init__(self, turn: arena.Turn, evaluation: Evaluation) -> None:
        self.turn, self.game, self.seat = turn, turn.game, turn.seat
        self.evaluate = evaluation.function
        self.low, self.high = turn.game.payoff_range
        # Among equal values the first move is kept, so a win at once must come first.
        self.moves = sorted(turn.moves, key=self._wins_at_once, reverse=True)
        self.leaves = self.cutoffs = 0
        self.reached_horizon = False
        """Whether the current iteration has evaluated an unfinished state."""

    @abstractmethod
    def child_value(self, state: Any, depth: int, alpha: float) -> tuple[float, Path]:
        """The value for the searching seat; only an upper bound if that is at most `alpha`."""

    def choose(self, fixed_depth: int | None) -> Any:
        """Search once to a fixed depth, or else deepen until the budget is spent."""
        stats = self.turn.stats
        stats.pv = self.moves[:1]
        move = deepen(self.turn, self.search_to, fixed_depth)
        stats.leaves, stats.cutoffs = self.leaves, self.cutoffs
        return move

    def search_to(self, depth: int) -> SearchResult:
        """Search to one depth, and put the best move first for the next iteration."""
        self.turn.tick()
        self.reached_horizon = False
        try:
            value, path = self._best_line(depth)
        except RecursionError:
            # Chance costs no depth, so a game that may roll again and again can exhaust the stack.
            raise arena.OutOfBudget from None
        self.moves.insert(0, self.moves.pop(self.moves.index(path[0])))
        is_estimate = self.reached_horizon and self.low < value < self.high
        return SearchResult(value, path, ends_in=None, is_final=not is_estimate)

    def _best_line(self, depth: int) -> tuple[float, list[Any]]:
        turn, stats = self.turn, self.turn.stats
        best, best_path = -math.inf, []
        for move in self.moves:
            value, path = self.child_value(self.game.play(turn.state, move), depth - 1, best)
            if value > best:
                best, best_path = value, [move, *path]
                if not stats.depth:
                    # Until an iteration has finished, the best move so far is the one to play.
                    stats.value, stats.pv = best, best_path
        return best, best_path

    def _wins_at_once(self, move: Any) -> bool:
        state = self.game.play(self.turn.state, move)
        return self.game.is_over(state) and self.game.payoffs(state)[self.seat] >= self.high
