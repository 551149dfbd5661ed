"""The root of the search, which expectiminimax and max^n share.

Depth counts the seats' moves. A chance node costs none, and is left unexpanded at the horizon.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import arena
from arena_agents.compiled import scores
from arena_agents.compiled.scale import (
    Scale,
    certain_payoff,
    forget_extremes,
    note_estimate,
    widen,
)
from arena_agents.deepening import SearchResult, deepen
from arena_agents.evaluation import Evaluation

Path = tuple[Any, ...]
"""The best moves from a node, as far as the first chance node."""


class RootSearch(ABC):
    """One move's search. A subclass makes the passes over the tree."""

    def __init__(self, turn: arena.Turn) -> None:
        self.turn, self.game, self.seat = turn, turn.game, turn.seat
        self.low, self.high = turn.game.payoff_range
        self.scale = Scale(self.low, self.high, counts_plies=not turn.game.chance)
        # Among equal values the first move is kept, so a win at once must come first.
        self.moves = sorted(turn.moves, key=self._wins_at_once, reverse=True)
        self.leaves = self.cutoffs = self.table_hits = 0
        self.reached_horizon = False
        """Whether the current iteration has evaluated an unfinished state."""

    @abstractmethod
    def best_line(self, depth: int) -> tuple[float, list[Any]]:
        """One pass over the tree: the value on the search's scale, and the best path."""

    def choose(self, fixed_depth: int | None) -> Any:
        """Search once to a fixed depth, or else deepen until the budget is spent."""
        stats = self.turn.stats
        stats.pv = self.moves[:1]
        move = deepen(self.turn, self.search_to, fixed_depth)
        stats.leaves, stats.cutoffs = self.leaves, self.cutoffs
        stats.table_hits = self.table_hits or None
        return move

    def search_to(self, depth: int) -> SearchResult:
        """Search to one depth, and put the best move first for the next iteration."""
        value, path = self._best_line_in_scale(depth)
        certain, ending = certain_payoff(self.scale, value), self.payoff_after(path)
        value = value if certain is None else certain
        value = value if ending is None else ending
        is_extreme = certain is not None or ending in (self.low, self.high)
        is_final = is_extreme or not self.reached_horizon
        if is_final or ending is not None:
            path = self._quickest_win_or_slowest_loss(depth, path)
        self.moves.insert(0, self.moves.pop(self.moves.index(path[0])))
        return SearchResult(value, path, ends_in=None, is_final=is_final)

    def _best_line_in_scale(self, depth: int) -> tuple[float, list[Any]]:
        """The best line, searched again until the scale's margin suits what the search meets."""
        line = self._pass(depth)
        if self.scale.margin and not self.reached_horizon:
            self.scale.margin = 0  # The value is then a mean of payoffs.
            line = self._pass(depth)
        while widen(self.scale):
            line = self._pass(depth)
        return line

    def _quickest_win_or_slowest_loss(self, depth: int, path: list[Any]) -> list[Any]:
        """Break the ties of a decided game by the distance to its end.

        With chance that takes a second pass, since counting plies would blur every average.
        """
        if self.scale.counts_plies or len(self.moves) == 1 or self._wins_at_once(path[0]):
            return path
        self.scale.counts_plies = True
        with suppress(arena.OutOfBudget):
            _, path = self._pass(depth)
        self.scale.counts_plies = False
        return path

    def _pass(self, depth: int) -> tuple[float, list[Any]]:
        try:
            return self.best_line(depth)
        except RecursionError:
            # Chance costs no depth, so a game that may roll again and again can exhaust the stack.
            raise arena.OutOfBudget from None

    def payoff_after(self, path: list[Any]) -> float | None:
        """The searching seat's payoff, if the path ends the game."""
        game, state = self.game, self.turn.state
        for move in path:
            state = game.play(state, move)
        return game.payoffs(state)[self.seat] if game.is_over(state) else None

    def _wins_at_once(self, move: Any) -> bool:
        payoff = self.payoff_after([move])
        return payoff is not None and payoff >= self.high


class PythonSearch(RootSearch):
    """A search in Python. A subclass gives the value of each child of the root."""

    def __init__(self, turn: arena.Turn, evaluation: Evaluation) -> None:
        super().__init__(turn)
        self.evaluation = evaluation
        self.evaluate: Callable[[Any, int], float] = self.game.evaluate
        if evaluation.is_own:
            self.evaluate = self._own_estimate
        elif evaluation.board:
            self.evaluate = evaluation.function

    @abstractmethod
    def child_value(self, state: Any, depth: int, alpha: float) -> tuple[float, Path]:
        """The value for the searching seat; only an upper bound if that is at most `alpha`."""

    def best_line(self, depth: int) -> tuple[float, list[Any]]:
        turn, stats = self.turn, self.turn.stats
        turn.tick()
        self.reached_horizon = False
        forget_extremes(self.scale)
        best, best_path = -math.inf, []
        for move in self.moves:
            value, path = self.child_value(self.game.play(turn.state, move), depth - 1, best)
            if value > best:
                best, best_path = value, [move, *path]
                if not stats.depth:
                    # Until an iteration has finished, the best move so far is the one to play.
                    stats.value, stats.pv = best, best_path
        return best, best_path

    def _own_estimate(self, state: Any, seat: int) -> float:
        value = float(self.evaluation.function(state, seat))
        if self.evaluation.board:  # To the last bit as the compiled search has it.
            value = scores.exact_value(scores.wide(value))
        return note_estimate(self.scale, value)
